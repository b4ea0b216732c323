/* Points and rays on compounds, scenes and batches, against single calls on each shape. */
#include "query/specimens.h"
#include "shape/mesh/mesh.h"

enum { SHAPES = 9, BODIES = 60, ROWS = 700 };

typedef struct world {
    carom_shape *shapes[SHAPES];
    carom_part parts[BODIES];
    carom_body_options options[BODIES];
    carom_body bodies[BODIES];
    carom_scene *scene;
} world;

/* The last two bodies are half-spaces, one of them level. Some bodies are exact copies of others,
 * and some have moved lately, so that both of the scene's trees are in use. */
static void build_world(generator *random, world *w)
{
    for (uint32_t i = 0; i < SHAPES - 2; i++) {
        specimen s = random_specimen(random, i);
        for (; s.scale != 1; s = random_specimen(random, i)) carom_shape_release(s.shape);
        w->shapes[i] = s.shape;
    }
    soup ring = {0};
    soup_add_torus(&ring, 1, 0.4, 12, 8);
    w->shapes[SHAPES - 2] = soup_shape(&ring, CAROM_FILL_AUTO);
    soup_free(&ring);
    assert_ok(carom_halfspace_create(&w->shapes[SHAPES - 1]));

    assert_ok(carom_scene_create(&w->scene));
    for (uint32_t i = 0; i < BODIES; i++) {
        w->parts[i] = (carom_part){w->shapes[i % (SHAPES - 1)], random_pose(random, 3)};
        if (i % 7 == 6) w->parts[i] = w->parts[i - 3];
        if (i >= BODIES - 2)
            w->parts[i] = (carom_part){w->shapes[SHAPES - 1], {{0, 0, -4}, {1, i % 2 * 0.1, 0, 0}}};
        w->options[i] = (carom_body_options){.size = sizeof w->options[i],
                                             .groups = 1U << i % 3,
                                             .padding = i % 5 == 0 ? 0.25 : 0,
                                             .user = 100 + i};
        assert_ok(carom_scene_add(w->scene, w->parts[i].shape, &w->parts[i].pose, &w->options[i],
                                  &w->bodies[i]));
    }
    carom_nearest settles;
    assert_ok(carom_scene_signed_distance(w->scene, 0, vec3_splat(0), &settles));
    for (uint32_t i = 3; i < BODIES - 2; i += 7) {
        if (i % 2) w->parts[i].pose = random_pose(random, 3);
        assert_ok(carom_scene_move(w->scene, w->bodies[i], &w->parts[i].pose));
    }
}

static void free_world(world *w)
{
    carom_scene_destroy(w->scene);
    for (int i = 0; i < SHAPES; i++) carom_shape_release(w->shapes[i]);
}

/* Often along an axis. */
static vec3 random_direction(generator *random)
{
    const vec3 axes[] = {{1, 0, 0}, {0, -2, 0}, {0, 0, -1}};
    const uint32_t choice = random_below(random, 9);
    return choice < 3 ? axes[choice] : random_point(random, 2);
}

static carom_nearest nearest_of_all(const world *w, uint64_t mask, vec3 point)
{
    carom_nearest best = {.distance = INFINITY};
    for (int i = 0; i < BODIES; i++) {
        carom_nearest n = nearest_to(w->parts[i].shape, &w->parts[i].pose, point);
        n.distance -= w->options[i].padding;
        if ((mask && !(mask & w->options[i].groups)) || n.distance >= best.distance) continue;
        if (w->options[i].padding > 0)
            n.closest = along(n.closest, n.gradient, w->options[i].padding);
        n.body = w->bodies[i];
        n.user = w->options[i].user;
        best = n;
    }
    return best;
}

static carom_ray_hit first_of_all(const world *w, uint64_t mask, vec3 origin, vec3 direction,
                                  double length)
{
    carom_ray_hit best = {.distance = INFINITY, .part = CAROM_NO_INDEX, .triangle = CAROM_NO_INDEX};
    for (int i = 0; i < BODIES; i++) {
        carom_ray_hit hit = cast_at(w->parts[i].shape, &w->parts[i].pose, origin, direction);
        if ((mask && !(mask & w->options[i].groups)) || hit.distance >= best.distance ||
            hit.distance > length)
            continue;
        hit.body = w->bodies[i];
        hit.user = w->options[i].user;
        best = hit;
    }
    return best;
}

