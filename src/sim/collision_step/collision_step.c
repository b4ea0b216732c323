/* The collision step for a caller's own solver. */
#include "base/options.h"
#include "base/view.h"
#include "deform/pairs.h"
#include "query/time_of_impact/motion.h"
#include "sim/body.h"
#include "sim/collision_step/collision.h"

enum { SWEEPS = 30 };

/* Under the penalty response, the part of an overlap with the thickness that a step undoes. */
static const double PENALTY_SHARE = 0.5;

typedef struct caller_step {
    collision_problem problem;
    carom_collision_options options;
    vec3 *points; /* The start, the end, and the shape at rest. */
    double *inverse_masses;
    bool *scripted;
} caller_step;

static pair_material one_material(const void *data, uint32_t vertex, uint32_t other, uint32_t solid)
{
    const caller_step *step = data;
    const bool first = step->scripted[vertex],
               second = solid != CAROM_NO_INDEX || step->scripted[other];
    return (pair_material){step->problem.thickness, step->options.friction,
                           .ignored = first && second, .same_body = !first && !second};
}

static carom_status read_points(carom_view rows, size_t count, const char *name, vec3 *points)
{
    TRY(view_check(rows, count, name));
    for (size_t i = 0; i < count; i++) {
        points[i] = view_vector(rows, i);
        if (!vec3_in_range(points[i]))
            return FAIL(CAROM_INVALID_INPUT,
                        "vertex %zu is not finite %s the step, or is beyond %g", i, name,
                        CAROM_MAX_LENGTH);
    }
    return CAROM_OK;
}

/* One vertex speaks for its feature in one_material(), so no feature may be partly scripted. */
static carom_status read_scripted(caller_step *step)
{
    const carom_collision_options *options = &step->options;
    TRY(ALLOCATE_ZEROED(step->scripted, step->problem.count));
    if (options->scripted_count == 0) return CAROM_OK;
    TRY(view_check(options->scripted, options->scripted_count, "scripted vertices"));
    for (size_t i = 0; i < options->scripted_count; i++) {
        uint32_t vertex = 0;
        TRY(view_indices(options->scripted, i, 1, step->problem.count, "scripted vertices",
                         &vertex));
        step->scripted[vertex] = true;
    }
    const feature_set *edges = &step->problem.surface->sets[EDGES];
    for (size_t i = 0; i < edges->features.count; i++) {
        const uint32_t *ends = edges->features.items[i].vertices;
        if (step->scripted[ends[0]] != step->scripted[ends[1]])
            return FAIL(CAROM_INVALID_INPUT,
                        "an edge joins the vertices %u and %u, but only one is scripted; to move "
                        "part of a surface, give it infinite masses",
                        ends[0], ends[1]);
    }
    return CAROM_OK;
}

static carom_status read_masses(carom_view masses, size_t count, const bool *scripted,
                                double *inverse_masses)
{
    TRY(view_check(masses, count, "masses"));
    for (size_t i = 0; i < count; i++) {
        double mass = INFINITY;
        if (!scripted[i]) view_read(masses, i, 1, &mass);
        if (!(mass >= LEAST_MASS))
            return FAIL(CAROM_INVALID_INPUT, "vertex %zu has the mass %g, but needs more than 0", i,
                        mass);
        inverse_masses[i] = 1 / mass;
    }
    return CAROM_OK;
}

static carom_status read_obstacles(caller_step *step)
{
    const carom_obstacle *given = step->options.obstacles;
    if (step->options.obstacle_count > 0) REQUIRE(given);
    for (size_t i = 0; i < step->options.obstacle_count; i++) {
        moving_shape moving;
        if (!given[i].shape)
            return FAIL(CAROM_INVALID_INPUT, "the shape of obstacle %zu is NULL", i);
        if (crm_read_motion(&given[i].motion, "motion", &moving) != CAROM_OK)
            return FAIL(CAROM_INVALID_INPUT, "obstacle %zu: %s", i, carom_last_error());
        TRY(LIST_PUSH(&step->problem.obstacles,
                      (obstacle){given[i].shape, moving.pivot,
                                 transform_point(&moving.at.frame, moving.pivot),
                                 quat_unit(moving.at.rotation),
                                 travel_of(moving.velocity, moving.acceleration, 1),
                                 .turn = moving.spin}));
    }
    return CAROM_OK;
}

/* The mean length of the edges, or failing those the extent of the vertices. */
static double scale_of(const carom_surface *surface, const vec3 *points, size_t count)
{
    const feature_set *edges = &surface->sets[EDGES];
    double sum = 0;
    for (size_t i = 0; i < edges->features.count; i++)
        sum += norm(sub(points[edges->features.items[i].vertices[1]],
                        points[edges->features.items[i].vertices[0]]));
    if (sum > 0) return sum / (double)edges->features.count;
    for (size_t i = 0; i < count; i++) sum = scalar_max(sum, norm(sub(points[i], points[0])));
    return sum > 0 ? 0.01 * sum : 0.01;
}

