#include "support/meshes.h"

#include <pthread.h>

enum { MOST = 260 };

/* A scene, and the plain record of it that brute force works from. */
typedef struct record {
    carom_body handle;
    carom_pose pose;
    carom_body_options options;
} record;

typedef struct world {
    carom_scene *scene;
    carom_shape *shape;
    record bodies[MOST]; /* In the order added. */
    size_t count;
    uint64_t added;
    generator random;
} world;

/* Pairs are ignored by a rule, so that the record needs no list of them. */
static bool is_ignored(const record *a, const record *b)
{
    return (a->options.user + b->options.user) % 7 == 0;
}

static carom_body_options random_options(generator *random, uint64_t user)
{
    carom_body_options options = {.size = sizeof options, .user = user};
    options.groups = 1 + random_below(random, 7);
    options.mask = 1 + random_below(random, 7);
    options.padding = random_below(random, 2) ? 0 : random_between(random, 0, 0.3);
    return options;
}

static void add_body(world *w)
{
    record *body = &w->bodies[w->count++];
    body->pose = random_pose(&w->random, 7);
    body->options = random_options(&w->random, w->added++);
    assert_ok(carom_scene_add(w->scene, w->shape, &body->pose, &body->options, &body->handle));
    for (const record *other = w->bodies; other < body; other++)
        if (is_ignored(other, body))
            assert_ok(carom_scene_ignore(w->scene, body->handle, other->handle, true));
}

static void world_create(world *w, uint64_t seed, size_t count)
{
    *w = (world){.random = seeded(seed)};
    assert_ok(carom_box_create(vec3_splat(0.8), &w->shape));
    assert_ok(carom_scene_create(&w->scene));
    while (w->count < count) add_body(w);
}

static void world_free(world *w)
{
    carom_scene_destroy(w->scene);
    carom_shape_release(w->shape);
}

static void change(world *w)
{
    const uint32_t index = random_below(&w->random, (uint32_t)w->count),
                   kind = random_below(&w->random, 4);
    record *body = &w->bodies[index];
    if (kind == 0 && w->count < MOST) {
        add_body(w);
    } else if (kind == 1) {
        assert_ok(carom_scene_remove(w->scene, body->handle));
        memmove(body, body + 1, (--w->count - index) * sizeof *body);
    } else if (kind == 2) {
        body->options = random_options(&w->random, body->options.user);
        assert_ok(carom_scene_configure(w->scene, body->handle, &body->options));
    } else {
        body->pose = random_pose(&w->random, 7);
        assert_ok(carom_scene_move(w->scene, body->handle, &body->pose));
    }
}

static double padded_gap(const world *w, const record *a, const record *b)
{
    if (!(a->options.groups & b->options.mask) || !(b->options.groups & a->options.mask))
        return INFINITY;
    carom_separation found;
    assert_ok(carom_distance(w->shape, &a->pose, w->shape, &b->pose, 3, &found));
    return found.distance - a->options.padding - b->options.padding;
}

static void check(const world *w, const carom_against *against, const record *others, size_t count,
                  double clearance)
{
    carom_body_pairs pairs = {0};
    carom_body_separations gaps = {0};
    assert_ok(carom_scene_collisions(NULL, w->scene, against, clearance, &pairs));
    assert_ok(carom_scene_distances(NULL, w->scene, against, clearance, &gaps));
    assert_int_equal(pairs.count, gaps.count);
    size_t next = 0;
    double least = INFINITY;
    for (const record *a = w->bodies; a < w->bodies + w->count; a++) {
        for (const record *b = against ? others : a + 1; b < others + count; b++) {
            const double gap = !against && is_ignored(a, b) ? INFINITY : padded_gap(w, a, b);
            least = fmin(least, gap);
            if (gap > clearance) continue;
            const carom_body_pair expected = {a->handle, b->handle, a->options.user,
                                              b->options.user};
            if (next == pairs.count) FAIL_TEST("a pair is missing");
            assert_memory_equal(&pairs.items[next], &expected, sizeof expected);
            assert_memory_equal(&gaps.items[next].bodies, &expected, sizeof expected);
            assert_near(gaps.items[next++].separation.distance, gap, 1e-13);
        }
    }
    assert_int_equal(pairs.count, next);

    bool collides = false;
    assert_ok(carom_scene_collide(NULL, w->scene, against, clearance, &collides));
    assert_int_equal(collides, next > 0);
    carom_body_separation closest;
    assert_ok(carom_scene_closest(NULL, w->scene, against, 2, &closest));
    assert_int_equal(closest.bodies.a != CAROM_NO_BODY, least <= 2);
    if (least <= 2) assert_near(closest.separation.distance, least, 1e-13);
    carom_free(pairs.items);
    carom_free(gaps.items);
}

