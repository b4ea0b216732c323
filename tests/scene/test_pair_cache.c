/* The pairs that a scene remembers, against a new scene and against a call for each pair. */
#include "query/specimens.h"

enum { SHAPES = 10, MOST = 900 };

typedef struct record {
    carom_body handle;
    const carom_shape *shape;
    carom_pose pose;
    carom_body_options options;
    carom_body ignored; /* The one later body that it ignores, if any. */
} record;

typedef struct world {
    carom_scene *scene;
    carom_shape *shapes[SHAPES]; /* The last is a half-space. */
    record bodies[MOST];         /* In the order added. */
    uint32_t count;
    vec3 middle;
    generator random;
} world;

/* Half of them are upright and on a lattice, where many touch exactly. */
static carom_pose pose_in(world *w)
{
    carom_pose pose = random_pose(&w->random, 9);
    const vec3 p = pose.position;
    if (random_below(&w->random, 2)) pose = pose_at(vec3_of(round(p.x), round(p.y), round(p.z)));
    pose.position = add(pose.position, w->middle);
    return pose;
}

static carom_body_options options_in(world *w)
{
    carom_body_options options = {.size = sizeof options, .user = random_bits(&w->random)};
    options.groups = 1 + random_below(&w->random, 7);
    options.mask = 1 + random_below(&w->random, 7);
    options.padding = random_below(&w->random, 3) ? 0 : 0.25;
    return options;
}

static void add_body(world *w, const carom_shape *shape, carom_pose pose)
{
    record *body = &w->bodies[w->count++];
    *body = (record){.shape = shape, .pose = pose, .options = options_in(w)};
    assert_ok(carom_scene_add(w->scene, shape, &pose, &body->options, &body->handle));
}

static void add_any_body(world *w)
{
    const carom_shape *shape = w->shapes[random_below(&w->random, SHAPES - 1)];
    add_body(w, shape, pose_in(w));
}

static void world_create(world *w, uint64_t seed, vec3 middle)
{
    *w = (world){.middle = middle, .random = seeded(seed)};
    for (uint32_t i = 0; i < SHAPES - 4; i++) {
        specimen s = {.type = (carom_shape_type[]){CAROM_SPHERE, CAROM_BOX, CAROM_CAPSULE,
                                                   CAROM_CYLINDER, CAROM_CONE, CAROM_ELLIPSOID}[i],
                      .half = {0.5, 0.25, 0.75}};
        assert_ok(build_specimen(&s));
        w->shapes[i] = s.shape;
    }
    assert_ok(carom_box_create(vec3_of(2, 1, 0), &w->shapes[SHAPES - 4]));
    assert_ok(carom_sphere_create(1, &w->shapes[SHAPES - 3]));
    soup cube = {0};
    soup_add_cube(&cube, vec3_of(2, 0, 0), 0.5);
    w->shapes[SHAPES - 2] = soup_shape(&cube, CAROM_FILL_AUTO);
    soup_free(&cube);
    assert_ok(carom_halfspace_create(&w->shapes[SHAPES - 1]));
    assert_ok(carom_scene_create(&w->scene));
    add_body(w, w->shapes[SHAPES - 1], pose_at(add(middle, vec3_of(0, 0, -8))));
    while (w->count < 700) add_any_body(w);
}

static void world_free(world *w)
{
    carom_scene_destroy(w->scene);
    for (int i = 0; i < SHAPES; i++) carom_shape_release(w->shapes[i]);
}

static void change(world *w, uint32_t index)
{
    record *body = &w->bodies[index];
    const uint32_t kind = random_below(&w->random, 8);
    if (kind == 0 && w->count < MOST) {
        add_any_body(w);
    } else if (kind == 1 && index > 0) {
        assert_ok(carom_scene_remove(w->scene, body->handle));
        memmove(body, body + 1, (--w->count - index) * sizeof *body);
    } else if (kind == 2) {
        body->options = options_in(w);
        assert_ok(carom_scene_configure(w->scene, body->handle, &body->options));
    } else {
        body->pose = pose_in(w);
        assert_ok(carom_scene_move(w->scene, body->handle, &body->pose));
    }
}

static record *record_of(world *w, carom_body handle)
{
    for (uint32_t i = 0; i < w->count; i++)
        if (w->bodies[i].handle == handle) return &w->bodies[i];
    return NULL;
}

/* Ignores a pair that collides, in place of the one that its first body ignored before. */
static void ignore_one(world *w, const carom_body_pairs *pairs)
{
    if (pairs->count == 0) return;
    const carom_body_pair pair = pairs->items[random_below(&w->random, 20) % pairs->count];
    record *a = record_of(w, pair.a);
    if (record_of(w, a->ignored))
        assert_ok(carom_scene_ignore(w->scene, pair.a, a->ignored, false));
    assert_ok(carom_scene_ignore(w->scene, pair.b, pair.a, true));
    a->ignored = pair.b;
}

