#include "support/meshes.h"

/* Releases the shape. */
static carom_mass mass_of(carom_shape *shape)
{
    carom_mass mass;
    assert_ok(carom_shape_mass(shape, &mass));
    carom_shape_release(shape);
    return mass;
}

static carom_shape *hull_of(const vec3 *points, size_t count)
{
    carom_shape *shape = NULL;
    assert_ok(carom_convex_create(carom_view_f64(&points->x, 3), count, &shape));
    return shape;
}

static void assert_same_mass(carom_mass found, carom_mass expected, double accuracy)
{
    const double trace = expected.inertia[0][0] + expected.inertia[1][1] + expected.inertia[2][2];
    assert_true(expected.volume > 0);
    assert_near(found.volume, expected.volume, accuracy * expected.volume);
    assert_near(norm(sub(found.center_of_mass, expected.center_of_mass)), 0,
                accuracy * cbrt(expected.volume) + 0x1p-51 * norm(expected.center_of_mass));
    for (int i = 0; i < 9; i++)
        assert_near(found.inertia[i / 3][i % 3], expected.inertia[i / 3][i % 3], accuracy * trace);
}

/* Sums thin elliptic slices, whose radii are those that the shape's own definition gives. */
static carom_mass sliced(carom_shape_type type, vec3 half, double length)
{
    enum { SLICES = 200000 };
    double volume = 0, moment = 0, xx = 0, yy = 0, zz = 0;
    for (int i = 0; i < SLICES; i++) {
        const double t = (2 * i + 1.0) / SLICES - 1, z = t * half.z;
        const double in_cap = fmax(fabs(z) - length / 2, 0) / (half.z - length / 2 + 1e-300);
        const double width = type == CAROM_CONE ? (1 - t) / 2 : sqrt(1 - in_cap * in_cap);
        const double a = width * half.x, b = width * half.y;
        const double slice = PI * a * b * 2 * half.z / SLICES;
        volume += slice;
        moment += slice * z;
        xx += slice * a * a / 4;
        yy += slice * b * b / 4;
        zz += slice * z * z;
    }
    zz -= moment * moment / volume;
    return (carom_mass){.volume = volume,
                        .center_of_mass = {0, 0, moment / volume},
                        .inertia = {{yy + zz, 0, 0}, {0, xx + zz, 0}, {0, 0, xx + yy}}};
}

TEST(round_primitives_match_their_slices)
{
    carom_shape *shape = NULL;
    assert_ok(carom_sphere_create(2, &shape));
    assert_same_mass(mass_of(shape), sliced(CAROM_SPHERE, vec3_splat(2), 0), 1e-9);
    assert_ok(carom_capsule_create(2, 3, &shape));
    assert_same_mass(mass_of(shape), sliced(CAROM_CAPSULE, vec3_of(2, 2, 3.5), 3), 1e-9);
    assert_ok(carom_cylinder_create(2, 3, &shape));
    assert_same_mass(mass_of(shape), sliced(CAROM_CYLINDER, vec3_of(2, 2, 1.5), 3), 1e-9);
    assert_ok(carom_cone_create(2, 3, &shape));
    assert_same_mass(mass_of(shape), sliced(CAROM_CONE, vec3_of(2, 2, 1.5), 3), 1e-9);
    assert_ok(carom_ellipsoid_create(vec3_of(2, 3, 5), &shape));
    assert_same_mass(mass_of(shape), sliced(CAROM_ELLIPSOID, vec3_of(2, 3, 5), 0), 1e-9);
}

TEST(a_box_is_the_same_as_a_primitive_a_hull_and_a_mesh_at_any_scale_and_place)
{
    for (int exponent = -160; exponent <= 120; exponent += 40) {
        const double s = ldexp(1, exponent), volume = 48 * s * s * s, k = volume * s * s / 12;
        carom_mass expected = {.volume = volume,
                               .inertia = {{52 * k, 0, 0}, {0, 40 * k, 0}, {0, 0, 20 * k}}};
        carom_shape *box = NULL;
        assert_ok(carom_box_create(vec3_of(2 * s, 4 * s, 6 * s), &box));
        assert_same_mass(mass_of(box), expected, 1e-14);

        expected.center_of_mass = vec3_of(1e12 * s, -3e11 * s, 7 * s);
        soup mesh = {0};
        soup_add_box(&mesh, vec3_of(-1, -2, -3), vec3_of(1, 2, 3));
        soup_scale_and_shift(&mesh, s, expected.center_of_mass);
        assert_same_mass(mass_of(hull_of(mesh.triangles->corners, 36)), expected, 1e-14);
        soup_flip(&mesh, 0, exponent > 0 ? mesh.count : 3);
        assert_same_mass(mass_of(soup_shape(&mesh, CAROM_FILL_AUTO)), expected, 1e-14);
        soup_free(&mesh);
    }
}

