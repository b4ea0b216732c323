/* Batches of pairs, and caches, against single queries. */
#include "support/convex.h"

enum { SHAPES = 24, ROWS = 1203 };

typedef struct rows {
    carom_shape *kinds[SHAPES];
    const carom_shape *shapes[2][ROWS];
    carom_pose poses[2][ROWS];
    carom_posed_shapes sides[2];
} rows;

static rows all;

static int make_rows(__attribute__((unused)) void **state)
{
    generator random = seeded(1);
    for (int i = 2; i < SHAPES; i++) all.kinds[i] = random_convex(&random, 1, i % 4 == 0).shape;
    all.kinds[0] = cube_shape(0.2);
    assert_ok(carom_halfspace_create(&all.kinds[1]));
    for (int side = 0; side < 2; side++) {
        for (int row = 0; row < ROWS; row++) {
            all.shapes[side][row] = all.kinds[random_below(&random, SHAPES)];
            all.poses[side][row] = random_pose(&random, 0.6);
        }
        all.sides[side] = (carom_posed_shapes){.shapes = all.shapes[side],
                                               .poses = carom_view_poses(all.poses[side])};
    }
    all.poses[0][5].rotation = (carom_quat){1e-200, 0, 2e-200, 0};
    all.poses[1][6].rotation = (carom_quat){1e200, 0, 2e200, 0};
    return 0;
}

static int free_rows(__attribute__((unused)) void **state)
{
    for (int i = 0; i < SHAPES; i++) carom_shape_release(all.kinds[i]);
    return 0;
}

typedef struct answers {
    double distance[ROWS], lower[ROWS], upper[ROWS];
    vec3 normal[ROWS], point_a[ROWS], point_b[ROWS], deepest[ROWS];
    uint32_t indices[5][ROWS];
} answers;

/* Answers the rows from `first` on. */
static void measure(carom_context *context, size_t first, double cutoff, answers *a)
{
    carom_posed_shapes sides[2];
    for (int side = 0; side < 2; side++)
        sides[side] = (carom_posed_shapes){NULL, all.shapes[side] + first,
                                           carom_view_poses(all.poses[side] + first)};
    const carom_separation_columns columns = {sizeof columns,
                                              0,
                                              a->distance + first,
                                              a->lower + first,
                                              a->upper + first,
                                              a->normal + first,
                                              a->point_a + first,
                                              a->point_b + first,
                                              a->deepest + first,
                                              a->indices[0] + first,
                                              a->indices[1] + first,
                                              a->indices[2] + first,
                                              a->indices[3] + first,
                                              a->indices[4] + first,
                                              NULL,
                                              NULL};
    assert_ok(carom_distance_batch(context, &sides[0], &sides[1], ROWS - first, cutoff, &columns));
}

static carom_separation single(int row)
{
    carom_separation s;
    assert_ok(carom_distance(all.shapes[0][row], &all.poses[0][row], all.shapes[1][row],
                             &all.poses[1][row], INFINITY, &s));
    return s;
}

TEST(a_mixed_batch_agrees_with_single_queries)
{
    static answers a;
    static bool collides[3][ROWS];
    const double margins[3] = {0, 0.1, -0.1}, cutoff = 0.3;
    measure(NULL, 0, cutoff, &a);
    for (int k = 0; k < 3; k++)
        assert_ok(
            carom_collide_batch(NULL, &all.sides[0], &all.sides[1], ROWS, margins[k], collides[k]));
    for (int row = 0; row < ROWS; row++) {
        const carom_separation s = single(row);
        for (int k = 0; k < 3; k++) assert_int_equal(collides[k][row], s.lower <= margins[k]);
        assert_true(a.lower[row] <= s.upper && s.lower <= a.upper[row]);
        if (s.lower > cutoff) {
            assert_true(a.indices[4][row] == CAROM_BEYOND_CUTOFF && a.lower[row] > cutoff);
            assert_true(a.distance[row] == INFINITY);
            continue;
        }
        assert_true(a.distance[row] == s.distance || fabs(a.distance[row] - s.distance) < 1e-6);
        assert_true(a.indices[0][row] == s.part_a && a.indices[4][row] == s.flags);
        assert_int_equal(a.indices[2][row] == CAROM_NO_INDEX, s.triangle_a == CAROM_NO_INDEX);
        assert_near(norm(sub(a.deepest[row], s.deepest)), 0, 1e-2);
    }
}

