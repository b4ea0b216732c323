/* Pairs of shapes on a GPU. */
#include "exercises/exercises.h"
#include "gpu/device.h"
#include "support/convex.h"

typedef struct pair_rows {
    size_t count;
    const carom_shape **shapes[2];
    carom_pose *poses[2];
} pair_rows;

static pair_rows new_rows(size_t count)
{
    return (pair_rows){count,
                       {host_array(count, sizeof(void *)), host_array(count, sizeof(void *))},
                       {HOST_ARRAY(carom_pose, count), HOST_ARRAY(carom_pose, count)}};
}

static carom_posed_shapes put_side(place where, const pair_rows *rows, int side)
{
    return (carom_posed_shapes){NULL, put_shapes(where, rows->shapes[side], rows->count),
                                carom_view_poses(PUT(where, rows->poses[side], rows->count))};
}

/* clang-format off */
#define EACH_COLUMN(F) \
    F(double, distance) F(double, lower) F(double, upper) F(vec3, normal) F(vec3, point_a) \
    F(vec3, point_b) F(vec3, deepest) F(uint32_t, part_a) F(uint32_t, part_b) \
    F(uint32_t, triangle_a) F(uint32_t, triangle_b) F(uint32_t, flags) F(double, u) F(double, v)
/* clang-format on */

static carom_separation *measure(place where, const pair_rows *rows, double cutoff)
{
    const size_t count = rows->count;
    const carom_posed_shapes a = put_side(where, rows, 0), b = put_side(where, rows, 1);
    carom_separation_columns columns = {.size = sizeof columns};
#define MAKE(type, name) columns.name = ANSWERS(where, type, count);
    EACH_COLUMN(MAKE)
    assert_ok(carom_distance_batch(gpu, &a, &b, count, cutoff, &columns));
    carom_separation *found = HOST_ARRAY(carom_separation, count);
#define READ(type, name)                                                                           \
    columns.name = TO_HOST(columns.name, count);                                                   \
    for (size_t i = 0; i < count; i++) found[i].name = columns.name[i];
    EACH_COLUMN(READ)
    return found;
}

static bool *judge(place where, const pair_rows *rows, double margin)
{
    const carom_posed_shapes a = put_side(where, rows, 0), b = put_side(where, rows, 1);
    bool *collides = ANSWERS(where, bool, rows->count);
    assert_ok(carom_collide_batch(gpu, &a, &b, rows->count, margin, collides));
    return TO_HOST(collides, rows->count);
}

static void expect_as_on_cpu(place where, const pair_rows *rows, double limit)
{
    const carom_separation *found = measure(where, rows, limit);
    const bool *collides = judge(where, rows, limit);
    for (size_t i = 0; i < rows->count; i++) {
        const carom_shape *a = rows->shapes[0][i], *b = rows->shapes[1][i];
        const carom_pose *at_a = &rows->poses[0][i], *at_b = &rows->poses[1][i];
        carom_separation expected;
        bool verdict = false;
        assert_ok(carom_distance(a, at_a, b, at_b, limit, &expected));
        assert_ok(carom_collide(a, at_a, b, at_b, limit, &verdict));
        assert_memory_equal(&found[i], &expected, sizeof expected);
        assert_int_equal(collides[i], verdict);
    }
}

/* About half of the pairs overlap. Awkward ones are thin or flat, and share their axes. */
static convex_case *random_cases(generator *random, size_t shape_count, pair_rows *rows)
{
    convex_case *pool = HOST_ARRAY(convex_case, shape_count);
    convex_case *posed = HOST_ARRAY(convex_case, 2 * rows->count);
    for (size_t i = 0; i < shape_count; i++) pool[i] = random_convex(random, 1, i % 2);
    for (size_t i = 0; i < 2 * rows->count; i++) {
        convex_case *own = &posed[i];
        *own = pool[i < shape_count ? i : random_below(random, (uint32_t)shape_count)];
        if (i / 2 % 3 != 0) own->pose = random_pose(random, 0.6);
        rows->shapes[i % 2][i / 2] = own->shape;
        rows->poses[i % 2][i / 2] = own->pose;
    }
    return posed;
}

TEST(convex_pairs_have_the_cpus_bits)
{
    enum { SHAPES = 120 };
    generator random = seeded(1);
    pair_rows rows = new_rows((size_t)cases(3000));
    const convex_case *posed = random_cases(&random, SHAPES, &rows);
    expect_as_on_cpu(ON_DEVICE, &rows, INFINITY);
    expect_as_on_cpu(ON_HOST, &rows, 0);
    expect_as_on_cpu(ON_DEVICE, &rows, 0.1);
    expect_as_on_cpu(ON_HOST, &rows, -0.1);
    for (size_t i = 0; i < SHAPES; i++) carom_shape_release(posed[i].shape);
}

