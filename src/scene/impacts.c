/* The first impact among moving bodies, and of a shape that is cast through a scene. */
#include "base/parallel.h"
#include "base/sort.h"
#include "bounds/broad_phase/box_pairs.h"
#include "query/time_of_impact/impact.h"
#include "scene/body_pair.h"

enum { PAIRS_PER_TASK = 32 };

/* Bodies may be reported as meeting this part of their size early, so boxes must allow for it. */
static const double EARLY = 1e-6;

static carom_body_impact no_body_impact(void)
{
    return (carom_body_impact){.impact = no_impact()};
}

static moving_shape staying(const scene_body *body)
{
    return (moving_shape){.shape = body->shape, .at = body->at};
}

/* Replaces `*first` if the pair meets earlier. */
static carom_status keep_earlier(body_match pair, const moving_shape *a, const moving_shape *b,
                                 impact_goal goal, carom_body_impact *first)
{
    const double padding_a = pair.a->options.padding, padding_b = pair.b->options.padding;
    goal.clearance += padding_a + padding_b + a->shape->blur + b->shape->blur;
    goal.horizon = scalar_min(first->impact.time, 1);
    carom_impact found;
    TRY(crm_shape_impact(a, b, goal, &found));
    if (!(found.time < first->impact.time)) return CAROM_OK;
    found.distance -= padding_a + padding_b;
    found.point_a = along(found.point_a, found.normal, padding_a);
    found.point_b = along(found.point_b, found.normal, -padding_b);
    *first = (carom_body_impact){names_of(pair), found};
    return CAROM_OK;
}

static aabb box_of_motion(scene_body body, const moving_shape *moving, double reach)
{
    body.at = moving->at;
    return aabb_grown(crm_swept_box(moving, body_box(&body)), reach + EARLY * body.shape->radius);
}

typedef struct scene_step {
    const carom_scene *scene;
    impact_goal goal;
    moving_shape *movers; /* For each slot; `shape` is NULL until it is known. */
    uint32_t *slots;      /* Those in use, in the order of their bodies. */
    aabb *boxes;          /* In step with those. */
    carom_index_pairs pairs;
    LIST(carom_body_impact) firsts; /* Of each task. */
} scene_step;

static carom_status read_movers(scene_step *step, const carom_body *bodies,
                                const carom_motion *motions, size_t count)
{
    TRY(ALLOCATE_ZEROED(step->movers, step->scene->bodies.count));
    for (size_t i = 0; i < count; i++) {
        scene_body *body = NULL;
        carom_status status = crm_find_body(step->scene, bodies[i], &body);
        moving_shape *moving = status == CAROM_OK ? &step->movers[slot_of(bodies[i])] : NULL;
        if (moving && moving->shape) status = FAIL(CAROM_INVALID_INPUT, "the body is listed twice");
        if (status == CAROM_OK) status = crm_read_motion(&motions[i], "motion", moving);
        if (status != CAROM_OK) return FAIL(status, "row %zu: %s", i, carom_last_error());
        moving->shape = body->shape;
    }
    return CAROM_OK;
}

static carom_status list_bodies(scene_step *step)
{
    const carom_scene *scene = step->scene;
    TRY(ALLOCATE(step->slots, scene->body_count));
    TRY(ALLOCATE(step->boxes, scene->body_count));
    keyed *order = NULL;
    TRY(ALLOCATE(order, scene->body_count));
    size_t count = 0;
    for (size_t slot = 0; slot < scene->bodies.count; slot++)
        if (scene->bodies.items[slot].shape)
            order[count++] = (keyed){scene->bodies.items[slot].serial, slot};
    const carom_status status = crm_sort_keyed(order, count);
    for (size_t i = 0; i < count; i++) {
        const scene_body *body = &scene->bodies.items[order[i].value];
        moving_shape *moving = &step->movers[order[i].value];
        if (!moving->shape) *moving = staying(body);
        step->slots[i] = (uint32_t)order[i].value;
        step->boxes[i] = box_of_motion(*body, moving, step->goal.clearance / 2);
    }
    carom_free(order);
    return status;
}

/* A body that is given another pose has moved, even if it then stays there. */
static bool stands_still(const scene_body *body, const moving_shape *moving)
{
    const transform *from = &body->at.frame, *to = &moving->at.frame;
    bool still =
        squared(moving->velocity) + squared(moving->spin) + squared(moving->acceleration) == 0;
    for (int k = 0; k < 3; k++) still &= vec3_equal(from->axes[k], to->axes[k]);
    return still && vec3_equal(from->origin, to->origin);
}