TEST(a_scene_gives_the_bits_of_its_best_body)
{
    generator random = seeded(1);
    for (int round = 0; round < 4; round++) {
        world w;
        build_world(&random, &w);
        for (uint64_t i = 0; i < 400; i++) {
            const vec3 point = random_point(&random, i % 10 ? 4 : 100),
                       direction = random_direction(&random);
            const double length = i % 3 ? INFINITY : 2;
            carom_nearest nearest;
            assert_ok(carom_scene_signed_distance(w.scene, i % 8, point, &nearest));
            const carom_nearest expected = nearest_of_all(&w, i % 8, point);
            assert_memory_equal(&nearest, &expected, sizeof nearest);
            carom_ray_hit hit;
            assert_ok(carom_scene_raycast(w.scene, i % 8, point, direction, length, &hit));
            const carom_ray_hit first = first_of_all(&w, i % 8, point, direction, length);
            assert_memory_equal(&hit, &first, sizeof hit);
        }
        free_world(&w);
    }
}

TEST(a_scene_without_a_body_in_the_mask_finds_nothing)
{
    carom_scene *scene = NULL;
    carom_shape *cube = cube_shape(1);
    assert_ok(carom_scene_create(&scene));
    for (int bodies = 0; bodies < 2; bodies++) {
        carom_nearest nearest;
        carom_ray_hit hit;
        assert_ok(carom_scene_signed_distance(scene, 2, vec3_splat(0), &nearest));
        assert_ok(carom_scene_raycast(scene, 2, vec3_splat(0), vec3_splat(1), INFINITY, &hit));
        assert_true(nearest.distance == INFINITY && nearest.body == CAROM_NO_BODY);
        assert_true(hit.distance == INFINITY && hit.body == CAROM_NO_BODY);
        assert_ok(carom_scene_add(scene, cube, NULL, NULL, NULL));
    }
    carom_scene_destroy(scene);
    carom_shape_release(cube);
}

TEST(from_outside_a_nested_compound_answers_as_its_best_part)
{
    enum { PARTS = BODIES - 2 };
    generator random = seeded(2);
    world w;
    build_world(&random, &w);
    carom_shape *inner = NULL, *outer = NULL;
    assert_ok(carom_compound_create(w.parts, PARTS, &inner));
    const carom_part whole = {inner, random_pose(&random, 5)};
    assert_ok(carom_compound_create(&whole, 1, &outer));
    for (int i = 0; i < 1000; i++) {
        const vec3 point = random_point(&random, i % 10 ? 3 : 1e3);
        const vec3 direction = sub(random_point(&random, 3), point);
        double least = INFINITY, first = INFINITY;
        for (int k = 0; k < PARTS; k++) {
            least = fmin(least, nearest_to(w.parts[k].shape, &w.parts[k].pose, point).distance);
            first =
                fmin(first, cast_at(w.parts[k].shape, &w.parts[k].pose, point, direction).distance);
        }
        const carom_nearest n = nearest_to(inner, NULL, point);
        assert_true(n.distance <= least + 1e-12);
        if (least <= 0) continue;
        const carom_nearest own = nearest_to(w.parts[n.part].shape, &w.parts[n.part].pose, point);
        assert_near(n.distance, least, 1e-12);
        assert_near(own.distance, least, 1e-12);
        assert_close(along(n.closest, n.gradient, n.distance), point, 1e-11);
        assert_int_equal(n.triangle == CAROM_NO_INDEX, own.triangle == CAROM_NO_INDEX);
        assert_near(nearest_to(outer, NULL, posed_point(&whole.pose, point)).distance, least,
                    1e-11);

        const carom_ray_hit hit = cast_at(inner, NULL, point, direction);
        assert_int_equal(hit.distance == INFINITY, first == INFINITY);
        if (first == INFINITY) continue;
        const carom_ray_hit part =
            cast_at(w.parts[hit.part].shape, &w.parts[hit.part].pose, point, direction);
        assert_near(hit.distance, first, 1e-8);
        assert_close(hit.point, part.point, 1e-8);
        assert_close(hit.normal, part.normal, 1e-6);
        assert_int_equal(hit.triangle, part.triangle);
    }
    carom_shape_release(inner);
    carom_shape_release(outer);
    free_world(&w);
}

