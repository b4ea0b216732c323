/* Finding the contacts and the impacts of a step, as constraints. */
#include "base/clock.h"
#include "carom/convex.h"
#include "deform/pairs.h"
#include "query/time_of_impact/impact.h"
#include "shape/nearest.h"
#include "sim/collision_step/collision.h"

#include <assert.h>
#include <stdio.h>

/* A nearest point is at a vertex if no more than this of its weight is on the others. */
static const double AT_VERTEX = 1e-6;

/* A part of a pair's thickness: the gap at which it is in danger, unless some pair starts nearer.
 */
static const double DANGER = 0.01;

/* A contact beside held vertices opens only by levering the free ones, which then move as far as
 * the gap over their share of the weights. Below the first share, the place counts as held. Below
 * the second it is only kept from closing, since winning a gap back in one step would fling them.
 */
static const double LEAST_FREE_SHARE = 1.0 / 16, LEVERED_SHARE = 0.5;

/* A part of a dynamic obstacle's radius: the edge from which a triangle gives it a whole manifold.
 */
static const double COARSE = 0.25;

void crm_collision_free(collision_problem *problem)
{
    carom_free(problem->obstacles.items);
    carom_free(problem->constraints.items);
    carom_free(problem->found.items);
    carom_free(problem->manifold.items);
}

element_name crm_name_element(uint32_t triangle, uint32_t vertex)
{
    element_name made;
    if (triangle != CAROM_NO_INDEX)
        snprintf(made.text, sizeof made.text, "triangle %u", (unsigned)triangle);
    else
        snprintf(made.text, sizeof made.text, "the element at vertex %u", (unsigned)vertex);
    return made;
}

obstacle crm_obstacle_after(const obstacle *solid, double share)
{
    obstacle later = *solid;
    later.position = along(solid->position, solid->shift, share);
    later.rotation = quat_after(quat_turning(scaled(solid->turn, share)), solid->rotation);
    later.shift = scaled(solid->shift, 1 - share);
    later.turn = scaled(solid->turn, 1 - share);
    return later;
}

static carom_motion motion_of_obstacle(const obstacle *solid)
{
    return (carom_motion){
        {sub(solid->position, turned_by(solid->rotation, solid->centre)), solid->rotation},
        solid->shift,
        solid->turn,
        .pivot = solid->centre};
}

static pair_material material_of(const collision_problem *problem, const carom_feature_pair *pair,
                                 uint32_t solid)
{
    pair_material made =
        problem->material_of(problem->data, pair->vertices[0], pair->vertices[3], solid);
    if (solid != CAROM_NO_INDEX) made.thickness += problem->obstacles.items[solid].padding;
    if (!made.same_body || !problem->rest) return made;
    vec3 at_rest = vec3_splat(0);
    for (int k = 0; k < 4; k++)
        at_rest = along(at_rest, problem->rest[pair->vertices[k]], pair->weights[k]);
    made.thickness = scalar_min(made.thickness, norm(at_rest) / 2);
    return made;
}

static constraint constraint_of(const collision_problem *problem, const carom_feature_pair *pair,
                                uint32_t solid, pair_material material)
{
    constraint made = {.normal = pair->normal,
                       .goal = material.thickness,
                       .friction = material.friction,
                       .obstacle = solid,
                       .thickness = material.thickness,
                       .time = pair->time};
    for (int k = 0; k < 4; k++) {
        made.vertices[k] = pair->vertices[k];
        made.weights[k] = pair->weights[k];
        made.origin = along(made.origin, problem->start[pair->vertices[k]], pair->weights[k]);
    }
    if (solid != CAROM_NO_INDEX) {
        const obstacle *own = &problem->obstacles.items[solid];
        made.arm = sub(along(pair->point, pair->normal, pair->distance / 2),
                       along(own->position, own->shift, pair->time));
    }
    made.gap = pair->distance - pair->time * dot(moved_apart(problem, &made), made.normal);
    return made;
}

void crm_weigh_constraints(collision_problem *problem, size_t begin)
{
    for (size_t i = begin; i < problem->constraints.count; i++) {
        constraint *own = &problem->constraints.items[i];
        double mobility = 0, free_share = 0;
        for (int k = 0; k < 4; k++) {
            const double inverse_mass = problem->inverse_masses[own->vertices[k]];
            mobility += own->weights[k] * own->weights[k] * inverse_mass;
            free_share += inverse_mass > 0 ? fabs(own->weights[k]) : 0;
        }
        if (own->obstacle != CAROM_NO_INDEX) {
            const obstacle *solid = &problem->obstacles.items[own->obstacle];
            mobility += mobility_at(solid, own->arm);
            free_share += solid->inverse_mass > 0;
        }
        own->mass = free_share >= LEAST_FREE_SHARE ? 1 / mobility : 0;
        if (free_share < LEVERED_SHARE) own->goal = scalar_min(own->goal, scalar_max(own->gap, 0));
        assert(own->mass >= 0);
    }
}