TEST(a_changing_scene_matches_brute_force)
{
    static world w;
    world_create(&w, 1, 150);
    for (int round = 0; round < 40; round++) {
        for (int i = 0; i < (round % 13 == 12 ? 90 : 3); i++) change(&w);
        assert_int_equal(carom_scene_count(w.scene), w.count);
        check(&w, NULL, w.bodies, w.count, round % 2 ? 0 : 0.5);
    }
    world_free(&w);
}

TEST(a_second_scene_and_an_outside_shape_match_brute_force)
{
    static world first, second;
    world_create(&first, 2, 120);
    world_create(&second, 3, 40);
    for (int round = 0; round < 30; round++) {
        change(&first);
        change(&second);
        carom_against against = {.size = sizeof against, .scene = second.scene};
        check(&first, &against, second.bodies, second.count, 0.2);
        against.scene = first.scene;
        check(&second, &against, first.bodies, first.count, 0);

        record outsider = second.bodies[round % 20];
        outsider.handle = CAROM_NO_BODY;
        against = (carom_against){.size = sizeof against,
                                  .shape = first.shape,
                                  .pose = &outsider.pose,
                                  .options = &outsider.options};
        check(&first, &against, &outsider, 1, 0.7);
    }
    world_free(&first);
    world_free(&second);
}

static size_t collision_count(const carom_scene *scene)
{
    carom_body_pairs pairs = {0};
    const carom_status status = carom_scene_collisions(NULL, scene, NULL, 0, &pairs);
    carom_free(pairs.items);
    return status == CAROM_OK ? pairs.count : SIZE_MAX;
}

TEST(a_removed_body_takes_its_handle_and_ignored_pairs_with_it)
{
    carom_scene *scene = NULL;
    carom_shape *cube = cube_shape(1);
    carom_body a = 0, b = 0, c = 0;
    const carom_pose touching = pose_at(vec3_of(2, 0, 0));
    assert_ok(carom_scene_create(&scene));
    assert_int_equal(collision_count(scene), 0);
    assert_ok(carom_scene_add(scene, cube, NULL, NULL, &a));
    assert_ok(carom_scene_add(scene, cube, &touching, NULL, &b));
    assert_ok(carom_scene_ignore(scene, a, b, true));
    assert_int_equal(collision_count(scene), 0);
    assert_ok(carom_scene_ignore(scene, b, a, false));
    assert_int_equal(collision_count(scene), 1);

    assert_ok(carom_scene_ignore(scene, a, b, true));
    assert_ok(carom_scene_remove(scene, b));
    assert_ok(carom_scene_add(scene, cube, &touching, NULL, &c));
    carom_shape_release(cube);
    assert_int_equal(collision_count(scene), 1);
    assert_fails(carom_scene_move(scene, b, NULL), CAROM_INVALID_INPUT, "removed");
    assert_fails(carom_scene_move(scene, c, &(carom_pose){0}), CAROM_INVALID_INPUT,
                 "zero quaternion");

    carom_pose pose;
    carom_body_options options = {.size = sizeof options};
    assert_ok(carom_scene_get(scene, c, NULL, &pose, &options));
    assert_true(pose.position.x == 2 && options.groups == 1 && options.mask == UINT64_MAX);
    options.padding = -1;
    assert_fails(carom_scene_configure(scene, c, &options), CAROM_INVALID_INPUT, "padding");
    carom_scene_destroy(scene);
}