TEST(neither_threads_nor_neighbours_change_a_bit)
{
    static answers plain, other;
    carom_context *context = NULL;
    assert_ok(carom_context_create(
        &(carom_context_options){sizeof(carom_context_options), .threads = 3}, &context));
    measure(NULL, 0, INFINITY, &plain);
    measure(context, 0, INFINITY, &other);
    assert_memory_equal(&plain, &other, sizeof plain);
    measure(NULL, 37, INFINITY, &other);
    assert_memory_equal(&plain, &other, sizeof plain);

    carom_contact_list batched = {0}, own = {0};
    assert_ok(carom_contacts_batch(context, &all.sides[0], &all.sides[1], 300, 0.01, &batched));
    size_t next = 0;
    for (size_t row = 0; row < 300; row++) {
        assert_ok(carom_contacts(all.shapes[0][row], &all.poses[0][row], all.shapes[1][row],
                                 &all.poses[1][row], 0.01, &own));
        for (size_t i = 0; i < own.count; i++) {
            own.items[i].row = row;
            assert_true(next < batched.count);
            assert_memory_equal(&own.items[i], &batched.items[next++], sizeof *own.items);
        }
    }
    assert_int_equal(next, batched.count);
    carom_free(batched.items);
    carom_free(own.items);
    carom_context_destroy(context);
}

TEST(one_shape_and_one_pose_broadcast_against_floats)
{
    carom_shape *ball = NULL;
    assert_ok(carom_sphere_create(1, &ball));
    const float poses[3][8] = {{3, 0, 0, 1}, {0, 5, 0, 0, 1}, {0, 0, 1, 2}};
    const carom_posed_shapes a = {.shape = ball};
    const carom_posed_shapes b = {.shape = ball, .poses = carom_view_f32(poses[0], 8)};
    double distances[3];
    assert_ok(carom_distance_batch(
        NULL, &a, &b, 3, INFINITY,
        &(carom_separation_columns){sizeof(carom_separation_columns), .distance = distances}));
    assert_memory_equal(distances, ((double[]){1, 3, -1}), sizeof distances);
    assert_ok(carom_collide_batch(NULL, &a, &b, 0, 0, NULL));
    carom_shape_release(ball);
}

TEST(an_error_names_the_first_bad_row)
{
    static bool collides[ROWS];
    const carom_pose kept = all.poses[1][700];
    const carom_pose bad[] = {{{0, 0, 0}, {0, 0, 0, 0}},
                              {{0, NAN, 0}, {1, 0, 0, 0}},
                              {{0, 0, 0}, {1, NAN, 0, 0}},
                              {{0, 0, 0}, {INFINITY, 0, 0, 0}},
                              {{2e50, 0, 0}, {1, 0, 0, 0}}};
    const carom_shape *const shapes[] = {all.shapes[0][700], all.shapes[1][700],
                                         all.shapes[0][900]};
    all.shapes[0][700] = all.shapes[1][700] = all.kinds[3];
    all.shapes[0][900] = NULL;
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        all.poses[1][700] = bad[i];
        assert_fails(carom_collide_batch(NULL, &all.sides[0], &all.sides[1], ROWS, 0, collides),
                     CAROM_INVALID_INPUT, "row 700: pose_b");
        assert_null(memchr(collides, false, ROWS));
    }
    all.poses[1][700] = kept;
    assert_fails(carom_collide_batch(NULL, &all.sides[0], &all.sides[1], ROWS, 0, collides),
                 CAROM_INVALID_INPUT, "row 900: shape a is NULL");
    all.shapes[0][700] = shapes[0];
    all.shapes[1][700] = shapes[1];
    all.shapes[0][900] = shapes[2];
    assert_fails(carom_collide_batch(NULL, &all.sides[0], &(carom_posed_shapes){0}, 1, 0, collides),
                 CAROM_INVALID_INPUT, "either b.shape or");
}

TEST(a_cache_changes_no_answer_whatever_it_holds)
{
    generator random = seeded(2);
    carom_cache cache = {{0}};
    for (int row = 0; row < 400; row++) {
        const carom_separation expected = single(row);
        for (size_t i = 0; i < COUNT_OF(cache.opaque) && row % 2; i++)
            cache.opaque[i] = random_bits(&random) >> (row % 4 == 1 ? 0 : 61);
        for (int repeat = 0; repeat < 2; repeat++) {
            carom_separation s;
            bool collides = false;
            assert_ok(carom_distance_cached(all.shapes[0][row], &all.poses[0][row],
                                            all.shapes[1][row], &all.poses[1][row], INFINITY,
                                            &cache, &s));
            assert_ok(carom_collide_cached(all.shapes[0][row], &all.poses[0][row],
                                           all.shapes[1][row], &all.poses[1][row], 0, &cache,
                                           &collides));
            assert_true(s.distance == expected.distance ||
                        fabs(s.distance - expected.distance) < 1e-6);
            assert_int_equal(collides, expected.lower <= 0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mixed_batch_agrees_with_single_queries),
        cmocka_unit_test(neither_threads_nor_neighbours_change_a_bit),
        cmocka_unit_test(one_shape_and_one_pose_broadcast_against_floats),
        cmocka_unit_test(an_error_names_the_first_bad_row),
        cmocka_unit_test(a_cache_changes_no_answer_whatever_it_holds),
    };
    return isa_is_missing() ? 77 : cmocka_run_group_tests(tests, make_rows, free_rows);
}