static carom_status move_surface(collision_problem *problem, const vec3 *start, const vec3 *end)
{
    const double begun = clock_seconds();
    const carom_status status =
        carom_surface_move(problem->context, problem->surface, carom_view_f64(&start->x, 3),
                           carom_view_f64(end ? &end->x : NULL, 3), problem->count);
    problem->passes++;
    problem->search_seconds += clock_seconds() - begun;
    return status;
}

static carom_status find_pairs(collision_problem *problem, const obstacle *solid, double thickness,
                               double horizon, bool skip_resting)
{
    const carom_motion motion = solid ? motion_of_obstacle(solid) : (carom_motion){0};
    const carom_surface_options options = {sizeof options, skip_resting, thickness,
                                           .shape = solid ? solid->shape : NULL,
                                           .motion = solid ? &motion : NULL};
    if (!solid)
        return (horizon > 0 ? carom_surface_impacts : carom_surface_near)(
            problem->context, problem->surface, &options, &problem->found);
    surface_query query;
    problem->found.count = 0;
    TRY(crm_surface_query(problem->context, problem->surface, &options, &query));
    return crm_finish_features(
        crm_meet_shape(&query, (shape_search){thickness, horizon, false}, &problem->found),
        &problem->found);
}

/* Fills `found`, in an order that does not depend on the trees. */
static carom_status search(collision_problem *problem, const obstacle *solid, double thickness,
                           double horizon, bool skip_resting)
{
    const double begun = clock_seconds();
    const carom_status status = find_pairs(problem, solid, thickness, horizon, skip_resting);
    problem->search_seconds += clock_seconds() - begun;
    return status;
}

carom_status crm_search_obstacle(collision_problem *problem, const obstacle *solid, double horizon,
                                 bool skip_resting)
{
    return search(problem, solid, 0, horizon, skip_resting);
}

static nearest_point nearest_on(const obstacle *solid, vec3 point)
{
    const vec3 seen = add(turned_by(quat_inverse(solid->rotation), sub(point, solid->position)),
                          sub(solid->centre, solid->shape->centre));
    return crm_shape_nearest(solid->shape, seen);
}

double crm_room_past_edge(const collision_problem *problem, const constraint *own)
{
    const double last = own->gap + dot(moved_apart(problem, own), own->normal);
    if (own->obstacle == CAROM_NO_INDEX) return 0;
    const obstacle solid = crm_obstacle_after(&problem->obstacles.items[own->obstacle], 1);
    vec3 point = vec3_splat(0);
    for (int k = 0; k < 4; k++)
        point = along(point, problem->end[own->vertices[k]], -own->weights[k]);
    const double distance = nearest_on(&solid, point).distance;
    return distance > 0 ? scalar_clamp(distance - last, 0, own->thickness / 2) : 0;
}

static carom_status keep_if_near(collision_problem *problem, const carom_feature_pair *pair,
                                 uint32_t solid, double reach)
{
    const pair_material material = material_of(problem, pair, solid);
    if (material.ignored) return CAROM_OK;
    double *least = &problem->least_gaps[solid != CAROM_NO_INDEX];
    if (pair->time == 0) *least = scalar_min(*least, pair->distance);
    const constraint made = constraint_of(problem, pair, solid, material);
    const double last = made.gap + dot(moved_apart(problem, &made), made.normal);
    return scalar_min(made.gap, last) <= reach * material.thickness
               ? LIST_PUSH(&problem->constraints, made)
               : CAROM_OK;
}

/* An element that lies flat on a shape has one nearest point, but each of its vertices needs a
 * constraint.
 */
static carom_feature_pair vertex_against(const collision_problem *problem, const obstacle *solid,
                                         uint32_t vertex, double time)
{
    const obstacle then = time > 0 ? crm_obstacle_after(solid, time) : *solid;
    const vec3 point =
        along(problem->start[vertex], sub(problem->end[vertex], problem->start[vertex]), time);
    const nearest_point nearest = nearest_on(&then, point);
    return (carom_feature_pair){.time = time,
                                .distance = nearest.distance,
                                .normal = negated(turned_by(then.rotation, nearest.gradient)),
                                .point = point,
                                .weights = {-1},
                                .vertices = {vertex, vertex, vertex, vertex}};
}

