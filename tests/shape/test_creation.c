/* Making primitives and compounds, and reading them back. */
#include "support/meshes.h"

TEST(a_bad_length_is_named)
{
    carom_shape *shape = NULL;
    const carom_status bad = CAROM_INVALID_INPUT;
    assert_fails(carom_sphere_create(-1, &shape), bad, "sphere's radius is negative");
    assert_fails(carom_box_create(vec3_of(1, NAN, 1), &shape), bad, "size along y is not finite");
    assert_fails(carom_capsule_create(1, INFINITY, &shape), bad, "capsule's length is not finite");
    assert_fails(carom_cylinder_create(1e51, 1, &shape), bad, "cylinder's radius");
    assert_fails(carom_cone_create(1, -1, &shape), bad, "cone's length");
    assert_fails(carom_ellipsoid_create(vec3_of(1, 1, -1), &shape), bad, "radius along z");
    assert_fails(carom_sphere_create(1e-60, &shape), bad, "smaller than the least size");
    assert_fails(carom_convex_create(carom_view_f64(NULL, 3), 0, &shape), bad, "empty");
    assert_null(shape);
}

TEST(a_primitive_reads_back)
{
    carom_shape *capsule = NULL, *cone = NULL;
    carom_primitive_info info;
    assert_ok(carom_capsule_create(0.1, 0.7, &capsule));
    assert_ok(carom_primitive_describe(capsule, &info));
    assert_true(info.radius == 0.1 && info.length == 0.7 && info.size.x == 0);
    assert_near(carom_shape_bounds(capsule).upper.z, 0.45, 1e-16);
    assert_ok(carom_cone_create(2, 3, &cone));
    assert_ok(carom_primitive_describe(cone, &info));
    assert_true(info.radius == 2 && info.length == 3 && carom_shape_type_of(cone) == CAROM_CONE);
    carom_mesh_info mesh;
    assert_fails(carom_mesh_describe(cone, &mesh), CAROM_INVALID_INPUT, "expected a mesh");
    carom_shape_release(capsule);
    carom_shape_release(cone);
}

TEST(a_primitive_is_made_from_its_type_and_its_lengths)
{
    const double lengths[3] = {2, 4, 6};
    carom_shape *shape = NULL;
    assert_ok(carom_primitive_create(CAROM_BOX, lengths, 3, &shape));
    assert_true(vec3_equal(carom_shape_bounds(shape).upper, vec3_of(1, 2, 3)));
    carom_shape_release(shape);
    const carom_status bad = CAROM_INVALID_INPUT;
    assert_fails(carom_primitive_create(CAROM_CONE, lengths, 3, &shape), bad, "takes 2 lengths");
    assert_fails(carom_primitive_create(CAROM_CONE, NULL, 2, &shape), bad, "lengths");
    assert_fails(carom_primitive_create(CAROM_MESH, lengths, 3, &shape), bad, "of a primitive");
    assert_fails(carom_primitive_create(CAROM_NO_SHAPE, lengths, 0, &shape), bad, "of a primitive");
    assert_null(shape);
}

/* The package finds the types by counting up to the first number that has no keyword. */
TEST(the_types_are_numbered_without_a_gap_and_named)
{
    carom_shape_type type = CAROM_SPHERE;
    for (; carom_shape_type_keyword(type); type++) assert_non_null(carom_shape_type_name(type));
    assert_true(type > CAROM_HEIGHT_FIELD);
    for (; type < 100; type++) assert_null(carom_shape_type_name(type));
    assert_null(carom_shape_type_name(CAROM_NO_SHAPE));
    assert_string_equal(carom_shape_type_name(CAROM_LEVEL_SET), "level set");
    assert_string_equal(carom_shape_type_keyword(CAROM_LEVEL_SET), "levelset");
}

TEST(a_compound_keeps_its_parts_and_has_tight_bounds)
{
    carom_shape *cylinder = NULL, *compound = NULL, *cube = cube_shape(0.5);
    assert_ok(carom_cylinder_create(1, 2, &cylinder));
    carom_part parts[] = {{cylinder, {{5, 0, 0}, {1, tan(PI / 8), 0, 0}}},
                          {cube, pose_at(vec3_splat(0))}};
    assert_ok(carom_compound_create(parts, 2, &compound));
    carom_shape_release(cylinder);
    carom_shape_release(cube);
    const carom_aabb bounds = carom_shape_bounds(compound);
    assert_near(norm(sub(bounds.lower, vec3_of(-0.5, -sqrt(2), -sqrt(2)))), 0, 1e-14);
    assert_near(bounds.upper.x, 6, 1e-14);
    const carom_part *kept = NULL;
    size_t count = 0;
    assert_ok(carom_compound_parts(compound, &kept, &count));
    assert_int_equal(count, 2);
    assert_memory_equal(kept, parts, sizeof parts);
    assert_int_equal(carom_shape_type_of(kept[1].shape), CAROM_MESH);
    carom_shape_release(compound);
}

TEST(a_bad_part_is_named_and_nesting_is_limited)
{
    carom_shape *shape = cube_shape(1), *floor = NULL, *next = NULL;
    assert_ok(carom_halfspace_create(&floor));
    const carom_part good = {shape, pose_at(vec3_splat(0))};
    const carom_status bad = CAROM_INVALID_INPUT;
    assert_fails(carom_compound_create((carom_part[]){good, {.shape = shape}}, 2, &next), bad,
                 "part 1: the rotation is a zero");
    assert_fails(carom_compound_create((carom_part[]){{floor, good.pose}, good}, 2, &next), bad,
                 "part 0: a compound cannot");
    assert_fails(carom_compound_create(&good, 0, &next), bad, "empty");
    for (int depth = 0; depth < CAROM_MAX_NESTING; depth++) {
        assert_ok(carom_compound_create(&(carom_part){shape, good.pose}, 1, &next));
        carom_shape_release(shape);
        shape = next;
    }
    assert_fails(carom_compound_create(&(carom_part){shape, good.pose}, 1, &next), bad,
                 "nested more");
    carom_shape_release(shape);
    carom_shape_release(floor);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_length_is_named),
        cmocka_unit_test(a_primitive_reads_back),
        cmocka_unit_test(a_primitive_is_made_from_its_type_and_its_lengths),
        cmocka_unit_test(the_types_are_numbered_without_a_gap_and_named),
        cmocka_unit_test(a_compound_keeps_its_parts_and_has_tight_bounds),
        cmocka_unit_test(a_bad_part_is_named_and_nesting_is_limited),
    };
    return RUN_TESTS(tests);
}