TEST(bounds_hold_the_gap_that_brute_force_finds)
{
    enum { SHAPES = 60 };
    generator random = seeded(2);
    pair_rows rows = new_rows(400);
    const convex_case *posed = random_cases(&random, SHAPES, &rows);
    const carom_separation *found = measure(ON_DEVICE, &rows, INFINITY);
    const bool *collides = judge(ON_DEVICE, &rows, 0);
    for (size_t i = 0; i < rows.count; i++) {
        const convex_case *a = &posed[2 * i], *b = a + 1;
        const long double gap = widest_plane_gap(a, b, found[i].normal);
        assert_true(found[i].lower <= gap && gap <= found[i].upper);
        assert_true(collides[i] ? found[i].lower <= 1e-6 : found[i].upper > 0);
    }
    for (size_t i = 0; i < SHAPES; i++) carom_shape_release(posed[i].shape);
}

/* Most of these rows go to the CPU. */
TEST(every_type_against_every_type)
{
    enum { TYPES = CAROM_SPHERE_TREE - CAROM_SPHERE + 1 };
    generator random = seeded(3);
    carom_shape *examples[TYPES];
    for (int i = 0; i < TYPES; i++)
        examples[i] = example_shape((carom_shape_type)(CAROM_SPHERE + i));
    pair_rows rows = new_rows(TYPES * TYPES);
    for (size_t i = 0; i < rows.count; i++) {
        rows.shapes[0][i] = examples[i / TYPES];
        rows.shapes[1][i] = examples[i % TYPES];
        rows.poses[0][i] = random_pose(&random, 1.5);
        rows.poses[1][i] = random_pose(&random, 1.5);
    }
    expect_as_on_cpu(ON_DEVICE, &rows, INFINITY);
    expect_as_on_cpu(ON_HOST, &rows, 0);
    for (int i = 0; i < TYPES; i++) carom_shape_release(examples[i]);
}

/* Their depth is all but the same in every direction, so they outgrow each of the GPU's polytopes.
 */
TEST(round_shapes_about_one_centre)
{
    generator random = seeded(4);
    carom_shape *egg = NULL;
    assert_ok(carom_ellipsoid_create(vec3_of(1, 1.05, 1.1), &egg));
    pair_rows rows = new_rows(24);
    for (size_t i = 0; i < 2 * rows.count; i++) {
        rows.shapes[i % 2][i / 2] = egg;
        rows.poses[i % 2][i / 2] = random_pose(&random, ldexp(1, -(int)i / 4));
    }
    expect_as_on_cpu(ON_DEVICE, &rows, INFINITY);
    carom_shape_release(egg);
}

TEST(after_a_failure_every_verdict_is_true)
{
    enum { COUNT = 300 };
    carom_shape *ball = example_shape(CAROM_SPHERE);
    pair_rows rows = new_rows(COUNT);
    for (size_t i = 0; i < 2 * COUNT; i++) {
        rows.shapes[i % 2][i / 2] = ball;
        rows.poses[i % 2][i / 2] =
            pose_at(vec3_splat(i == 401 || i == 500 ? NAN : 9.0 * (double)i));
    }
    for (place where = ON_HOST; where < PLACES; where++)
        for (int bad_margin = 0; bad_margin < 2; bad_margin++) {
            const carom_posed_shapes a = put_side(where, &rows, 0), b = put_side(where, &rows, 1);
            bool *collides = ANSWERS(where, bool, COUNT);
            assert_fails(carom_collide_batch(gpu, &a, &b, COUNT, bad_margin ? NAN : 0, collides),
                         CAROM_INVALID_INPUT,
                         bad_margin ? "margin is NaN" : "row 200: pose_b: the position");
            assert_memory_equal(TO_HOST(collides, COUNT), memset(HOST_ARRAY(bool, COUNT), 1, COUNT),
                                COUNT);
        }
    carom_shape_release(ball);
}

TEST(matrices_become_poses)
{
    enum { COUNT = 500 };
    generator random = seeded(5);
    double(*matrices)[16] = host_array(COUNT, sizeof *matrices);
    carom_pose *expected = HOST_ARRAY(carom_pose, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        const carom_pose pose = random_pose(&random, 5);
        assert_ok(carom_pose_to_matrix(&pose, matrices[i]));
        assert_ok(carom_pose_from_matrix(matrices[i], &expected[i]));
    }
    for (int way = 0; way <= PLACES; way++) {
        carom_context *context = way == PLACES ? NULL : gpu;
        const place where = way == PLACES ? ON_HOST : (place)way;
        carom_pose *poses = ANSWERS(where, carom_pose, COUNT);
        assert_ok(carom_pose_from_matrix_batch(
            context, carom_view_f64(PUT(where, matrices, COUNT), 16), COUNT, poses));
        assert_memory_equal(TO_HOST(poses, COUNT), expected, COUNT * sizeof *poses);
        matrices[77][15] = 2;
        assert_fails(carom_pose_from_matrix_batch(
                         context, carom_view_f64(PUT(where, matrices, COUNT), 16), COUNT, poses),
                     CAROM_INVALID_INPUT, "row 77: the matrix is not rigid");
        matrices[77][15] = 1;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {GPU_TEST(convex_pairs_have_the_cpus_bits),
                                       GPU_TEST(bounds_hold_the_gap_that_brute_force_finds),
                                       GPU_TEST(every_type_against_every_type),
                                       GPU_TEST(round_shapes_about_one_centre),
                                       GPU_TEST(after_a_failure_every_verdict_is_true),
                                       GPU_TEST(matrices_become_poses)};
    return RUN_GPU_TESTS(tests);
}
