/* Arrangements against a copy of the scene, whose bodies are really moved. */
#include "support/meshes.h"

enum { MOST_BODIES = 90, ARRANGEMENTS = 40 };

typedef struct cell {
    carom_scene *scene;
    carom_body bodies[MOST_BODIES]; /* The movers are last, and a body's user value is its place. */
    size_t count, fixed;
    carom_pose poses[ARRANGEMENTS][MOST_BODIES];
    carom_arrangements given;
} cell;

static void cell_create(cell *c, size_t fixed, size_t movers, double reach)
{
    generator random = seeded(fixed + movers);
    carom_shape *shapes[3] = {cube_shape(0.3)};
    assert_ok(carom_capsule_create(0.1, 0.8, &shapes[1]));
    assert_ok(carom_box_create(vec3_of(0.3, 0.5, 0.7), &shapes[2]));
    *c = (cell){.count = fixed + movers, .fixed = fixed};
    assert_ok(carom_scene_create(&c->scene));
    for (size_t i = 0; i < c->count; i++) {
        const carom_pose pose = random_pose(&random, reach);
        carom_body_options options = {
            .size = sizeof options, .user = i, .padding = i % 2 ? 0.1 : 0};
        options.groups = 1 + random_below(&random, 3);
        options.mask = 1 + random_below(&random, 3);
        assert_ok(carom_scene_add(c->scene, shapes[i % 3], &pose, &options, &c->bodies[i]));
        for (size_t j = i % 5; j < i; j += 5)
            assert_ok(carom_scene_ignore(c->scene, c->bodies[i], c->bodies[j], true));
        for (size_t row = 0; row < ARRANGEMENTS; row++)
            c->poses[row][i] = random_pose(&random, reach);
    }
    c->given = (carom_arrangements){c->bodies + fixed, movers,
                                    carom_view_poses(c->poses[0] + fixed), sizeof c->poses[0]};
    for (int i = 0; i < 3; i++) carom_shape_release(shapes[i]);
}

static carom_scene *arranged_copy(const cell *c, size_t row)
{
    carom_scene *copy = NULL;
    assert_ok(carom_scene_copy(c->scene, &copy));
    assert_ok(carom_scene_move_batch(
        copy, c->given.bodies, carom_view_poses(c->poses[row] + c->fixed), c->given.body_count));
    return copy;
}

/* The closest pair with a mover, or none. */
static carom_body_separation closest_in_copy(const cell *c, size_t row, double cutoff)
{
    carom_scene *copy = arranged_copy(c, row);
    carom_body_separations gaps = {0};
    assert_ok(carom_scene_distances(NULL, copy, NULL, cutoff, &gaps));
    carom_body_separation best = {.separation.distance = INFINITY};
    for (size_t i = 0; i < gaps.count; i++)
        if (gaps.items[i].bodies.user_b >= c->fixed &&
            gaps.items[i].separation.distance < best.separation.distance)
            best = gaps.items[i];
    carom_free(gaps.items);
    carom_scene_destroy(copy);
    return best;
}

static void compare(size_t fixed, size_t movers, double reach)
{
    static cell c;
    cell_create(&c, fixed, movers, reach);
    carom_context *context = NULL;
    const carom_context_options three = {.size = sizeof three, .threads = 3};
    assert_ok(carom_context_create(&three, &context));
    bool collides[ARRANGEMENTS];
    double distances[ARRANGEMENTS];
    carom_body_pair pairs[ARRANGEMENTS];
    const carom_separation_columns columns = {sizeof columns, .distance = distances};
    assert_ok(carom_scene_collide_batch(context, c.scene, &c.given, ARRANGEMENTS, 0.05, collides));
    assert_ok(
        carom_scene_closest_batch(context, c.scene, &c.given, ARRANGEMENTS, 0.5, pairs, &columns));

    int colliding = 0;
    for (size_t row = 0; row < ARRANGEMENTS; row++) {
        const carom_body_separation expected = closest_in_copy(&c, row, 0.5);
        assert_int_equal(collides[row], expected.separation.distance <= 0.05);
        assert_memory_equal(&pairs[row], &expected.bodies, sizeof *pairs);
        if (expected.bodies.a == CAROM_NO_BODY)
            assert_true(distances[row] == INFINITY);
        else
            assert_near(distances[row], expected.separation.distance, 1e-9);
        colliding += collides[row];
    }
    assert_in_range(colliding, 1, ARRANGEMENTS - 1);
    carom_context_destroy(context);
    carom_scene_destroy(c.scene);
}