typedef struct table {
    const carom_shape *shapes[ROWS];
    carom_pose poses[ROWS];
    float points[ROWS][3];
    vec3 directions[ROWS];
    double lengths[ROWS];

    double distance[ROWS], magnitude[ROWS];
    vec3 place[ROWS], unit[ROWS];
    carom_body body[ROWS];
    uint64_t user[ROWS];
    uint32_t part[ROWS], triangle[ROWS];
} table;

static table *random_table(generator *random, const world *w)
{
    table *t = calloc(1, sizeof *t);
    for (int i = 0; i < ROWS; i++) {
        t->shapes[i] = w->shapes[(i < 100 ? i : i / 50) % SHAPES]; /* Singly, and then in runs. */
        t->poses[i] = random_pose(random, 0.5);
        for (int k = 0; k < 3; k++) t->points[i][k] = (float)random_between(random, -1.5, 1.5);
        t->directions[i] = random_direction(random);
        t->lengths[i] = random_between(random, 0, 4);
    }
    return t;
}

static vec3 point_in(const table *t, int i)
{
    return vec3_of(t->points[i][0], t->points[i][1], t->points[i][2]);
}

#define assert_row(t, i, result, on_surface, direction)                                            \
    assert_true((t)->distance[i] == (result).distance &&                                           \
                vec3_equal((t)->place[i], (result).on_surface) &&                                  \
                vec3_equal((t)->unit[i], (result).direction) && (t)->body[i] == (result).body &&   \
                (t)->user[i] == (result).user && (t)->part[i] == (result).part &&                  \
                (t)->triangle[i] == (result).triangle)

/* Against `scene`, or if that is NULL against the table's shapes. */
static void check_batches(carom_context *context, const carom_scene *scene, table *t)
{
    const carom_posed_shapes shapes = {NULL, t->shapes, carom_view_poses(t->poses)};
    const carom_view points = carom_view_f32(t->points[0], 3);
    const carom_nearest_columns all = {sizeof all, 0,       t->distance, NULL,    t->unit,
                                       t->place,   t->body, t->user,     t->part, t->triangle};
    const carom_nearest_columns unsigned_only = {.size = sizeof all,
                                                 .unsigned_distance = t->magnitude};
    for (int pass = 0; pass < 2; pass++) {
        const carom_nearest_columns *columns = pass ? &all : &unsigned_only;
        assert_ok(scene
                      ? carom_scene_signed_distance_batch(context, scene, 3, points, ROWS, columns)
                      : carom_signed_distance_batch(context, &shapes, points, ROWS, columns));
    }
    for (int i = 0; i < ROWS; i++) {
        carom_nearest n = nearest_to(t->shapes[i], &t->poses[i], point_in(t, i));
        if (scene) assert_ok(carom_scene_signed_distance(scene, 3, point_in(t, i), &n));
        assert_row(t, i, n, closest, gradient);
        assert_true(t->magnitude[i] == fabs(n.distance));
    }

    const carom_rays rays = {points, carom_view_f64(&t->directions[0].x, 3),
                             carom_view_f64(t->lengths, 1)};
    const carom_ray_hit_columns hits = {sizeof hits, 0,       t->distance, t->place,   t->unit,
                                        t->body,     t->user, t->part,     t->triangle};
    assert_ok(scene ? carom_scene_raycast_batch(context, scene, 3, &rays, ROWS, &hits)
                    : carom_raycast_batch(context, &shapes, &rays, ROWS, &hits));
    for (int i = 0; i < ROWS; i++) {
        carom_ray_hit hit;
        assert_ok(scene ? carom_scene_raycast(scene, 3, point_in(t, i), t->directions[i],
                                              t->lengths[i], &hit)
                        : carom_raycast(t->shapes[i], &t->poses[i], point_in(t, i),
                                        t->directions[i], t->lengths[i], &hit));
        assert_row(t, i, hit, point, normal);
    }
}