TEST(a_corner_of_a_cube_has_its_known_products_of_inertia)
{
    const vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const double own = 1.0 / 80, mixed = 1.0 / 480;
    const carom_mass expected = {
        .volume = 1.0 / 6,
        .center_of_mass = {0.25, 0.25, 0.25},
        .inertia = {{own, mixed, mixed}, {mixed, own, mixed}, {mixed, mixed, own}}};
    assert_same_mass(mass_of(hull_of(points, 4)), expected, 1e-14);
}

static carom_shape *compound_of(carom_part *parts, size_t count)
{
    carom_shape *shape = NULL;
    assert_ok(carom_compound_create(parts, count, &shape));
    for (size_t i = 0; i < count; i++) carom_shape_release((carom_shape *)parts[i].shape);
    return shape;
}

TEST(a_void_subtracts_and_nested_parts_add)
{
    generator random = seeded(1);
    const carom_pose pose = random_pose(&random, 5);
    soup mesh = {0};
    soup_add_box(&mesh, vec3_of(1, 1, 1), vec3_of(2, 2, 2));
    soup_flip(&mesh, 0, mesh.count);
    soup_add_box(&mesh, vec3_of(0, 0, 0), vec3_of(3, 4, 5));
    for (uint32_t i = 0; i < 3 * mesh.count; i++)
        mesh.triangles[i / 3].corners[i % 3] =
            posed_point(&pose, mesh.triangles[i / 3].corners[i % 3]);

    carom_part parts[59];
    size_t count = 0;
    for (int i = 0; i < 60; i++) {
        const int x = i % 3, y = i / 3 % 4, z = i / 12;
        if (x == 1 && y == 1 && z == 1) continue;
        carom_shape *cube = NULL;
        assert_ok(carom_box_create(vec3_splat(1), &cube));
        parts[count++] = (carom_part){cube, pose_at(vec3_of(x + 0.5, y + 0.5, z + 0.5))};
    }
    const carom_mass cubes =
        mass_of(compound_of(&(carom_part){compound_of(parts, count), pose}, 1));
    assert_near(cubes.volume, 59, 1e-13);
    assert_same_mass(mass_of(soup_shape(&mesh, CAROM_FILL_AUTO)), cubes, 1e-13);

    carom_part twice[2] = {{soup_shape(&mesh, CAROM_FILL_AUTO), pose}};
    twice[1] = (carom_part){carom_shape_retain(twice[0].shape), pose};
    assert_near(mass_of(compound_of(twice, 2)).volume, 59, 1e-12);
    soup_free(&mesh);
}

TEST(a_turned_part_matches_its_turned_points)
{
    generator random = seeded(2);
    const carom_pose pose = random_pose(&random, 5);
    vec3 points[20], posed[20];
    for (int i = 0; i < 20; i++)
        posed[i] = posed_point(&pose, points[i] = random_point(&random, 1));
    assert_same_mass(mass_of(compound_of(&(carom_part){hull_of(points, 20), pose}, 1)),
                     mass_of(hull_of(posed, 20)), 1e-13);
}

TEST(shells_far_apart_keep_their_digits)
{
    soup mesh = {0};
    soup_add_cube(&mesh, vec3_of(-1e4, 0, 0), 0.5);
    soup_add_cube(&mesh, vec3_of(1e4, 0, 0), 0.5);
    const carom_mass mass = mass_of(soup_shape(&mesh, CAROM_FILL_AUTO));
    assert_near(mass.volume, 2, 1e-15);
    assert_near(mass.inertia[0][0], 1.0 / 3, 1e-15);
    assert_near(mass.inertia[1][1], 2e8 + 1.0 / 3, 1e-7);
    soup_free(&mesh);
}

TEST(a_filled_mesh_is_closed_over_its_hole)
{
    soup mesh = {0};
    soup_add_box(&mesh, vec3_of(1, 2, 3), vec3_of(2, 4, 6));
    const carom_mass closed = mass_of(soup_shape(&mesh, CAROM_FILL_AUTO));
    mesh.count -= 2;
    assert_same_mass(mass_of(soup_shape(&mesh, CAROM_FILL_SOLID)), closed, 1e-14);
    soup_free(&mesh);
}

