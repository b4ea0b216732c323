/* Questions about pairs, batches and scenes. */
#include "exercises/exercises.h"

static bool all_of(const bool *flags, size_t count)
{
    return !memchr(flags, false, count);
}

static void note_estimate(trial *t, carom_estimate estimate)
{
    NOTE(t, estimate.lower);
    NOTE(t, estimate.tests);
}

/* A result that no call gives, to show that a failure has left it alone. */
static const double UNTOUCHED = -99;

static void ask_posed_pair(trial *t, const carom_shape *a, const carom_shape *b, carom_pose pose)
{
    bool collides = false;
    carom_cache cache = {0};
    carom_separation gaps[2] = {{.distance = UNTOUCHED}, {.distance = UNTOUCHED}};
    carom_contact_list contacts = {0};
    PERSIST(carom_collide(a, NULL, b, &pose, -0.05, &collides), collides);
    NOTE(t, collides);
    PERSIST(carom_collide_cached(a, NULL, b, &pose, 0, &cache, &collides), collides);
    NOTE(t, collides);
    PERSIST(carom_distance(a, NULL, b, &pose, INFINITY, gaps), gaps[0].distance == UNTOUCHED);
    PERSIST(carom_distance_cached(a, NULL, b, &pose, 1, &cache, gaps + 1),
            gaps[1].distance == UNTOUCHED);
    PERSIST_LIST(carom_contacts(a, NULL, b, &pose, 0.1, &contacts), contacts);
    NOTE_LIST(t, contacts);
    PERSIST_LIST(carom_contacts_cached(a, NULL, b, &pose, 0.1, &cache, &contacts), contacts);
    NOTE(t, gaps);
    NOTE_LIST(t, contacts);
    carom_free(contacts.items);

    const carom_motion motion = {pose, .velocity.z = -1, .angular_velocity.x = 0.5};
    /* Sliding on is slow to follow, so one type stands for all. */
    const carom_impact_options options = {sizeof options, .skip_resting = t->size == CAROM_MESH};
    carom_impact impact = {.time = UNTOUCHED};
    PERSIST(carom_time_of_impact(a, NULL, b, &motion, &options, &impact), impact.time == UNTOUCHED);
    NOTE(t, impact);
    if (carom_shape_type_of(a) != CAROM_SPHERE_TREE) return;
    carom_estimate estimate;
    PERSIST(carom_estimate_gap(a, NULL, b, &pose, INFINITY, NULL, &estimate), true);
    note_estimate(t, estimate);
}

void ask_pair(trial *t)
{
    carom_shape *a = example_shape(t->size), *b = example_shape(t->variant);
    const double meeting = carom_shape_bounds(a).upper.z - carom_shape_bounds(b).lower.z;
    ask_posed_pair(t, a, b, pose_at(vec3_of(0.02, 0.01, meeting + 0.02)));
    ask_posed_pair(t, a, b, (carom_pose){{0.1, 0.02, 0.05}, {1, 0.1, 0.2, 0}});
    carom_shape_release(a);
    carom_shape_release(b);
}

/* The first is at the origin, so that each batch has an overlap. */
static carom_motion *random_motions(generator *random, size_t count, double reach)
{
    carom_motion *motions = SCRATCH(carom_motion, count);
    for (size_t i = 0; i < count; i++) {
        motions[i].pose = random_pose(random, i > 0 ? reach : 0);
        motions[i].velocity = random_point(random, 0.3);
    }
    return motions;
}

static carom_view rows_in(const carom_motion *motions)
{
    return (carom_view){motions, sizeof *motions, CAROM_F64};
}

static carom_separation_columns distance_column(size_t count)
{
    return (carom_separation_columns){sizeof(carom_separation_columns),
                                      .distance = SCRATCH(double, count)};
}

