/* Deforming surfaces, and the collision step. */
#include "exercises/exercises.h"

enum { STRAYS = 3 };

/* Vertex `at` ends a square of the grid that it is in. */
static void add_square(uint32_t at, uint32_t side, uint32_t *corners)
{
    memcpy(corners, (uint32_t[]){at - side - 1, at - side, at, at - side - 1, at, at - 1},
           6 * sizeof *corners);
}

layers two_layers(uint32_t side, double height)
{
    generator random = seeded(8);
    const uint32_t sheet = side * side, count = 2 * sheet + STRAYS;
    layers made = {SCRATCH(vec3, count), SCRATCH(vec3, count), count, 1.0 / side, {0}};
    uint32_t *triangles = SCRATCH(uint32_t, 12 * sheet), *strays = SCRATCH(uint32_t, STRAYS);
    size_t squares = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t layer = i / sheet, row = i % sheet / side, column = i % side;
        const vec3 node = vec3_of(column + 0.3 * layer, row + 0.2 * layer, 0.2 * layer);
        made.before[i] = along(vec3_of(-0.5, -0.5, height), node, made.edge);
        const vec3 fall = add(vec3_of(0, 0, -0.25 * layer), random_point(&random, 0.1));
        made.after[i] = along(made.before[i], fall, made.edge);
        if (layer == 2) strays[i % sheet] = i;
        if (layer < 2 && row > 0 && column > 0) add_square(i, side, triangles + 6 * squares++);
    }
    made.elements = (carom_elements){sizeof made.elements,
                                     .triangles = carom_view_u32(triangles, 3),
                                     .segments = carom_view_u32(strays, 2),
                                     .particles = carom_view_u32(strays + 2, 1),
                                     .triangle_count = 2 * squares,
                                     .segment_count = 1,
                                     .particle_count = 1};
    return made;
}

carom_surface *moving_surface(const trial *t, const layers *given, const vec3 *before,
                              const vec3 *after)
{
    carom_surface *surface = NULL;
    PERSIST_NEW(carom_surface_create(&given->elements, &surface), surface);
    PERSIST(carom_surface_move(t->context, surface, carom_view_f64(&before->x, 3),
                               carom_view_f64(&after->x, 3), given->count),
            carom_surface_safe_step(NULL, surface, NULL, &(double){0}) == CAROM_INVALID_INPUT);
    return surface;
}

void question_surface(trial *t, const carom_surface *surface, carom_surface_options options)
{
    carom_feature_pair first;
    carom_feature_pairs lists[2] = {{0}, {0}};
    carom_crossings crossings = {0};
    double fraction = 0;
    options.size = sizeof options;
    PERSIST(carom_surface_first_impact(t->context, surface, &options, &first), true);
    PERSIST(carom_surface_safe_step(t->context, surface, &options, &fraction), true);
    PERSIST_LIST(carom_surface_impacts(t->context, surface, &options, lists), lists[0]);
    PERSIST_LIST(carom_surface_near(t->context, surface, &options, lists + 1), lists[1]);
    PERSIST_LIST(carom_surface_crossings(t->context, surface, options.other, &crossings),
                 crossings);
    NOTE(t, first);
    NOTE(t, fraction);
    NOTE_LIST(t, crossings);
    carom_free(crossings.items);
    for (int i = 0; i < 2; i++) {
        NOTE_LIST(t, lists[i]);
        carom_free(lists[i].items);
    }
}

void use_surface(trial *t)
{
    const layers given = two_layers(t->size, 0.1);
    carom_surface *surface = moving_surface(t, &given, given.before, given.after),
                  *other = moving_surface(t, &given, given.after, given.before);
    carom_shape *shape = example_shape(t->variant);
    uint64_t *groups = SCRATCH(uint64_t, given.count);
    for (uint32_t i = 0; i < given.count; i++) groups[i] = 1 + i % 2;
    question_surface(t, surface,
                     (carom_surface_options){.skip_resting = 1, .thickness = 0.21 * given.edge});
    question_surface(t, surface, (carom_surface_options){.other = other});
    question_surface(t, surface, (carom_surface_options){.skip_resting = 1, .shape = shape});
    PERSIST(carom_surface_set_groups(other, groups, groups, given.count), true);
    question_surface(t, other, (carom_surface_options){0});
    carom_surface_destroy(surface);
    carom_surface_destroy(other);
    carom_shape_release(shape);
}

void sweep_features(trial *t)
{
    generator random = seeded(9);
    vec3 *points = SCRATCH(vec3, 8 * t->size);
    double *times = SCRATCH(double, t->size);
    for (uint32_t i = 0; i < 8 * t->size; i++) points[i] = random_point(&random, 1);
    PERSIST(carom_feature_impact_batch(t->context, t->variant, carom_view_f64(&points->x, 24),
                                       t->size, 0, times, NULL),
            true);
    NOTE_ARRAY(t, times, t->size);
}

void correct_step(trial *t)
{
    const layers given = two_layers(t->size, 0.41);
    carom_shape *block = example_shape(CAROM_BOX);
    const carom_obstacle obstacle = {block, {pose_at(vec3_splat(0)), .velocity.z = 0.05}};
    const carom_view before = carom_view_f64(&given.before->x, 3), unit = {&(double){1}, 0, 0};
    const carom_collision_options options = {sizeof options, t->variant, 0.01 * given.edge, 0.3,
                                             &obstacle,      1,          .rest = before};
    carom_surface *surface = NULL;
    vec3 *corrected = SCRATCH(vec3, given.count);
    carom_collision_report report;
    assert_ok(carom_surface_create(&given.elements, &surface));
    PERSIST(carom_collision_step(t->context, surface, before, carom_view_f64(&given.after->x, 3),
                                 unit, given.count, &options, corrected, &report),
            true);
    NOTE_ARRAY(t, corrected, given.count);
    NOTE(t, report);
    carom_surface_destroy(surface);
    carom_shape_release(block);
}