static void assert_same_as_new(const world *w, double margin, const carom_body_pairs *pairs)
{
    carom_scene *copy = NULL;
    carom_body_pairs expected = {0};
    assert_ok(carom_scene_copy(w->scene, &copy));
    assert_ok(carom_scene_collisions(NULL, copy, NULL, margin, &expected));
    assert_int_equal(pairs->count, expected.count);
    if (pairs->count > 0)
        assert_memory_equal(pairs->items, expected.items, pairs->count * sizeof *pairs->items);
    carom_free(expected.items);
    carom_scene_destroy(copy);
}

static void assert_same_as_single_calls(const world *w, double margin,
                                        const carom_body_pairs *pairs)
{
    size_t next = 0;
    for (const record *a = w->bodies; a < w->bodies + w->count; a++) {
        for (const record *b = a + 1; b < w->bodies + w->count; b++) {
            bool collides = (a->options.groups & b->options.mask) &&
                            (b->options.groups & a->options.mask) && a->ignored != b->handle;
            const double grown = margin + (a->options.padding + b->options.padding) * ROUND_UP;
            if (collides)
                assert_ok(carom_collide(a->shape, &a->pose, b->shape, &b->pose, grown, &collides));
            if (!collides) continue;
            const carom_body_pair expected = {a->handle, b->handle, a->options.user,
                                              b->options.user};
            if (next == pairs->count) FAIL_TEST("a pair is missing");
            assert_memory_equal(&pairs->items[next++], &expected, sizeof expected);
        }
    }
    assert_int_equal(pairs->count, next);
    assert_true(next > 50);
}

/* From no change, through the few that search the trees, to the many that fill the grid. */
TEST(remembered_pairs_are_those_of_a_new_scene)
{
    static world w;
    const double margins[] = {0, 0.5, -0.125};
    const uint32_t changes[] = {1, 0, 5, 30, 2, 35, 35, 100, 3, 30, 30};
    carom_context *context = NULL;
    assert_ok(carom_context_create(
        &(carom_context_options){.size = sizeof(carom_context_options), .threads = 3}, &context));
    carom_body_pairs pairs = {0};
    for (int far = 0; far < 2; far++) {
        world_create(&w, 1 + (uint64_t)far, vec3_splat(far * 1e9));
        for (long round = 0; round < cases(45); round++) {
            const double margin = margins[round / 15 % 3];
            for (uint32_t i = 0; i < changes[round % 11]; i++)
                change(&w, random_below(&w.random, round % 4 ? w.count : 40));
            assert_ok(
                carom_scene_collisions(round % 2 ? context : NULL, w.scene, NULL, margin, &pairs));
            assert_same_as_new(&w, margin, &pairs);
            if (round % 15 == 14) assert_same_as_single_calls(&w, margin, &pairs);
            if (round % 2 == 0) ignore_one(&w, &pairs);
        }
        world_free(&w);
    }
    carom_free(pairs.items);
    carom_context_destroy(context);
}

typedef struct listener {
    world *w;
    int reports_left;
} listener;

/* It asks the scene too, which then has no cache to give. */
static bool ask_and_count_down(void *user, double fraction)
{
    (void)fraction;
    listener *own = user;
    if (own->reports_left-- > 0) return true;
    carom_body_pairs pairs = {0};
    const carom_status status = carom_scene_collisions(NULL, own->w->scene, NULL, 1, &pairs);
    carom_free(pairs.items);
    return status != CAROM_OK;
}

TEST(a_cancelled_query_leaves_nothing_wrong_behind)
{
    static world w;
    world_create(&w, 3, vec3_splat(0));
    listener own = {&w, 0};
    carom_context *context = NULL;
    const carom_context_options options = {
        .size = sizeof options, .threads = 1, .progress = ask_and_count_down, .user = &own};
    assert_ok(carom_context_create(&options, &context));
    carom_body_pairs pairs = {0};
    for (int round = 0; round < 12; round++) {
        for (int i = 0; i < 20; i++) change(&w, random_below(&w.random, w.count));
        own.reports_left = round / 3;
        assert_fails(carom_scene_collisions(context, w.scene, NULL, round % 3 ? 0 : 0.5, &pairs),
                     CAROM_CANCELLED, "cancelled");
        assert_int_equal(pairs.count, 0);
        change(&w, random_below(&w.random, w.count));
        assert_ok(carom_scene_collisions(NULL, w.scene, NULL, 0, &pairs));
        assert_same_as_new(&w, 0, &pairs);
    }
    carom_free(pairs.items);
    carom_context_destroy(context);
    world_free(&w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(remembered_pairs_are_those_of_a_new_scene),
        cmocka_unit_test(a_cancelled_query_leaves_nothing_wrong_behind),
    };
    return RUN_TESTS(tests);
}
