/* Points against shapes on a GPU, and the level sets that it builds. */
#include "exercises/exercises.h"
#include "gpu/device.h"
#include "primitive/triangle.h"
#include "query/specimens.h"

static carom_nearest_columns all_columns(place where, size_t count)
{
    return (carom_nearest_columns){.size = sizeof(carom_nearest_columns),
                                   .distance = ANSWERS(where, double, count),
                                   .unsigned_distance = ANSWERS(where, double, count),
                                   .gradient = ANSWERS(where, vec3, count),
                                   .closest = ANSWERS(where, vec3, count),
                                   .body = ANSWERS(where, carom_body, count),
                                   .user = ANSWERS(where, uint64_t, count),
                                   .part = ANSWERS(where, uint32_t, count),
                                   .triangle = ANSWERS(where, uint32_t, count)};
}

#define assert_same_column(name)                                                                   \
    assert_memory_equal(TO_HOST(found.name, count), expected.name, count * sizeof *found.name)

static void expect_as_on_cpu(const carom_shape **shapes, carom_pose *poses, vec3 *points,
                             size_t count)
{
    const carom_nearest_columns expected = all_columns(ON_HOST, count);
    assert_ok(carom_signed_distance_batch(
        NULL, &(carom_posed_shapes){NULL, shapes, carom_view_poses(poses)},
        carom_view_f64(&points->x, 3), count, &expected));
    for (place where = ON_HOST; where < PLACES; where++) {
        const carom_nearest_columns found = all_columns(where, count);
        const carom_posed_shapes side = {NULL, put_shapes(where, shapes, count),
                                         carom_view_poses(PUT(where, poses, count))};
        assert_ok(carom_signed_distance_batch(
            gpu, &side, carom_view_f64(PUT(where, points, count), 3), count, &found));
        assert_same_column(distance);
        assert_same_column(unsigned_distance);
        assert_same_column(gradient);
        assert_same_column(closest);
        assert_same_column(body);
        assert_same_column(user);
        assert_same_column(part);
        assert_same_column(triangle);
    }
}

/* Compounds and tubes are among them, which the GPU leaves to the CPU. */
TEST(every_type_of_shape_in_one_batch)
{
    enum { COUNT = 6000, TYPES = CAROM_SPHERE_TREE - CAROM_SPHERE + 1 };
    generator random = seeded(1);
    carom_shape *examples[TYPES];
    for (int i = 0; i < TYPES; i++)
        examples[i] = example_shape((carom_shape_type)(CAROM_SPHERE + i));
    const carom_shape **shapes = host_array(COUNT, sizeof(void *));
    carom_pose *poses = HOST_ARRAY(carom_pose, COUNT);
    vec3 *points = HOST_ARRAY(vec3, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        const double reaches[] = {0.3, 1, 1, 3, 1e3, 1e12};
        shapes[i] = examples[random_below(&random, TYPES)];
        poses[i] = random_pose(&random, i % 7 ? 1 : 1e6);
        points[i] = add(poses[i].position, random_point(&random, reaches[i % COUNT_OF(reaches)]));
    }
    expect_as_on_cpu(shapes, poses, points, COUNT);
    for (int i = 0; i < TYPES; i++) carom_shape_release(examples[i]);
}

TEST(degenerate_convex_shapes_at_any_scale)
{
    enum { SHAPES = 140, COUNT = 20 * SHAPES };
    generator random = seeded(2);
    specimen *specimens = HOST_ARRAY(specimen, SHAPES);
    const carom_shape **shapes = host_array(COUNT, sizeof(void *));
    carom_pose *poses = HOST_ARRAY(carom_pose, COUNT);
    vec3 *points = HOST_ARRAY(vec3, COUNT);
    for (uint32_t i = 0; i < SHAPES; i++) specimens[i] = random_specimen(&random, i);
    for (size_t i = 0; i < COUNT; i++) {
        shapes[i] = specimens[i % SHAPES].shape;
        poses[i] = pose_at(vec3_splat(0));
        points[i] = awkward_point(&random, &specimens[i % SHAPES]);
    }
    expect_as_on_cpu(shapes, poses, points, COUNT);
    for (size_t i = 0; i < SHAPES; i++) carom_shape_release(specimens[i].shape);
}

/* Points of a lattice meet faces, edges and each other's rays exactly. */
TEST(meshes_with_voids_cracks_and_holes)
{
    enum { KINDS = 4, COUNT = 5000 };
    soup soups[KINDS] = {0};
    for (int kind = 0; kind < KINDS; kind++) soup_add_cube(&soups[kind], vec3_splat(0), 1);
    soup_add_cube(&soups[0], vec3_splat(0), 0.5);
    soup_flip(&soups[0], 12, 24);
    soup_add_cube(&soups[1], vec3_splat(1), 1);
    soup_shrink_triangles(&soups[2], 0, 1e-7);
    soups[3].count -= 3;
    carom_shape *meshes[KINDS];
    for (int kind = 0; kind < KINDS; kind++)
        meshes[kind] = soup_shape(&soups[kind], CAROM_FILL_SOLID);

    generator random = seeded(3);
    const carom_shape **shapes = host_array(COUNT, sizeof(void *));
    carom_pose *poses = HOST_ARRAY(carom_pose, COUNT);
    vec3 *points = HOST_ARRAY(vec3, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        const vec3 p = random_point(&random, 6);
        shapes[i] = meshes[i % KINDS];
        poses[i] = pose_at(vec3_splat(0));
        points[i] = scaled(i % 3 ? p : vec3_of(round(p.x), round(p.y), round(p.z)), 0.25);
    }
    expect_as_on_cpu(shapes, poses, points, COUNT);
    for (int kind = 0; kind < KINDS; kind++) {
        carom_shape_release(meshes[kind]);
        soup_free(&soups[kind]);
    }
}