TEST(few_movers_among_obstacles)
{
    compare(40, 6, 5);
}

TEST(many_movers)
{
    compare(10, 80, 13);
}

TEST(chosen_pairs_keep_their_places)
{
    static cell c;
    cell_create(&c, 3, 3, 1.5);
    const carom_body_pair chosen[] = {{.a = c.bodies[5], .b = c.bodies[0]},
                                      {.a = c.bodies[1], .b = c.bodies[2]},
                                      {.a = c.bodies[3], .b = c.bodies[4]}};
    double distances[ARRANGEMENTS][3];
    const carom_separation_columns columns = {sizeof columns, .distance = distances[0]};
    assert_ok(carom_scene_measure_batch(NULL, c.scene, &c.given, ARRANGEMENTS, chosen, 3, INFINITY,
                                        &columns));
    for (size_t row = 0; row < ARRANGEMENTS; row++) {
        carom_scene *copy = arranged_copy(&c, row);
        for (size_t k = 0; k < 3; k++) {
            const carom_shape *a = NULL, *b = NULL;
            carom_pose at_a, at_b;
            carom_body_options of_a = {.size = sizeof of_a}, of_b = of_a;
            carom_separation gap;
            assert_ok(carom_scene_get(copy, chosen[k].a, &a, &at_a, &of_a));
            assert_ok(carom_scene_get(copy, chosen[k].b, &b, &at_b, &of_b));
            assert_ok(carom_distance(a, &at_a, b, &at_b, INFINITY, &gap));
            assert_near(distances[row][k], gap.distance - of_a.padding - of_b.padding, 1e-9);
        }
        carom_scene_destroy(copy);
    }
    carom_scene_destroy(c.scene);
}

TEST(bad_input_is_named_and_counts_as_a_collision)
{
    static cell c;
    cell_create(&c, 1, 3, 100);
    bool collides[ARRANGEMENTS] = {false};
    c.poses[7][3].position.y = NAN;
    assert_fails(carom_scene_collide_batch(NULL, c.scene, &c.given, ARRANGEMENTS, 0, collides),
                 CAROM_INVALID_INPUT, "7");
    for (size_t row = 0; row < ARRANGEMENTS; row++) assert_true(collides[row]);

    carom_pose before, after;
    assert_ok(carom_scene_get(c.scene, c.bodies[0], NULL, &before, NULL));
    assert_fails(carom_scene_move_batch(c.scene, c.bodies, carom_view_poses(c.poses[7]), 4),
                 CAROM_INVALID_INPUT, "3");
    assert_ok(carom_scene_get(c.scene, c.bodies[0], NULL, &after, NULL));
    assert_memory_equal(&before, &after, sizeof before);

    c.bodies[2] = c.bodies[1];
    assert_fails(carom_scene_collide_batch(NULL, c.scene, &c.given, 1, 0, collides),
                 CAROM_INVALID_INPUT, "are the same");
    carom_scene_destroy(c.scene);
}

enum { CROWD = 12, CROWD_PAIRS = CROWD * (CROWD - 1) / 2, QUESTIONS = 6 };

typedef struct listener {
    int calls, patience;
    double last;
} listener;

static bool listen_for_a_while(void *user, double fraction)
{
    listener *heard = user;
    const bool new_stage = heard->last == 1;
    assert_true((new_stage || fraction >= heard->last) && fraction <= 1);
    heard->last = fraction;
    return ++heard->calls < heard->patience;
}