TEST(a_handle_from_another_scene_is_refused)
{
    carom_scene *scenes[2] = {NULL};
    carom_body bodies[2];
    carom_shape *cube = cube_shape(1);
    for (int i = 0; i < 2; i++) {
        assert_ok(carom_scene_create(&scenes[i]));
        assert_ok(carom_scene_add(scenes[i], cube, NULL, NULL, &bodies[i]));
    }
    assert_fails(carom_scene_remove(scenes[0], bodies[1]), CAROM_INVALID_INPUT, "another scene");
    for (int i = 0; i < 2; i++) carom_scene_destroy(scenes[i]);
    carom_shape_release(cube);
}

/* Balls of radius 1 stand in a row, each 0.01 deeper in a floor than the last. */
TEST(a_floor_meets_what_sinks_past_a_negative_margin)
{
    enum { BALLS = 300 };
    carom_shape *floor = NULL, *ball = NULL;
    assert_ok(carom_halfspace_create(&floor));
    assert_ok(carom_sphere_create(1, &ball));
    for (int tilted = 0; tilted < 2; tilted++) {
        const carom_pose ground = {{5, 6, 7}, {1, 0.3 * tilted, 0, 0.2}};
        carom_scene *scene = NULL;
        assert_ok(carom_scene_create(&scene));
        assert_ok(carom_scene_add(scene, floor, &ground, NULL, NULL));
        for (int i = 0; i < BALLS; i++) {
            const carom_pose pose =
                pose_at(posed_point(&ground, vec3_of(3 * i, 0, 2.005 - 0.01 * i)));
            assert_ok(carom_scene_add(scene, ball, &pose, NULL, NULL));
        }
        carom_body_pairs pairs = {0};
        carom_body_separations gaps = {0};
        carom_body_separation closest;
        assert_ok(carom_scene_collisions(NULL, scene, NULL, 0, &pairs));
        assert_int_equal(pairs.count, BALLS - 101);
        assert_ok(carom_scene_collisions(NULL, scene, NULL, -0.5, &pairs));
        assert_ok(carom_scene_distances(NULL, scene, NULL, -0.5, &gaps));
        assert_true(pairs.count == BALLS - 151 && gaps.count == pairs.count);
        assert_ok(carom_scene_closest(NULL, scene, NULL, INFINITY, &closest));
        assert_near(closest.separation.distance, -1.985, 1e-9);
        assert_ok(carom_scene_closest(NULL, scene, NULL, -2, &closest));
        assert_true(closest.bodies.a == CAROM_NO_BODY);
        carom_free(pairs.items);
        carom_free(gaps.items);
        carom_scene_destroy(scene);
    }
    carom_shape_release(floor);
    carom_shape_release(ball);
}

typedef struct asker {
    const carom_scene *scene;
    pthread_t thread;
    size_t answer;
} asker;

static void *ask(void *data)
{
    asker *self = data;
    self->answer = collision_count(self->scene);
    return NULL;
}

TEST(threads_may_race_to_be_the_first_query_after_a_change)
{
    static world w;
    world_create(&w, 4, 200);
    for (int round = 0; round < 30; round++) {
        change(&w);
        asker askers[4];
        for (int i = 0; i < 4; i++) {
            askers[i].scene = w.scene;
            pthread_create(&askers[i].thread, NULL, ask, &askers[i]);
        }
        for (int i = 0; i < 4; i++) pthread_join(askers[i].thread, NULL);
        for (int i = 0; i < 4; i++) assert_int_equal(askers[i].answer, collision_count(w.scene));
    }
    world_free(&w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_changing_scene_matches_brute_force),
        cmocka_unit_test(a_second_scene_and_an_outside_shape_match_brute_force),
        cmocka_unit_test(a_removed_body_takes_its_handle_and_ignored_pairs_with_it),
        cmocka_unit_test(a_handle_from_another_scene_is_refused),
        cmocka_unit_test(a_floor_meets_what_sinks_past_a_negative_margin),
        cmocka_unit_test(threads_may_race_to_be_the_first_query_after_a_change),
    };
    return RUN_TESTS(tests);
}