static bool is_at_vertex(const carom_feature_pair *pair)
{
    return largest(vec3_of(-pair->weights[0], -pair->weights[1], -pair->weights[2])) >=
           1 - AT_VERTEX;
}

static carom_status keep_contacts(collision_problem *problem, carom_feature_pair pair,
                                  uint32_t solid, double reach, const vec3 corners[3])
{
    for (size_t i = 0; i < problem->manifold.count; i++) {
        const carom_contact *own = &problem->manifold.items[i];
        const feature_gap foot = crm_feature_gap(
            VERTEX_FACE, (vec3[]){own->point_a, corners[0], corners[1], corners[2]});
        for (int k = 0; k < 3; k++) pair.weights[k] = -foot.weights[k + 1];
        pair.point = own->point_a;
        pair.normal = own->normal;
        pair.distance = own->distance;
        if (!is_at_vertex(&pair)) TRY(keep_if_near(problem, &pair, solid, reach));
    }
    return CAROM_OK;
}

/* A body would rock on the one nearest point of a triangle that is about as large as itself. */
static carom_status constrain_element(collision_problem *problem, const carom_feature_pair *pair,
                                      uint32_t solid, double reach)
{
    const obstacle *own = &problem->obstacles.items[solid];
    vec3 corners[3];
    for (int k = 0; k < 3; k++) {
        const vec3 start = problem->start[pair->vertices[k]];
        corners[k] = along(start, sub(problem->end[pair->vertices[k]], start), pair->time);
    }
    const double edge =
        scalar_max(norm(sub(corners[1], corners[0])), norm(sub(corners[2], corners[0])));
    if (own->inverse_mass == 0 || pair->count_a < 3 || own->shape->type == CAROM_SPHERE ||
        edge < COARSE * own->shape->radius || pair->distance <= 0)
        return is_at_vertex(pair) ? CAROM_OK : keep_if_near(problem, pair, solid, reach);
    const obstacle then = crm_obstacle_after(own, pair->time);
    const carom_pose pose = motion_of_obstacle(&then).pose;
    carom_shape *triangle = NULL;
    TRY(carom_convex_create(carom_view_f64(&corners->x, 3), 3, &triangle));
    const carom_status status =
        carom_contacts(triangle, NULL, own->shape, &pose,
                       2 * reach * (problem->thickness + own->padding), &problem->manifold);
    carom_shape_release(triangle);
    TRY(status);
    return keep_contacts(problem, *pair, solid, reach, corners);
}

/* `times` holds for each vertex when an element of it first comes near, and is left infinite. */
static carom_status constrain_to_obstacle(collision_problem *problem, uint32_t solid, double reach,
                                          double *times)
{
    const carom_feature_pairs *found = &problem->found;
    for (size_t i = 0; i < found->count; i++) {
        const carom_feature_pair *pair = &found->items[i];
        for (int k = 0; k < 3; k++)
            times[pair->vertices[k]] = scalar_min(times[pair->vertices[k]], pair->time);
        TRY(constrain_element(problem, pair, solid, reach));
    }
    for (size_t i = 0; i < 3 * found->count; i++) {
        const uint32_t vertex = found->items[i / 3].vertices[i % 3];
        if (times[vertex] == INFINITY) continue;
        const carom_feature_pair pair =
            vertex_against(problem, &problem->obstacles.items[solid], vertex, times[vertex]);
        times[vertex] = INFINITY;
        TRY(keep_if_near(problem, &pair, solid, reach));
    }
    return CAROM_OK;
}

static carom_status constrain_to_obstacles(collision_problem *problem, double reach, double horizon,
                                           double *times)
{
    for (size_t i = 0; i < problem->count; i++) times[i] = INFINITY;
    for (uint32_t i = 0; i < problem->obstacles.count; i++) {
        const obstacle *solid = &problem->obstacles.items[i];
        TRY(search(problem, solid, reach * (problem->thickness + solid->padding), horizon, false));
        TRY(constrain_to_obstacle(problem, i, reach, times));
    }
    return CAROM_OK;
}