/* Two arrangements of meshes that all overlap, in which no pair ends a search. */
static carom_status ask_crowd(carom_context *context, int question)
{
    static carom_pose poses[2][CROWD];
    static double distances[2 * CROWD_PAIRS];
    generator random = seeded(1);
    carom_shape *cube = cube_shape(1);
    carom_scene *scene = NULL;
    carom_body bodies[CROWD];
    carom_body_pair pairs[CROWD_PAIRS], *next = pairs;
    assert_ok(carom_scene_create(&scene));
    for (size_t i = 0; i < CROWD; i++) {
        poses[0][i] = poses[1][i] = random_pose(&random, 0.2);
        assert_ok(carom_scene_add(scene, cube, &poses[0][i], NULL, &bodies[i]));
        for (size_t j = 0; j < i; j++) *next++ = (carom_body_pair){.a = bodies[j], .b = bodies[i]};
    }
    const carom_arrangements given = {bodies, CROWD, carom_view_poses(poses[0]), sizeof poses[0]};
    const carom_separation_columns columns = {sizeof columns, .distance = distances};
    bool collides[2];
    carom_body_separation closest;
    carom_body_separations gaps = {0};
    carom_status status = CAROM_OK;
    switch (question) {
    case 0: status = carom_scene_collide(context, scene, NULL, -9, collides); break;
    case 1: status = carom_scene_closest(context, scene, NULL, 0, &closest); break;
    case 2: status = carom_scene_distances(context, scene, NULL, 0, &gaps); break;
    case 3: status = carom_scene_collide_batch(context, scene, &given, 2, -9, collides); break;
    case 4: status = carom_scene_closest_batch(context, scene, &given, 2, 0, NULL, &columns); break;
    default:
        status =
            carom_scene_measure_batch(context, scene, &given, 2, pairs, CROWD_PAIRS, 0, &columns);
    }
    carom_free(gaps.items);
    carom_scene_destroy(scene);
    carom_shape_release(cube);
    return status;
}

TEST(progress_is_reported_after_each_slow_pair_and_can_cancel)
{
    listener heard;
    const carom_context_options options = {
        .size = sizeof options, .threads = 1, .progress = listen_for_a_while, .user = &heard};
    carom_context *context = NULL;
    assert_ok(carom_context_create(&options, &context));
    for (int question = 0; question < QUESTIONS; question++) {
        heard = (listener){.patience = 1000};
        assert_ok(ask_crowd(context, question));
        assert_true(heard.calls >= CROWD_PAIRS && heard.last > 0.99);
        heard = (listener){.patience = 5};
        assert_int_equal(ask_crowd(context, question), CAROM_CANCELLED);
        assert_int_equal(heard.calls, 5);
    }
    carom_context_destroy(context);
}

TEST(an_arrangement_is_shared_among_tasks)
{
    enum { CHOSEN = 101 };
    static cell c;
    static double together[ARRANGEMENTS][CHOSEN];
    cell_create(&c, 2, 4, 9);
    carom_body_pair chosen[CHOSEN];
    for (size_t k = 0; k < CHOSEN; k++)
        chosen[k] = (carom_body_pair){.a = c.bodies[k % 3], .b = c.bodies[3 + k / 3 % 3]};
    carom_separation_columns columns = {sizeof columns, .distance = together[0]};
    assert_ok(carom_scene_measure_batch(NULL, c.scene, &c.given, ARRANGEMENTS, chosen, CHOSEN,
                                        INFINITY, &columns));
    for (size_t k = 0; k < CHOSEN; k++) {
        double alone[ARRANGEMENTS];
        columns.distance = alone;
        assert_ok(carom_scene_measure_batch(NULL, c.scene, &c.given, ARRANGEMENTS, &chosen[k], 1,
                                            INFINITY, &columns));
        for (size_t row = 0; row < ARRANGEMENTS; row++) assert_true(together[row][k] == alone[row]);
    }
    carom_scene_destroy(c.scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(few_movers_among_obstacles),
        cmocka_unit_test(many_movers),
        cmocka_unit_test(chosen_pairs_keep_their_places),
        cmocka_unit_test(bad_input_is_named_and_counts_as_a_collision),
        cmocka_unit_test(progress_is_reported_after_each_slow_pair_and_can_cancel),
        cmocka_unit_test(an_arrangement_is_shared_among_tasks),
    };
    return RUN_TESTS(tests);
}