static carom_status sweep_pairs(void *data, size_t begin, size_t end)
{
    const scene_step *step = data;
    carom_body_impact *first = &step->firsts.items[begin / PAIRS_PER_TASK];
    *first = no_body_impact();
    for (size_t i = begin; i < end && first->impact.time > 0; i++) {
        const uint32_t a = step->slots[step->pairs.items[i].a],
                       b = step->slots[step->pairs.items[i].b];
        const body_match pair = {&step->scene->bodies.items[a], &step->scene->bodies.items[b]};
        if (crm_bodies_match(pair) &&
            !(stands_still(pair.a, &step->movers[a]) && stands_still(pair.b, &step->movers[b])))
            TRY(keep_earlier(pair, &step->movers[a], &step->movers[b], step->goal, first));
    }
    return CAROM_OK;
}

static carom_status find_first(carom_context *context, scene_step *step, carom_body_impact *first)
{
    TRY(list_bodies(step));
    const box_source boxes = crm_boxes_in(step->boxes, (uint32_t)step->scene->body_count);
    TRY(crm_box_pairs(context, &boxes, &step->pairs));
    TRY(crm_sort_pairs(&step->pairs));
    const size_t tasks = (step->pairs.count + PAIRS_PER_TASK - 1) / PAIRS_PER_TASK;
    TRY(LIST_RESERVE(&step->firsts, tasks));
    TRY(crm_parallel_for(context, step->pairs.count, PAIRS_PER_TASK, sweep_pairs, step));
    *first = no_body_impact();
    for (size_t i = 0; i < tasks; i++)
        if (step->firsts.items[i].impact.time < first->impact.time) *first = step->firsts.items[i];
    return CAROM_OK;
}

carom_status carom_scene_first_impact(carom_context *context, const carom_scene *scene,
                                      const carom_body *bodies, const carom_motion *motions,
                                      size_t count, const carom_impact_options *options,
                                      carom_body_impact *first)
{
    REQUIRE(scene);
    REQUIRE(first);
    if (count > 0) {
        REQUIRE(bodies);
        REQUIRE(motions);
    }
    scene_step step = {.scene = scene};
    TRY(crm_read_impact_options(options, &step.goal));
    carom_status status = read_movers(&step, bodies, motions, count);
    if (status == CAROM_OK) status = find_first(context, &step, first);
    carom_free(step.movers);
    carom_free(step.slots);
    carom_free(step.boxes);
    carom_free(step.pairs.items);
    carom_free(step.firsts.items);
    return status;
}

typedef struct cast {
    const carom_scene *scene;
    int tree;
    scene_body outsider;
    moving_shape moving;
    impact_goal goal;
    carom_body_impact first;
} cast;

/* The reach is a time if the search follows the shape's straight path, and otherwise stays 0. */
static carom_status meet_body(void *data, uint32_t item, double *reach)
{
    cast *c = data;
    const body_match pair = {body_in_tree(c->scene, c->tree, item), &c->outsider};
    if (!pair.a || !groups_meet(pair)) return CAROM_OK;
    const moving_shape body = staying(pair.a);
    TRY(keep_earlier(pair, &body, &c->moving, c->goal, &c->first));
    *reach = scalar_min(*reach, c->first.impact.time);
    return CAROM_OK;
}

carom_status carom_scene_cast(const carom_scene *scene, const carom_shape *shape,
                              const carom_motion *motion, const carom_body_options *filter,
                              const carom_impact_options *options, carom_body_impact *first)
{
    REQUIRE(scene);
    REQUIRE(first);
    cast c = {.scene = scene, .moving.shape = shape, .first = no_body_impact()};
    TRY(crm_read_motion(motion, "motion", &c.moving));
    TRY(crm_describe_body(shape, motion ? &motion->pose : NULL, filter, &c.outsider));
    TRY(crm_read_impact_options(options, &c.goal));
    TRY(crm_scene_refresh(scene));
    /* What the shape covers when seen from a point that runs along its chord. */
    moving_shape rest = c.moving;
    rest.velocity = scaled(c.moving.acceleration, -0.5);
    const vec3 chord = sub(c.moving.velocity, rest.velocity);
    const aabb around =
        box_of_motion(c.outsider, &rest, c.goal.clearance + AMPLE_ERROR * norm(chord));
    const double thickness = largest(aabb_sides(around)) / 2;
    for (c.tree = 0; c.tree < TREES; c.tree++) {
        const aabb_tree *tree = &scene->trees[c.tree].tree;
        double reach = scalar_min(c.first.impact.time, 1);
        if (norm(chord) > thickness)
            TRY(crm_aabb_tree_along(tree, aabb_centre(around), chord, thickness, &reach, meet_body,
                                    &c));
        else
            TRY(crm_aabb_tree_near(tree, box_of_motion(c.outsider, &c.moving, c.goal.clearance),
                                   &(double){0}, meet_body, &c));
    }
    *first = c.first;
    return CAROM_OK;
}