TEST(batches_give_the_bits_of_single_calls_on_any_threads)
{
    generator random = seeded(3);
    world w;
    build_world(&random, &w);
    table *t = random_table(&random, &w);
    carom_context *context = NULL;
    assert_ok(carom_context_create(
        &(carom_context_options){.size = sizeof(carom_context_options), .threads = 3}, &context));
    for (int i = 0; i < 4; i++) check_batches(i < 2 ? context : NULL, i % 2 ? w.scene : NULL, t);

    /* One shape, one pose and one direction for all the rows. */
    const carom_posed_shapes ring = {w.shapes[SHAPES - 2], NULL, {t->poses, 0, CAROM_F64}};
    const carom_rays rays = {carom_view_f32(t->points[0], 3), {t->directions, 0, CAROM_F64}, {0}};
    const carom_ray_hit_columns hits = {.size = sizeof hits, .distance = t->distance};
    assert_ok(carom_raycast_batch(context, &ring, &rays, ROWS, &hits));
    for (int i = 0; i < ROWS; i++)
        assert_true(t->distance[i] ==
                    cast_at(ring.shape, t->poses, point_in(t, i), t->directions[0]).distance);

    t->directions[300] = t->directions[600] = vec3_splat(0);
    t->points[400][1] = NAN;
    t->shapes[500] = NULL;
    const carom_rays each = {rays.origins, carom_view_f64(&t->directions[0].x, 3), {0}};
    const carom_nearest_columns nothing = {.size = sizeof nothing};
    assert_fails(carom_raycast_batch(context, &ring, &each, ROWS, &hits), CAROM_INVALID_INPUT,
                 "row 300: the ray's direction is zero");
    assert_fails(
        carom_scene_signed_distance_batch(context, w.scene, 0, rays.origins, ROWS, &nothing),
        CAROM_INVALID_INPUT, "row 400: the point");
    assert_fails(carom_signed_distance_batch(context, &(carom_posed_shapes){.shapes = t->shapes},
                                             each.directions, ROWS, &nothing),
                 CAROM_INVALID_INPUT, "row 500: the shape is NULL");
    assert_fails(carom_signed_distance_batch(context, &(carom_posed_shapes){0}, each.directions,
                                             ROWS, &nothing),
                 CAROM_INVALID_INPUT, "either");
    carom_context_destroy(context);
    free(t);
    free_world(&w);
}

/* In a deep tree, only some of a bundle's rows fit at once. A real one would take gigabytes, so
 * this only claims to be. */
TEST(batches_hold_in_a_very_deep_tree)
{
    soup rings = {0};
    for (int i = 0; i < 24; i++) soup_add_torus(&rings, pow(3, -i), 0.3 * pow(3, -i), 16, 8);
    carom_shape *shape = soup_shape(&rings, CAROM_FILL_AUTO);
    ((triangle_mesh *)shape)->tree.depth += 20;
    generator random = seeded(4);
    world w = {0};
    for (int i = 0; i < SHAPES; i++) w.shapes[i] = shape;
    table *t = random_table(&random, &w);
    for (int i = 0; i < ROWS; i++) {
        t->poses[i].position = vec3_splat(0);
        for (int k = 0; k < 3; k++) t->points[i][k] *= powf(2, (float)-(i % 30));
    }
    check_batches(NULL, NULL, t);
    free(t);
    carom_shape_release(shape);
    soup_free(&rings);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_gives_the_bits_of_its_best_body),
        cmocka_unit_test(a_scene_without_a_body_in_the_mask_finds_nothing),
        cmocka_unit_test(from_outside_a_nested_compound_answers_as_its_best_part),
        cmocka_unit_test(batches_give_the_bits_of_single_calls_on_any_threads),
        cmocka_unit_test(batches_hold_in_a_very_deep_tree),
    };
    return RUN_TESTS(tests);
}