static void assert_massless(carom_shape *shape, vec3 centre)
{
    const carom_mass mass = mass_of(shape);
    assert_true(mass.volume == 0);
    for (int i = 0; i < 9; i++) assert_true(mass.inertia[i / 3][i % 3] == 0);
    assert_near(norm(sub(mass.center_of_mass, centre)), 0, 1e-14);
}

TEST(what_has_no_volume_is_centred_on_its_area)
{
    const vec3 points[] = {{0, 0, 1}, {3, 0, 1}, {0, 3, 1}, {2, 1, 1 + 0x1p-52}};
    assert_massless(hull_of(points, 1), points[0]);
    assert_massless(hull_of(points, 2), vec3_of(1.5, 0, 1));
    assert_massless(hull_of(points, 3), vec3_of(1, 1, 1));

    generator random = seeded(3);
    const carom_pose pose = random_pose(&random, 1);
    vec3 posed[4];
    for (int i = 0; i < 4; i++) posed[i] = posed_point(&pose, points[i]);
    assert_massless(hull_of(posed, 4), posed_point(&pose, vec3_of(1, 1, 1)));

    soup mesh = {0};
    soup_add_cube(&mesh, vec3_of(0, 0, 0), 1);
    soup_add_cube(&mesh, vec3_of(10, 0, 0), 2);
    assert_massless(soup_shape(&mesh, CAROM_FILL_SURFACE), vec3_of(8, 0, 0));
    soup_free(&mesh);

    carom_shape *plate = NULL;
    assert_ok(carom_box_create(vec3_of(3, 0, 3), &plate));
    carom_part parts[] = {{hull_of(points, 3), pose_at(vec3_of(2, 2, 2))},
                          {plate, pose_at(vec3_splat(0))}};
    assert_massless(compound_of(parts, 2), vec3_of(1, 1, 1));
}

TEST(real_meshes_have_the_volume_that_they_report)
{
    const char *const names[] = {"meshes/spot.obj", "meshes/featuretype.STL", "meshes/rob.obj",
                                 "meshes/Spider_binary.stl"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const carom_mesh_options filled = {.size = sizeof filled, .fill = CAROM_FILL_SOLID};
        carom_shape *mesh = NULL;
        carom_mesh_info info;
        assert_ok(carom_mesh_load(NULL, test_data(names[i]), &filled, &mesh));
        assert_ok(carom_mesh_describe(mesh, &info));
        /* Where shells overlap, their union's surface has gaps of up to 1e-6 of the size. Cones
         * from two different apexes then differ a little. */
        assert_near(mass_of(mesh).volume, info.volume,
                    (info.shells > 1 ? 1e-7 : 1e-9) * info.volume);
    }
}

static carom_status measure(const carom_shape *shape)
{
    carom_mass mass;
    return carom_shape_mass(shape, &mass);
}

TEST(failures_are_reported)
{
    carom_shape *shape = NULL;
    assert_fails(measure(NULL), CAROM_INVALID_INPUT, "NULL");
    assert_ok(carom_halfspace_create(&shape));
    assert_fails(measure(shape), CAROM_INVALID_INPUT, "half-space");
    carom_shape_release(shape);
    shape = cube_shape(1);
    assert_fails(carom_shape_mass(shape, NULL), CAROM_INVALID_INPUT, "mass is NULL");
    carom_shape_release(shape);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(round_primitives_match_their_slices),
        cmocka_unit_test(a_box_is_the_same_as_a_primitive_a_hull_and_a_mesh_at_any_scale_and_place),
        cmocka_unit_test(a_corner_of_a_cube_has_its_known_products_of_inertia),
        cmocka_unit_test(a_void_subtracts_and_nested_parts_add),
        cmocka_unit_test(a_turned_part_matches_its_turned_points),
        cmocka_unit_test(shells_far_apart_keep_their_digits),
        cmocka_unit_test(a_filled_mesh_is_closed_over_its_hole),
        cmocka_unit_test(what_has_no_volume_is_centred_on_its_area),
        cmocka_unit_test(real_meshes_have_the_volume_that_they_report),
        cmocka_unit_test(failures_are_reported),
    };
    return RUN_TESTS(tests);
}