TEST(a_mesh_against_brute_force)
{
    enum { COUNT = 5000, CHECKED = 300 };
    generator random = seeded(4);
    soup ring = {0};
    soup_add_torus(&ring, 1, 0.4, 60, 40);
    carom_shape *mesh = soup_shape(&ring, CAROM_FILL_AUTO);
    float(*points)[4] = host_array(COUNT, sizeof *points); /* With a stride of its own. */
    for (size_t i = 0; i < 4 * COUNT; i++)
        points[i / 4][i % 4] = (float)random_between(&random, -1.5, 1.5) * (i % 4 == 2 ? 0.4F : 1);
    for (place where = ON_HOST; where < PLACES; where++) {
        const carom_nearest_columns columns = {sizeof columns,
                                               .distance = ANSWERS(where, double, COUNT)};
        assert_ok(carom_signed_distance_batch(
            gpu, &(carom_posed_shapes){.shape = mesh},
            (carom_view){PUT(where, points, COUNT), sizeof *points, CAROM_F32}, COUNT, &columns));
        const double *found = TO_HOST(columns.distance, COUNT);
        for (size_t i = 0; i < COUNT; i += COUNT / CHECKED) {
            const vec3 point = {points[i][0], points[i][1], points[i][2]};
            double least = INFINITY;
            for (uint32_t k = 0; k < ring.count; k++)
                least = fmin(least, crm_distance_to_triangle(ring.triangles[k].corners, point));
            assert_near(found[i], soup_winding(&ring, point) > 0.5 ? -least : least, 1e-12 * 3);
        }
    }
    carom_shape_release(mesh);
    soup_free(&ring);
}

/* More rows than one launch takes, read backwards. */
TEST(a_long_batch_and_its_first_bad_row)
{
    enum { COUNT = (1 << 21) + 1000, BAD = COUNT - 400 };
    carom_shape *ball = NULL;
    assert_ok(carom_sphere_create(1, &ball));
    int32_t(*points)[3] = host_array(COUNT, sizeof *points);
    for (int32_t i = 0; i < COUNT; i++) points[COUNT - 1 - i][1] = i;
    const carom_nearest_columns columns = {sizeof columns,
                                           .distance = ANSWERS(ON_DEVICE, double, COUNT)};
    const carom_view backwards = {(char *)TO_GPU(points, COUNT) + (COUNT - 1) * sizeof *points,
                                  -(ptrdiff_t)sizeof *points, CAROM_I32};
    assert_ok(carom_signed_distance_batch(gpu, &(carom_posed_shapes){.shape = ball}, backwards,
                                          COUNT, &columns));
    const double *found = TO_HOST(columns.distance, COUNT);
    for (int32_t i = 0; i < COUNT; i++) assert_near(found[i], i - 1, 0);

    const carom_shape **shapes = host_array(COUNT, sizeof(void *));
    for (size_t i = 0; i < COUNT; i++) shapes[i] = i == BAD || i == BAD + 7 ? NULL : ball;
    assert_fails(carom_signed_distance_batch(gpu, &(carom_posed_shapes){.shapes = shapes},
                                             backwards, COUNT, &columns),
                 CAROM_INVALID_INPUT, "row 2097752: the shape is NULL");
    carom_shape_release(ball);
}

TEST(bad_points_and_poses_are_refused_in_the_cpus_words)
{
    carom_shape *field = example_shape(CAROM_LEVEL_SET);
    vec3 points[4] = {[2] = {0, NAN, 0}};
    carom_pose poses[4] = {{.rotation.w = 1}};
    const carom_nearest_columns columns = {sizeof columns,
                                           .distance = ANSWERS(ON_DEVICE, double, 4)};
    const carom_view bad = carom_view_f64(TO_GPU(points, 4), 3);
    carom_posed_shapes side = {.shape = field};
    assert_fails(carom_signed_distance_batch(gpu, &side, bad, 4, &columns), CAROM_INVALID_INPUT,
                 "row 2: the point is not finite");
    assert_fails(carom_level_set_contains(gpu, field, bad, 4, ANSWERS(ON_DEVICE, bool, 4)),
                 CAROM_INVALID_INPUT, "row 2: the point is not finite");
    side.poses = carom_view_poses(TO_GPU(poses, 4));
    assert_fails(carom_signed_distance_batch(gpu, &side, bad, 4, &columns), CAROM_INVALID_INPUT,
                 "row 1: pose: the rotation is a zero quaternion");
    const carom_view askew = {(const char *)bad.data + 4, 24, CAROM_F64};
    assert_fails(carom_signed_distance_batch(gpu, &side, askew, 1, &columns), CAROM_INVALID_INPUT,
                 "points is on the GPU, but not aligned");
    assert_fails(
        carom_signed_distance_batch(gpu, &side, (carom_view){bad.data, 25, CAROM_F64}, 2, &columns),
        CAROM_INVALID_INPUT, "its stride is no multiple of 8");
    assert_ok(carom_signed_distance_batch(gpu, &side, bad, 0, &columns));
    carom_shape_release(field);
}