void ask_pair_batches(trial *t)
{
    generator random = seeded(3);
    const size_t count = t->size;
    carom_shape *shape = example_shape(t->variant), *block = example_shape(CAROM_BOX),
                *tree = example_shape(CAROM_SPHERE_TREE);
    const carom_view motions = rows_in(random_motions(&random, count, 1.5));
    const carom_posed_shapes a = {.shape = block}, b = {.shape = shape, .poses = motions};
    bool *collides = SCRATCH(bool, count);
    const carom_separation_columns columns = distance_column(count);
    carom_contact_list contacts = {0};
    carom_impact *impacts = SCRATCH(carom_impact, count);
    carom_estimate *estimates = SCRATCH(carom_estimate, count);
    PERSIST(carom_collide_batch(t->context, &a, &b, count, -0.05, collides),
            all_of(collides, count));
    PERSIST(carom_distance_batch(t->context, &a, &b, count, INFINITY, &columns), true);
    PERSIST_LIST(carom_contacts_batch(t->context, &a, &b, count, 0.1, &contacts), contacts);
    PERSIST(carom_time_of_impact_batch(t->context, &(carom_moving_shapes){.shape = block},
                                       &(carom_moving_shapes){.shape = shape, .motions = motions},
                                       count, NULL, impacts),
            true);
    PERSIST(carom_estimate_gap_batch(t->context, &(carom_posed_shapes){.shape = tree}, &b, count, 0,
                                     NULL, estimates),
            true);
    NOTE_ARRAY(t, collides, count);
    NOTE_ARRAY(t, columns.distance, count);
    NOTE_LIST(t, contacts);
    NOTE_ARRAY(t, impacts, count);
    for (size_t i = 0; i < count; i++) note_estimate(t, estimates[i]);
    carom_free(contacts.items);
    carom_shape_release(shape);
    carom_shape_release(block);
    carom_shape_release(tree);
}

/* Asks `scene`, or if that is NULL, `shape`. */
static void probe(trial *t, const carom_scene *scene, const carom_shape *shape, size_t count)
{
    generator random = seeded(4);
    const carom_motion *motions = random_motions(&random, count, 1);
    const carom_rays rays = {.origins = rows_in(motions),
                             .directions = {&motions->velocity, sizeof *motions, CAROM_F64}};
    const carom_posed_shapes posed = {.shape = shape};
    const carom_nearest_columns nearest = {sizeof nearest, .distance = SCRATCH(double, count)};
    const carom_ray_hit_columns hits = {sizeof hits, .distance = SCRATCH(double, count)};
    PERSIST(scene ? carom_scene_raycast_batch(t->context, scene, 0, &rays, count, &hits)
                  : carom_raycast_batch(t->context, &posed, &rays, count, &hits),
            true);
    PERSIST(scene ? carom_scene_signed_distance_batch(t->context, scene, 0, rays.origins, count,
                                                      &nearest)
                  : carom_signed_distance_batch(t->context, &posed, rays.origins, count, &nearest),
            true);
    NOTE_ARRAY(t, nearest.distance, count);
    NOTE_ARRAY(t, hits.distance, count);
}

void ask_probe_batches(trial *t)
{
    carom_shape *shape = example_shape(t->variant);
    probe(t, NULL, shape, t->size);
    carom_shape_release(shape);
}

void pair_boxes(trial *t)
{
    generator random = seeded(5);
    carom_aabb *boxes = SCRATCH(carom_aabb, t->size);
    for (uint32_t i = 0; i < t->size; i++) {
        boxes[i].lower =
            scaled(random_point(&random, cbrt(t->size)), t->variant && i % 2 ? 1e6 : 1);
        boxes[i].upper = add(boxes[i].lower, vec3_splat(i % 500 ? 1 : 9));
    }
    const carom_view lower = {&boxes->lower, sizeof *boxes, CAROM_F64},
                     upper = {&boxes->upper, sizeof *boxes, CAROM_F64};
    carom_index_pairs pairs = {0};
    PERSIST_LIST(carom_overlapping_boxes(t->context, lower, upper, t->size, &pairs), pairs);
    NOTE_LIST(t, pairs);
    carom_free(pairs.items);
}

/* Handles differ from one scene to the next, so bodies are known by their user values. */
static void note_bodies(trial *t, carom_body_pair pair)
{
    NOTE(t, pair.user_a);
    NOTE(t, pair.user_b);
}

static void match_bodies(trial *t, const carom_scene *scene, const carom_against *against)
{
    bool collides = false;
    carom_body_pairs pairs = {0};
    carom_body_separations gaps = {0};
    carom_body_separation closest;
    PERSIST(carom_scene_collide(t->context, scene, against, -0.05, &collides), collides);
    PERSIST_LIST(carom_scene_collisions(t->context, scene, against, 0, &pairs), pairs);
    PERSIST_LIST(carom_scene_distances(t->context, scene, against, 0.1, &gaps), gaps);
    PERSIST(carom_scene_closest(t->context, scene, against, INFINITY, &closest), true);
    NOTE(t, collides);
    for (size_t i = 0; i < pairs.count; i++) note_bodies(t, pairs.items[i]);
    for (size_t i = 0; i < gaps.count; i++) NOTE(t, gaps.items[i].separation);
    note_bodies(t, closest.bodies);
    carom_free(pairs.items);
    carom_free(gaps.items);
}