carom_status crm_find_constraints(collision_problem *problem, double reach, double horizon)
{
    const size_t begin = problem->constraints.count;
    problem->least_gaps[0] = problem->least_gaps[1] = problem->thickness;
    TRY(move_surface(problem, problem->start, problem->end));
    TRY(search(problem, NULL, reach * problem->thickness, horizon, false));
    for (size_t i = 0; i < problem->found.count; i++)
        TRY(keep_if_near(problem, &problem->found.items[i], CAROM_NO_INDEX, reach));
    double *times = NULL;
    TRY(ALLOCATE(times, problem->count));
    /* Against a shape it costs little to look ahead, and a vertex that gets inside is worse. */
    const carom_status status = constrain_to_obstacles(problem, reach, 1, times);
    carom_free(times);
    crm_weigh_constraints(problem, begin);
    return status;
}

static carom_status constrain_dangers(collision_problem *problem, uint32_t solid, double comfort)
{
    const bool rigid = solid != CAROM_NO_INDEX;
    const double danger =
        scalar_clamp(problem->least_gaps[rigid] / 2, 0, DANGER * problem->thickness);
    TRY(search(problem, rigid ? &problem->obstacles.items[solid] : NULL, danger, 1, rigid));
    for (size_t i = 0; i < problem->found.count; i++) {
        const carom_feature_pair *pair = &problem->found.items[i];
        const pair_material material = material_of(problem, pair, solid);
        if (material.ignored) continue;
        if (pair->time < problem->report.conflict.time) {
            problem->report.conflict = *pair;
            problem->conflict_obstacle = solid;
        }
        constraint made = constraint_of(problem, pair, solid, material);
        made.goal = scalar_max(comfort * material.thickness, 3 * danger);
        TRY(LIST_PUSH(&problem->constraints, made));
    }
    return CAROM_OK;
}

carom_status crm_find_dangers(collision_problem *problem, double comfort)
{
    const size_t begin = problem->constraints.count;
    problem->report.rounds++;
    problem->report.conflict = no_feature_pair();
    TRY(move_surface(problem, problem->start, problem->end));
    TRY(constrain_dangers(problem, CAROM_NO_INDEX, comfort));
    for (uint32_t i = 0; i < problem->obstacles.count; i++)
        TRY(constrain_dangers(problem, i, comfort));
    crm_weigh_constraints(problem, begin);
    return CAROM_OK;
}

static carom_feature_pair pair_of_crossing(const carom_crossing *crossing, const vec3 *positions)
{
    carom_feature_pair made = no_feature_pair();
    made.point = scaled(add(positions[crossing->edge[0]], positions[crossing->edge[1]]), 0.5);
    made.time = made.distance = 0;
    made.count_a = 2;
    made.triangle_a = crossing->edge_triangle;
    made.triangle_b = crossing->element_triangle;
    memcpy(made.vertices,
           (uint32_t[]){crossing->edge[0], crossing->edge[1], crossing->element[0],
                        crossing->element[2]},
           sizeof made.vertices);
    return made;
}

carom_status crm_count_crossings(collision_problem *problem, const vec3 *positions, double share,
                                 size_t *count, carom_feature_pair *first, uint32_t *first_obstacle)
{
    carom_crossings crossings = {0};
    *count = 0;
    *first_obstacle = CAROM_NO_INDEX;
    TRY(move_surface(problem, positions, NULL));
    const carom_status status =
        carom_surface_crossings(problem->context, problem->surface, NULL, &crossings);
    for (size_t i = 0; i < crossings.count; i++) {
        const carom_crossing *own = &crossings.items[i];
        if (problem->material_of(problem->data, own->edge[0], own->element[0], CAROM_NO_INDEX)
                .ignored)
            continue;
        if ((*count)++ == 0) *first = pair_of_crossing(own, positions);
    }
    carom_free(crossings.items);
    TRY(status);
    for (uint32_t solid = 0; solid < problem->obstacles.count; solid++) {
        const obstacle then = crm_obstacle_after(&problem->obstacles.items[solid], share);
        TRY(search(problem, &then, 0, 0, false));
        for (size_t i = 0; i < problem->found.count; i++) {
            const carom_feature_pair *pair = &problem->found.items[i];
            /* An element may lie on a convex shape. In any other, its depth is not known. */
            const bool convex = shape_is_convex(then.shape);
            const bool lies_on =
                convex ? pair->distance > -DANGER * problem->thickness : pair->distance > 0;
            if (lies_on || material_of(problem, pair, solid).ignored || (*count)++ > 0) continue;
            *first = *pair;
            *first_obstacle = solid;
        }
    }
    return CAROM_OK;
}
