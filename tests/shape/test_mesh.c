/* Building meshes, and their self-intersections. */
#include "primitive/crossing.h"
#include "shape/mesh/mesh.h"
#include "support/meshes.h"

static size_t check_self_intersections(const soup *mesh)
{
    carom_context *context = NULL;
    assert_ok(carom_context_create(
        &(carom_context_options){.size = sizeof(carom_context_options), .threads = 2}, &context));
    carom_shape *shape = NULL;
    assert_ok(soup_try_shape(mesh, context, CAROM_FILL_AUTO, &shape));
    carom_index_pairs pairs = {0};
    assert_ok(carom_mesh_self_intersections(context, shape, &pairs));
    size_t next = 0;
    for (uint32_t a = 0; a < mesh->count; a++) {
        for (uint32_t b = a + 1; b < mesh->count; b++) {
            if (!crm_triangles_meet_elsewhere(mesh->triangles[a].corners,
                                              mesh->triangles[b].corners))
                continue;
            if (next == pairs.count || pairs.items[next].a != a || pairs.items[next].b != b)
                FAIL_TEST("triangles %u and %u were missed", a, b);
            next++;
        }
    }
    assert_int_equal(pairs.count, next);
    carom_free(pairs.items);
    carom_shape_release(shape);
    carom_context_destroy(context);
    return next;
}

/* Triangles between nearby points of a lattice, which is turned or shaken by less than floats see.
 */
TEST(self_intersections_of_degenerate_lattices_match_brute_force)
{
    generator random = seeded(1);
    for (int round = 0; round < 24; round++) {
        vec3 lattice[6][6][3];
        const carom_pose turn = random_pose(&random, 100);
        const double shake = round % 3 == 2 ? ldexp(1, -2 * round) : 0;
        for (int i = 0; i < 108; i++) {
            const div_t x = div(i, 18), y = div(x.rem, 3);
            const vec3 point = add(vec3_of(x.quot, y.quot, y.rem), random_point(&random, shake));
            lattice[x.quot][y.quot][y.rem] = posed_point(round % 3 ? &turn : NULL, point);
        }
        soup mesh = {0};
        for (int i = 0; i < 150; i++) {
            const uint32_t x = random_below(&random, 4), y = random_below(&random, 4);
            vec3 c[3];
            for (int k = 0; k < 3; k++) {
                const uint32_t step = random_below(&random, round % 2 ? 9 : 27);
                c[k] = lattice[x + step % 3][y + step / 3 % 3][step / 9];
            }
            soup_add(&mesh, c[0], c[1], c[2]);
        }
        if (round % 4 == 3) soup_add(&mesh, vec3_splat(1e5), vec3_splat(2e5), vec3_of(1e5, 0, 0));
        assert_true(check_self_intersections(&mesh) > 100);
        soup_free(&mesh);
    }
}

TEST(only_a_torus_that_is_too_fat_crosses_itself)
{
    for (int fat = 0; fat < 2; fat++) {
        soup mesh = {0};
        soup_add_torus(&mesh, 1, fat ? 1.3 : 0.3, 23, 17);
        assert_int_equal(check_self_intersections(&mesh) > 0, fat);
        soup_free(&mesh);
    }
}

TEST(arrays_of_any_type_and_stride_are_scaled)
{
    const struct {
        float position[3], colour;
    } vertices[] = {
        {{0, 0, 0}, 9}, {{1, 0, 0}, 9}, {{0, 1, 0}, 9}, {{0, 0, 1}, 9}, {{NAN, 0, 0}, 9}};
    const uint16_t triangles[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    const carom_mesh_options options = {.size = sizeof options, .scale = {-2, 3, 4}};
    carom_shape *mesh = NULL;
    assert_ok(carom_mesh_create(NULL, carom_view_f32(vertices[0].position, 4), 5,
                                (carom_view){triangles + 9, -6, CAROM_U16}, 4, &options, &mesh));
    carom_mesh_info info;
    assert_ok(carom_mesh_describe(mesh, &info));
    assert_near(info.volume, 4, 1e-14);
    assert_true(vec3_equal(carom_shape_bounds(mesh).lower, vec3_of(-2, 0, 0)));
    assert_true(vec3_equal(carom_shape_bounds(mesh).upper, vec3_of(0, 3, 4)));
    carom_shape_release(mesh);
}

static carom_status create(const double *vertices, const int64_t *triangle, size_t count)
{
    carom_shape *mesh = NULL;
    const carom_status status =
        carom_mesh_create(NULL, carom_view_f64(vertices, 3), 3,
                          (carom_view){triangle, 0, CAROM_I64}, count, NULL, &mesh);
    assert_null(mesh);
    return status;
}

TEST(bad_arrays_are_refused_with_their_cause)
{
    const double good[9] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    const int64_t triangle[] = {0, 1, 2};
    assert_fails(create(good, triangle, 0), CAROM_INVALID_INPUT, "no triangle");
    assert_fails(create(good, triangle, (size_t)1 << 31), CAROM_INVALID_INPUT, "limit");
    assert_fails(create(NULL, triangle, 1), CAROM_INVALID_INPUT, "vertices.data");
    assert_fails(create(good, (const int64_t[]){0, -1, 2}, 1), CAROM_INVALID_INPUT, "vertex -1");
    assert_fails(create(good, (const int64_t[]){0, 1, 0x100000002}, 1), CAROM_INVALID_INPUT,
                 "vertex 4294967298");
    assert_fails(create((const double[9]){[4] = NAN}, triangle, 1), CAROM_INVALID_INPUT,
                 "vertex 1 ");
    assert_fails(create((const double[9]){[8] = 1e60}, triangle, 1), CAROM_INVALID_INPUT,
                 "vertex 2 ");
    assert_fails(create((const double[9]){[8] = 1e-60}, triangle, 1), CAROM_INVALID_INPUT,
                 "smaller");
}

TEST(a_mesh_has_a_shallow_tree_and_at_most_128_bytes_a_triangle)
{
    soup mesh = {0};
    soup_add_torus(&mesh, 1, 0.3, 150, 70);
    carom_shape *shape = soup_shape(&mesh, CAROM_FILL_AUTO);
    assert_in_range(carom_shape_memory(shape) / mesh.count, 24, 128);
    assert_in_range(as_mesh(shape)->tree.depth, 3, 4); /* Two levels hold 4,096 triangles. */
    carom_shape_release(shape);
    soup_free(&mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(self_intersections_of_degenerate_lattices_match_brute_force),
        cmocka_unit_test(only_a_torus_that_is_too_fat_crosses_itself),
        cmocka_unit_test(arrays_of_any_type_and_stride_are_scaled),
        cmocka_unit_test(bad_arrays_are_refused_with_their_cause),
        cmocka_unit_test(a_mesh_has_a_shallow_tree_and_at_most_128_bytes_a_triangle),
    };
    return RUN_TESTS(tests);
}