/* Each arrangement takes the poses of the one before, shifted by a body. */
static void arrange(trial *t, const carom_scene *scene, const carom_body *bodies, size_t movers,
                    const carom_motion *motions)
{
    const size_t count = t->size - movers < 40 ? t->size - movers : 40;
    const carom_arrangements given = {bodies, movers, rows_in(motions), sizeof *motions};
    const carom_body_pair chosen = {.a = bodies[0], .b = bodies[1]};
    const carom_separation_columns closest = distance_column(count),
                                   measured = distance_column(count);
    bool *collides = SCRATCH(bool, count);
    PERSIST(carom_scene_collide_batch(t->context, scene, &given, count, 0, collides),
            all_of(collides, count));
    PERSIST(carom_scene_closest_batch(t->context, scene, &given, count, 1, NULL, &closest), true);
    PERSIST(carom_scene_measure_batch(t->context, scene, &given, count, &chosen, 1, 9, &measured),
            true);
    NOTE_ARRAY(t, collides, count);
    NOTE_ARRAY(t, closest.distance, count);
    NOTE_ARRAY(t, measured.distance, count);
}

void question_scene(trial *t, const carom_scene *scene, const carom_body *bodies)
{
    generator random = seeded(7);
    const carom_motion *motions = random_motions(&random, t->size, cbrt(t->size));
    carom_shape *shape = example_shape(t->variant);
    carom_scene *copy = NULL;
    carom_nearest nearest = {.distance = UNTOUCHED};
    carom_ray_hit hit = {.distance = UNTOUCHED};
    carom_body_impact first[2];
    PERSIST_NEW(carom_scene_copy(scene, &copy), copy);
    PERSIST(carom_scene_signed_distance(scene, 0, vec3_splat(1), &nearest),
            nearest.distance == UNTOUCHED);
    PERSIST(carom_scene_raycast(copy, 0, vec3_splat(1), vec3_splat(-1), 9, &hit),
            hit.distance == UNTOUCHED);
    NOTE(t, nearest.distance);
    NOTE(t, hit.distance);
    probe(t, scene, NULL, t->size);
    match_bodies(t, scene, NULL);
    match_bodies(t, scene, &(carom_against){sizeof(carom_against), .shape = shape});
    PERSIST(carom_scene_move_batch(copy, bodies, rows_in(motions), t->size), true);
    match_bodies(t, scene, &(carom_against){sizeof(carom_against), .scene = copy});
    arrange(t, scene, bodies, 2, motions);
    arrange(t, copy, bodies, t->size < 60 ? 3 : 58, motions);
    PERSIST(carom_scene_first_impact(t->context, scene, bodies, motions, t->size, NULL, first),
            true);
    PERSIST(carom_scene_cast(scene, shape, motions, NULL, NULL, first + 1), true);
    for (int i = 0; i < 2; i++) NOTE(t, first[i].impact);
    carom_scene_destroy(copy);
    carom_shape_release(shape);
}

carom_scene *busy_scene(const trial *t, carom_body *bodies)
{
    generator random = seeded(6);
    carom_shape *shapes[2] = {example_shape(t->variant), example_shape(CAROM_SPHERE)};
    carom_scene *scene = NULL;
    PERSIST_NEW(carom_scene_create(&scene), scene);
    for (uint32_t i = 0; i <= t->size; i++) {
        const carom_pose pose = random_pose(&random, i < 2 ? 0.3 : cbrt(t->size));
        const carom_body_options options = {.size = sizeof options, .user = i};
        PERSIST(carom_scene_add(scene, shapes[i % 8 != 0], &pose, &options, &bodies[i]),
                carom_scene_count(scene) == i);
        if (i % 8 == 2) PERSIST(carom_scene_ignore(scene, bodies[i], bodies[1], true), true);
    }
    /* The trees settle, so that the changes below go into the small one. */
    PERSIST(carom_scene_collide(NULL, scene, NULL, 0, &(bool){false}), true);
    PERSIST(carom_scene_remove(scene, bodies[t->size]), carom_scene_count(scene) > t->size);
    PERSIST(carom_scene_move(scene, bodies[1], NULL), true);
    PERSIST(carom_scene_configure(scene, bodies[2], NULL), true);
    for (int i = 0; i < 2; i++) carom_shape_release(shapes[i]);
    return scene;
}

void use_scene(trial *t)
{
    carom_body *bodies = SCRATCH(carom_body, t->size + 1);
    carom_scene *scene = busy_scene(t, bodies);
    question_scene(t, scene, bodies);
    /* This time only one body's pairs are looked for. */
    const carom_pose pose = pose_at(vec3_splat(0.5));
    PERSIST(carom_scene_move(scene, bodies[3], &pose), true);
    match_bodies(t, scene, NULL);
    carom_scene_destroy(scene);
}