static void expect_exact_nodes(const carom_shape *source, const carom_shape *field, double growth)
{
    carom_level_set_info info;
    assert_ok(carom_level_set_describe(field, &info));
    const size_t count = (size_t)info.counts[0] * info.counts[1] * info.counts[2];
    double *values = HOST_ARRAY(double, count);
    assert_ok(carom_level_set_values(field, values));
    for (size_t i = 0; i < count; i += 7) {
        const size_t row = i / info.counts[2], layer = row / info.counts[1];
        const vec3 node = {(double)layer, (double)(row % info.counts[1]),
                           (double)(i % info.counts[2])};
        const double exact =
            nearest_to(source, NULL, along(info.origin, node, info.cell)).distance - growth;
        /* A float holds the distance in cells, of which there are under 64. */
        const double rounding = 64 * 0x1p-23 * info.cell;
        if (isfinite(values[i])) {
            assert_near(values[i], exact, rounding);
        } else {
            assert_true(info.band > 0 && fabs(exact) > info.band * info.cell - rounding);
            assert_true((values[i] < 0) == (exact < 0));
        }
    }
}

TEST(level_sets_sample_the_exact_distance)
{
    const carom_shape_type types[] = {CAROM_MESH, CAROM_CONVEX, CAROM_CONE};
    for (size_t i = 0; i < 4 * COUNT_OF(types); i++) {
        carom_shape *source = example_shape(types[i / 4]), *field = NULL;
        const carom_level_set_options options = {sizeof options, 24, .band = i % 2 ? 3 : 0,
                                                 .thickness = i / 2 % 2 ? 0.2 : 0};
        assert_ok(carom_level_set_from_shape(gpu, source, &options, &field));
        expect_exact_nodes(source, field, options.thickness / 2);
        carom_shape_release(field);
        carom_shape_release(source);
    }
}

TEST(a_level_set_of_a_shape_without_kernels_is_the_cpus)
{
    carom_shape *source = example_shape(CAROM_COMPOUND), *field = NULL;
    assert_ok(carom_level_set_from_shape(
        gpu, source, &(carom_level_set_options){sizeof(carom_level_set_options), .resolution = 16},
        &field));
    expect_exact_nodes(source, field, 0);
    carom_shape_release(field);
    carom_shape_release(source);
}

TEST(verdicts_from_a_band)
{
    enum { COUNT = 4000 };
    generator random = seeded(5);
    carom_shape *source = example_shape(CAROM_MESH), *field = NULL;
    const carom_level_set_options options = {sizeof options, 40, .band = 3};
    assert_ok(carom_level_set_from_shape(gpu, source, &options, &field));
    vec3 *points = HOST_ARRAY(vec3, COUNT);
    for (size_t i = 0; i < COUNT; i++) points[i] = random_point(&random, 1);
    const carom_view given = carom_view_f64(&points->x, 3),
                     sent = carom_view_f64(TO_GPU(points, COUNT), 3);
    bool *expected = HOST_ARRAY(bool, COUNT), *found = ANSWERS(ON_DEVICE, bool, COUNT);
    assert_ok(carom_level_set_contains(NULL, field, given, COUNT, expected));
    assert_ok(carom_level_set_contains(gpu, field, sent, COUNT, found));
    assert_memory_equal(TO_HOST(found, COUNT), expected, COUNT);
    assert_ok(carom_level_set_within(NULL, field, given, COUNT, 0.3, expected));
    assert_ok(carom_level_set_within(gpu, field, sent, COUNT, 0.3, found));
    assert_memory_equal(TO_HOST(found, COUNT), expected, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        assert_true(expected[i] || nearest_to(source, NULL, points[i]).distance > 0.3);
    carom_shape_release(field);
    carom_shape_release(source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {GPU_TEST(every_type_of_shape_in_one_batch),
                                       GPU_TEST(degenerate_convex_shapes_at_any_scale),
                                       GPU_TEST(meshes_with_voids_cracks_and_holes),
                                       GPU_TEST(a_mesh_against_brute_force),
                                       GPU_TEST(a_long_batch_and_its_first_bad_row),
                                       GPU_TEST(bad_points_and_poses_are_refused_in_the_cpus_words),
                                       GPU_TEST(level_sets_sample_the_exact_distance),
                                       GPU_TEST(a_level_set_of_a_shape_without_kernels_is_the_cpus),
                                       GPU_TEST(verdicts_from_a_band)};
    return RUN_GPU_TESTS(tests);
}
