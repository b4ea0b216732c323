#include "fit/packets.h"
#include "support/meshes.h"

static carom_shape *ring_shape(int rows)
{
    soup ring = {0};
    soup_add_torus(&ring, 1, 0.3, rows, rows / 2);
    carom_shape *made = soup_shape(&ring, CAROM_FILL_AUTO);
    soup_free(&ring);
    return made;
}

/* Slivers, points and triangles of very different sizes. */
static carom_shape *litter_shape(generator *random)
{
    soup litter = {0};
    for (int i = 0; i < 300; i++) {
        const vec3 a = random_point(random, 1), b = add(a, random_point(random, i % 3 ? 0.1 : 1));
        const vec3 c = along(along(a, sub(b, a), 0.3), random_point(random, 1), i % 2 ? 1e-7 : 0.1);
        soup_add(&litter, a, i % 7 ? b : a, i % 7 ? c : a);
    }
    carom_shape *made = soup_shape(&litter, CAROM_FILL_SURFACE);
    soup_free(&litter);
    return made;
}

TEST(a_packet_has_the_distances_of_its_points)
{
    generator random = seeded(1);
    carom_shape *meshes[2] = {ring_shape(60), litter_shape(&random)};
    for (long i = 0; i < cases(300); i++) {
        const carom_shape *mesh = meshes[i % 2];
        const packet points = {random_point(&random, 1.5), i % 3 ? 0.01 : 0.2, UINT64_MAX};
        const double limit = i % 4 < 2 ? INFINITY : 8, slack = 3 * FLOAT_SLACK / points.spacing;
        float found[PACKET_POINTS];
        ACTIVE_KERNEL(crm_packet_distances)(as_mesh(mesh), points, limit, found);
        for (unsigned lane = 0; lane < PACKET_POINTS; lane++) {
            carom_nearest exact;
            const vec3 point = add(point_of_packet(points, lane), mesh->centre);
            assert_ok(carom_signed_distance(mesh, NULL, point, &exact));
            assert_near(fmin(found[lane], limit),
                        fmin(fabs(exact.distance) / points.spacing, limit), slack);
        }
    }
    carom_shape_release(meshes[0]);
    carom_shape_release(meshes[1]);
}

typedef struct noise {
    double values[10][10][10];
} noise;

/* Noise has every kind of cell, and so the hardest surface to close. */
TEST(the_surface_of_any_grid_is_closed_and_parts_its_nodes)
{
    generator random = seeded(2);
    noise grid;
    double *values = &grid.values[0][0][0];
    for (int i = 0; i < 1000; i++)
        values[i] = (random_below(&random, 2) ? 1 : -1) * random_between(&random, 0.5, 1);
    carom_shape *field = NULL, *surface = NULL;
    const carom_grid given = {{0, 0, 0}, 1, {10, 10, 10}, carom_view_f64(values, 1)};
    assert_ok(carom_level_set_from_grid(NULL, &given, NULL, &field));
    assert_ok(carom_level_set_surface(NULL, field, &surface));
    carom_mesh_info info;
    assert_ok(carom_mesh_describe(surface, &info));
    assert_true(info.closed);
    for (int i = 1; i < 9; i++)
        for (int j = 1; j < 9; j++)
            for (int k = 1; k < 9; k++)
                assert_int_equal(shape_holds(surface, vec3_of(i, j, k)), grid.values[i][j][k] < 0);
    carom_shape_release(field);
    carom_shape_release(surface);
}

static carom_bytes encoded_field(const carom_shape *source, uint32_t threads)
{
    const carom_context_options how = {.size = sizeof how, .threads = threads};
    const carom_level_set_options options = {.size = sizeof options, .resolution = 40, .band = 3};
    carom_context *context = NULL;
    carom_shape *field = NULL;
    carom_bytes bytes = {0};
    assert_ok(carom_context_create(&how, &context));
    assert_ok(carom_level_set_from_shape(context, source, &options, &field));
    assert_ok(carom_shape_encode(field, &bytes));
    carom_shape_release(field);
    carom_context_destroy(context);
    return bytes;
}

/* Beside a thin rim, the nearest clear gradient may be one from the other side. */
TEST(closest_points_around_a_thin_disc_lie_on_it)
{
    generator random = seeded(1);
    carom_shape *disc = NULL, *field = NULL;
    const carom_level_set_options options = {sizeof options, 4, .thickness = 1};
    assert_ok(carom_ellipsoid_create(vec3_of(4, 9, 0), &disc));
    assert_ok(carom_level_set_from_shape(NULL, disc, &options, &field));
    const double cell = 19.0 / options.resolution;
    for (int i = 0; i < 5000; i++) {
        carom_nearest read, exact;
        assert_ok(carom_signed_distance(field, NULL, random_point(&random, 14), &read));
        assert_ok(carom_signed_distance(disc, NULL, read.closest, &exact));
        assert_near(exact.distance, options.thickness / 2, cell);
    }
    carom_shape_release(field);
    carom_shape_release(disc);
}

TEST(threads_change_no_bit)
{
    carom_shape *ring = ring_shape(6);
    const carom_bytes one = encoded_field(ring, 1), three = encoded_field(ring, 3);
    assert_int_equal(one.count, three.count);
    assert_memory_equal(one.items, three.items, one.count);
    carom_free(one.items);
    carom_free(three.items);
    carom_shape_release(ring);
}

TEST(no_point_of_a_source_finer_than_the_cells_is_missed)
{
    generator random = seeded(3);
    soup splinters = {0};
    for (int i = 0; i < 12; i++) {
        const vec3 corner = random_point(&random, 1);
        const vec3 sides = {i % 3 ? 1e-3 : 0.5, i % 2 ? 1e-3 : 0.4, i % 4 ? 0.3 : 1e-3};
        soup_add_box(&splinters, corner, add(corner, sides));
    }
    carom_shape *source = soup_shape(&splinters, CAROM_FILL_AUTO), *point = point_shape(),
                *field = NULL;
    const carom_level_set_options options = {.size = sizeof options, .resolution = 20};
    assert_ok(carom_level_set_from_shape(NULL, source, &options, &field));
    for (long i = 0; i < cases(3000); i++) {
        const vec3 *c = splinters.triangles[random_below(&random, splinters.count)].corners;
        const vec3 on_edge = along(c[0], sub(c[1], c[0]), random_between(&random, 0, 1));
        const carom_pose at =
            pose_at(along(on_edge, sub(c[2], on_edge), random_between(&random, 0, 1)));
        bool collides = false;
        assert_ok(carom_collide(field, NULL, point, &at, 0, &collides));
        assert_true(collides);
    }
    soup_free(&splinters);
    carom_shape_release(source);
    carom_shape_release(point);
    carom_shape_release(field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_packet_has_the_distances_of_its_points),
        cmocka_unit_test(the_surface_of_any_grid_is_closed_and_parts_its_nodes),
        cmocka_unit_test(closest_points_around_a_thin_disc_lie_on_it),
        cmocka_unit_test(threads_change_no_bit),
        cmocka_unit_test(no_point_of_a_source_finer_than_the_cells_is_missed),
    };
    return RUN_TESTS(tests);
}