static carom_status check_start(collision_problem *problem)
{
    size_t count = 0;
    carom_feature_pair first;
    uint32_t solid = 0;
    TRY(crm_count_crossings(problem, problem->start, 0, &count, &first, &solid));
    if (count == 0) return CAROM_OK;
    const element_name own = crm_name_element(first.triangle_a, first.vertices[0]);
    if (solid != CAROM_NO_INDEX)
        return FAIL(CAROM_INVALID_INPUT, "the start has %zu crossings: %s is in obstacle %u", count,
                    own.text, solid);
    return FAIL(CAROM_INVALID_INPUT, "the start has %zu crossings: %s meets %s", count, own.text,
                crm_name_element(first.triangle_b, first.vertices[3]).text);
}

static carom_status respond(collision_problem *problem, carom_response response)
{
    TRY(crm_find_constraints(problem, 1, response != CAROM_RESPONSE_PENALTY));
    size_t kept = 0;
    for (size_t i = 0; i < problem->constraints.count; i++) {
        constraint own = problem->constraints.items[i];
        const double last = own.gap + dot(moved_apart(problem, &own), own.normal);
        own.goal = response == CAROM_RESPONSE_PENALTY
                       ? last + PENALTY_SHARE * (own.thickness - last)
                       : gentle_goal(&own);
        if (response != CAROM_RESPONSE_EVENT || own.gap <= own.thickness)
            problem->constraints.items[kept++] = own;
    }
    problem->constraints.count = kept;
    crm_solve_constraints(problem, SWEEPS);
    for (size_t i = 0; i < kept; i++)
        problem->report.contacts += problem->constraints.items[i].impulse > 0;
    if (response == CAROM_RESPONSE_EVENT) TRY(crm_resolve_in_order(problem, &(bool){false}));
    if (response != CAROM_RESPONSE_PENALTY) return crm_make_safe(problem);
    size_t count = 0;
    TRY(crm_count_crossings(problem, problem->end, 1, &count, &(carom_feature_pair){0},
                            &(uint32_t){0}));
    problem->report.crossings = count;
    return carom_surface_move(problem->context, problem->surface,
                              carom_view_f64(&problem->start->x, 3),
                              carom_view_f64(&problem->end->x, 3), problem->count);
}

static carom_status take_step(caller_step *step, const carom_view views[3])
{
    collision_problem *problem = &step->problem;
    const carom_collision_options *options = &step->options;
    const size_t count = problem->count;
    if (options->response > CAROM_RESPONSE_EVENT)
        return FAIL(CAROM_INVALID_INPUT, "the response is %u, which is no carom_response",
                    options->response);
    TRY(crm_check_clearance(options->thickness, "thickness"));
    TRY(crm_check_amount(options->friction, "friction"));
    TRY(crm_check_vertex_count(problem->surface, count));
    TRY(ALLOCATE(step->points, 3 * count));
    TRY(ALLOCATE(step->inverse_masses, count));
    TRY(read_points(views[0], count, "before", step->points));
    TRY(read_points(views[1], count, "after", step->points + count));
    if (options->rest.data)
        TRY(read_points(options->rest, count, "rest", step->points + 2 * count));
    TRY(read_scripted(step));
    TRY(read_masses(views[2], count, step->scripted, step->inverse_masses));
    TRY(read_obstacles(step));
    problem->start = step->points;
    problem->end = step->points + count;
    problem->rest = options->rest.data ? step->points + 2 * count : NULL;
    problem->inverse_masses = step->inverse_masses;
    problem->thickness = scalar_max(
        options->thickness, LEAST_THICKNESS * scale_of(problem->surface, problem->start, count));
    if (!options->trust_start) TRY(check_start(problem));
    return respond(problem, (carom_response)options->response);
}

/* NOLINTNEXTLINE(readability-function-size): the three arrays belong side by side. */
carom_status carom_collision_step(carom_context *context, carom_surface *surface, carom_view before,
                                  carom_view after, carom_view masses, size_t count,
                                  const carom_collision_options *options, carom_vec3 *corrected,
                                  carom_collision_report *report)
{
    REQUIRE(surface);
    if (count > 0) REQUIRE(corrected);
    caller_step step = {.problem = {context, surface, count, .material_of = one_material,
                                    .data = &step, .report.conflict = no_feature_pair()}};
    TRY(READ_OPTIONS(carom_collision_options, options, &step.options));
    carom_status status = take_step(&step, (carom_view[]){before, after, masses});
    const carom_feature_pair *pinch = &step.problem.report.conflict;
    if (status == CAROM_CONFLICT)
        status =
            FAIL(status, "things that cannot be moved pinch %s at (%g, %g, %g), at %g of the step",
                 crm_name_element(pinch->triangle_a, pinch->vertices[0]).text, pinch->point.x,
                 pinch->point.y, pinch->point.z, pinch->time);
    if ((status == CAROM_OK || status == CAROM_CONFLICT) && count > 0)
        memcpy(corrected, status == CAROM_OK ? step.problem.end : step.problem.start,
               count * sizeof *corrected);
    if (report) *report = step.problem.report;
    crm_collision_free(&step.problem);
    carom_free(step.points);
    carom_free(step.inverse_masses);
    carom_free(step.scripted);
    return status;
}
