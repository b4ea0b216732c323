/* Sets a sweep up, deals with a start in contact, and describes what it found. */
#include "query/time_of_impact/impact.h"
#include "base/interrupt.h"

#include "base/options.h"
#include "query/convex_meshes.h"
#include "query/dispatch.h"
#include "query/distance/approach.h"
#include "query/distance/separation.h"
#include "query/members.h"
#include "query/time_of_impact/sweep.h"
#include "shape/compound/compound.h"

/* Parts of a curved or a flat shape's radius: the gap at which a sweep has arrived. */
static const double CURVED_ARRIVAL = 0x1p-23, FLAT_ARRIVAL = 0x1p-32;

enum { EFFORT = 1 << 18, LIFT_EFFORT = 64, MOST_LIFTS = 8, PROMPT_SLACKS = 64 };

/* Parts of a size: how near to the clearance an impact is promised to be, and how much nearer
 * resting shapes may come. */
static const double ACCURACY = 1e-6, RESTING_SLACK = 1e-5;

/* A part of a mesh's size: a dent that leaves room within the first of those. */
static const double SLIGHT_DENT = 0x1p-21;

typedef struct encounter {
    sweep search;
    mover sides[2];
    convex_body hulls[2];
    const moving_shape *leader;   /* The sweep's frame follows its pivot, */
    vec3 origin;                  /* from here. */
    double sizes[2];              /* 0 for a half-space. */
    vec3 lift;                    /* Of b, out of a resting contact. */
    double most_lift;             /* A longer one might take it past what it would meet. */
    const carom_shape *meshes[2]; /* Where a side is the hull of one; otherwise NULL. */
    double off_meshes;            /* How far the points that were last described are from them. */
} encounter;

/* Takes the shape's place in the sweep's frame from the caller. */
static void enter_shape(encounter *e, int side, const moving_shape *moving,
                        const carom_shape *shape, vec3 centre)
{
    const transform *frame = &moving->at.frame;
    const bool finite = shape_is_finite(shape);
    const course path = {{{frame->axes[0], frame->axes[1], frame->axes[2]}, centre},
                         sub(moving->velocity, e->leader->velocity),
                         moving->spin,
                         sub(moving->acceleration, e->leader->acceleration),
                         transform_direction(frame, sub(shape->centre, moving->pivot))};
    e->sides[side] = (mover){path, shape, finite ? hull_body(shape, &e->hulls[side]) : NULL, NULL};
    e->sizes[side] = finite ? shape_size(shape) : 0;
    e->search.error += SHAPE_ERROR * norm(path.spin) * (norm(path.arm) + shape->radius) +
                       OFFSET_ERROR * (norm(moving->velocity) + norm(moving->acceleration));
    e->search.tolerance += (shape->curved ? CURVED_ARRIVAL : FLAT_ARRIVAL) * shape->radius;
}

static void begin(encounter *e, const moving_shape *a, const carom_shape *shape, double error)
{
    e->search = (sweep){.error = error, .effort_left = EFFORT};
    e->leader = a;
    e->meshes[0] = e->meshes[1] = NULL;
    e->off_meshes = 0;
    e->origin = transform_point(&a->at.frame, a->shape->centre);
    e->lift = vec3_splat(0);
    enter_shape(e, 0, a, shape, vec3_splat(0));
}

/* The measures of a concave overlap need a real shape on both sides. */
static void sample_element(const shape_pair *pair, convex_distance *gap)
{
    vec3 deepest = gap->point_a;
    nearest_point best = crm_shape_nearest(pair->a, deepest);
    best.distance = scalar_min(best.distance, 0);
    for (int k = 0; k < 3; k++) {
        const vec3 corner = transform_point(&pair->b_to_a, body_of(pair->b)->corners[k]);
        const nearest_point seen = crm_shape_nearest(pair->a, corner);
        if (seen.distance >= best.distance) continue;
        best = seen;
        deepest = corner;
    }
    *gap = (convex_distance){best.distance,
                             best.distance - pair->error,
                             best.distance,
                             best.gradient,
                             along(deepest, best.gradient, -best.distance),
                             deepest};
}

/* In the sweep's frame. Beyond `reach`, only `lower` is known. */
static carom_status measure(const encounter *e, double time, double reach, pair_distance *found)
{
    stance now[2];
    for (int i = 0; i < 2; i++) crm_take_stance(&e->sides[i], time, &now[i]);
    const shape_pair pair = crm_pair_of_stances(&e->search, now);
    pair_answer answer = {.found = no_hint()};
    convex_distance *gap = &answer.found.gap;
    const distance_goal goal = goal_within(reach);
    TRY(crm_find_distance(&pair, &goal, &answer.found));
    if (gap->lower <= 0 && !crm_has_direct_depth(&pair)) {
        if (e->sides[1].element)
            sample_element(&pair, gap);
        else
            TRY(crm_separate_concave(&pair, &answer));
    }
    *found = answer.found;
    if (gap->lower > reach) return CAROM_OK;
    found->gap.normal = transform_direction(&pair.a_to_world, gap->normal);
    found->gap.point_a = transform_point(&pair.a_to_world, gap->point_a);
    return CAROM_OK;
}

static uint32_t triangle_met(encounter *e, int side, const pair_distance *found, double time)
{
    uint32_t triangle = side ? found->b.triangle : found->a.triangle;
    if (!e->meshes[side]) return triangle;
    const convex_distance *gap = &found->gap;
    const transform frame = course_at(&e->sides[side].path, time);
    const vec3 point = side ? along(gap->point_a, gap->normal, gap->distance) : gap->point_a;
    e->off_meshes +=
        crm_name_triangle(e->meshes[side], untransform_point(&frame, point), &triangle);
    return triangle;
}

static carom_impact describe(encounter *e, const pair_distance *found, double time, uint32_t flags)
{
    e->off_meshes = 0;
    const uint32_t triangle_a = triangle_met(e, 0, found, time);
    const uint32_t triangle_b = triangle_met(e, 1, found, time);
    const convex_distance *gap = &found->gap;
    const vec3 travel = travel_of(e->leader->velocity, e->leader->acceleration, time);
    const vec3 point = add(e->origin, add(travel, gap->point_a));
    const double distance = gap->distance - dot(e->lift, gap->normal);
    return (carom_impact){.time = time,
                          .distance = distance,
                          .normal = gap->normal,
                          .point_a = point,
                          .point_b =
                              distance > -INFINITY ? along(point, gap->normal, distance) : point,
                          .part_a = found->a.part,
                          .part_b = found->b.part,
                          .triangle_a = triangle_a,
                          .triangle_b = triangle_b,
                          .flags = flags};
}

static void shift_b(encounter *e, vec3 shift)
{
    e->lift = add(e->lift, shift);
    e->sides[1].path.start.origin = add(e->sides[1].path.start.origin, shift);
}

/* Makes a contact at some time one that is `slack` short of it: by a smaller clearance if there is
 * a gap, and otherwise by moving b out. That fails where b is wedged. */
static carom_status make_room(encounter *e, double time, convex_distance gap, double slack,
                              bool *made)
{
    sweep *search = &e->search;
    *made = gap.lower >= slack;
    search->clearance = scalar_clamp(gap.lower - slack, 0, search->clearance);
    const double most =
        scalar_min(4 * scalar_max(-gap.upper, 0) + 2 * MOST_LIFTS * slack, e->most_lift);
    for (int i = 0; i < MOST_LIFTS && !*made; i++) {
        const vec3 shift = scaled(gap.normal, slack - gap.distance);
        if (!(norm(add(e->lift, shift)) <= most)) break;
        shift_b(e, shift);
        pair_distance found;
        TRY(measure(e, time, slack, &found));
        gap = found.gap;
        *made = gap.lower >= 0.75 * slack;
    }
    return CAROM_OK;
}

/* A lift keeps its direction while the contact may turn, and so runs out although nothing closes.
 * If that is what ended the search, this lifts b afresh. */
static carom_status renew_lift(encounter *e, const convex_distance *met, double least, double slack,
                               bool *renewed)
{
    const double time = e->search.first;
    const vec3 passing = sub(velocity_on(&e->sides[0].path, met->point_a, time),
                             velocity_on(&e->sides[1].path, met->point_a, time));
    const double turning = norm(e->sides[0].path.spin) + norm(e->sides[1].path.spin) +
                           norm(passing) / (e->sizes[0] + e->sizes[1]);
    *renewed = false;
    if (squared(e->lift) == 0 || dot(passing, met->normal) > slack + 4 * turning * norm(e->lift))
        return CAROM_OK;
    shift_b(e, negated(e->lift));
    pair_distance found;
    TRY(measure(e, time, INFINITY, &found));
    return found.gap.distance < least ? CAROM_OK : make_room(e, time, found.gap, slack, renewed);
}

/* Planes that face each other overlap as soon as either tilts. */
static bool tilt_together(const mover sides[2])
{
    if (sides[0].body || sides[1].body || sides[1].element) return false;
    const vec3 normal = sides[0].path.start.axes[2];
    return squared(cross(sides[0].path.spin, normal)) + squared(cross(sides[1].path.spin, normal)) >
           0;
}

static void sweep_afresh(encounter *e, double from, double until)
{
    sweep *search = &e->search;
    search->first = search->met.gap.distance = INFINITY;
    search->members[0] = search->members[1] = NO_SITE;
    crm_sweep_shapes(search, e->sides, from, until);
}

/* Describes where a sweep ended, and leaves that in its `met`. */
static carom_status report(encounter *e, carom_impact *impact)
{
    sweep *search = &e->search;
    if (search->first == INFINITY) {
        *impact = no_impact();
        return CAROM_OK;
    }
    if (search->met.gap.distance == INFINITY)
        TRY(measure(e, search->first, INFINITY, &search->met));
    const double allowed =
        ACCURACY * scalar_max(e->sizes[0], e->sizes[1]) + 32 * search->error + 10 * NO_LENGTH;
    const bool converged = search->met.gap.distance - search->clearance <= allowed;
    *impact = describe(e, &search->met, search->first, converged ? 0 : CAROM_NOT_CONVERGED);
    return CAROM_OK;
}

/* `least` is the distance below which resting shapes have closed. */
static carom_status sweep_from_start(encounter *e, double horizon, double least, double slack,
                                     carom_impact *impact)
{
    bool renewed = horizon > 0;
    *impact = no_impact();
    double from = 0;
    while (renewed) {
        sweep_afresh(e, from, horizon);
        TRY(report(e, impact));
        if (impact->time == INFINITY || impact->flags || (e->search.effort_left -= LIFT_EFFORT) < 0)
            break;
        TRY(renew_lift(e, &e->search.met.gap, least, slack, &renewed));
        from = impact->time;
    }
    return CAROM_OK;
}

/* A thin shape can pass along a seam of a compound without entering any member. */
static void sweep_boundaries(encounter *e, double from, double until)
{
    for (int i = 0; i < 2 && e->search.clearance < 0; i++) {
        const carom_shape *shape = e->sides[i].shape, *other = e->sides[!i].shape;
        if (shape->kind != KIND_COMPOUND || !as_compound(shape)->boundary ||
            !shape_is_finite(other) || crm_core_depth(other) > -2 * e->search.clearance)
            continue;
        mover sides[2] = {e->sides[0], e->sides[1]};
        sides[i].shape = &as_compound(shape)->boundary->shape;
        e->search.members[0] = e->search.members[1] = NO_SITE;
        crm_sweep_shapes(&e->search, sides, from, until);
    }
}

/* Goes on from a contact, `touch`, until the distance falls to `level`. The impact is then put back
 * to where those faces met, unless they rested on each other from the start. */
static carom_status slide(encounter *e, const impact_goal *goal, double level, double slack,
                          carom_impact *touch)
{
    sweep *search = &e->search;
    const double from = touch->time, until = goal->slides ? 1 : goal->horizon;
    shrink_memory shrunk = {0};
    search->shrunk = &shrunk;
    search->clearance = level;
    search->guess = touch->normal;
    sweep_afresh(e, from, until);
    sweep_boundaries(e, from, until);
    search->shrunk = NULL;
    const double late = search->first;
    if (late == from) return CAROM_OK;
    if (late == INFINITY) {
        *touch = no_impact();
        return CAROM_OK;
    }
    pair_distance met = search->met;
    if (met.gap.distance == INFINITY) TRY(measure(e, late, INFINITY, &met));
    if (search->effort_left < 0) {
        *touch = describe(e, &met, late, CAROM_NOT_CONVERGED);
        return CAROM_OK;
    }
    const double closing =
        dot(met.gap.normal, sub(velocity_on(&e->sides[0].path, met.gap.point_a, late),
                                velocity_on(&e->sides[1].path, met.gap.point_a, late)));
    const double sunk = goal->clearance + search->tolerance - met.gap.distance,
                 closed = closing * (late - from);
    const bool prompt = closed <= (from > 0 ? PROMPT_SLACKS * slack : sunk + slack / 2);
    if (prompt && from > 0 && dot(met.gap.normal, touch->normal) > 0.9) return CAROM_OK;
    const double time = !prompt ? late - sunk / closing : from > 0 ? from : late;
    met.gap.distance += closing * (late - time);
    met.gap.point_a =
        along(met.gap.point_a, velocity_on(&e->sides[0].path, met.gap.point_a, late), time - late);
    *touch = time <= goal->horizon ? describe(e, &met, time, 0) : no_impact();
    return CAROM_OK;
}

/* A start that is no deeper than the slack slides as it is. Any other is lifted clear if it can be,
 * since two concave shapes may sink further where none of their pieces does. */
static carom_status leave_contact(encounter *e, const impact_goal *goal, const convex_distance *gap,
                                  double slack, carom_impact *impact)
{
    const encounter start = *e;
    const double level = scalar_min(gap->upper, goal->clearance) - slack;
    const bool can_slide = !e->sides[1].element && level > -INFINITY;
    const bool slides_first = can_slide && goal->slides && gap->upper > -slack;
    if (slides_first) TRY(slide(e, goal, level, slack, impact));
    if (impact->time > 0) return CAROM_OK;
    *e = start;
    bool lifted = false;
    TRY(make_room(e, 0, *gap, slack, &lifted));
    if (lifted) return sweep_from_start(e, goal->horizon, gap->distance - slack / 2, slack, impact);
    *e = start;
    if (goal->sliding_effort > 0)
        e->search.effort_left = (long)scalar_min(goal->sliding_effort, EFFORT);
    return can_slide && !slides_first ? slide(e, goal, level, slack, impact) : CAROM_OK;
}

/* A cast that gets anywhere has proved that the surfaces start apart, which saves measuring them.
 * Returns whether the sweep stands. */
static bool casts_from_apart(encounter *e, const shape_pair *pair, const impact_goal *goal)
{
    const unsigned kinds = 1U << pair->a->kind | 1U << pair->b->kind;
    if (goal->resting_gap > 0 || (kinds & ~(1U << KIND_MESH)) != 1U << KIND_CONVEX ||
        !crm_is_straight(e->sides))
        return false;
    sweep_afresh(e, 0, goal->horizon);
    vec3 point;
    return e->search.first > 0 && !crm_find_buried(pair, &point);
}

static carom_status seek_impact(encounter *e, const shape_pair *pair, impact_goal goal,
                                carom_impact *impact)
{
    sweep *search = &e->search;
    e->most_lift = goal.most_lift > 0 ? goal.most_lift : INFINITY;
    search->clearance = goal.clearance;
    search->error += OFFSET_ERROR * goal.clearance;
    search->tolerance += 16 * search->error + NO_LENGTH;
    const double smaller = scalar_min(e->sizes[0], e->sizes[1]);
    const double usual = RESTING_SLACK * (smaller > 0 ? smaller : e->sizes[0] + e->sizes[1]);
    const double slack = scalar_max(goal.slack > 0 ? goal.slack : usual, 8 * search->tolerance);
    const double contact = goal.clearance + search->tolerance + goal.resting_gap;
    if (casts_from_apart(e, pair, &goal)) {
        TRY(report(e, impact));
    } else {
        const bool doomed = goal.horizon > 0 && tilt_together(e->sides);
        pair_distance found;
        TRY(measure(e, 0, doomed ? INFINITY : contact, &found));
        if (found.gap.lower <= contact || doomed) {
            const bool touch = found.gap.lower <= contact;
            *impact = describe(e, &found, 0, touch ? CAROM_STARTS_IN_CONTACT : CAROM_NOT_CONVERGED);
            search->guess = found.gap.normal;
            return goal.skip_resting && !doomed ? leave_contact(e, &goal, &found.gap, slack, impact)
                                                : CAROM_OK;
        }
        TRY(sweep_from_start(e, goal.horizon, 0, slack, impact));
    }
    const bool touches = impact->time < INFINITY && impact->flags == 0 && !e->sides[1].element;
    return goal.slides && touches ? slide(e, &goal, goal.clearance - slack, slack, impact)
                                  : CAROM_OK;
}

/* An interrupt takes away the effort that is left. */
static carom_status find_impact(encounter *e, const shape_pair *pair, impact_goal goal,
                                carom_impact *impact)
{
    TRY(seek_impact(e, pair, goal, impact));
    return e->search.effort_left < 0 || impact->flags ? crm_heed_interrupt() : CAROM_OK;
}

/* Meshes whose dents are within a part of their size go as their hulls. `*on_meshes` tells whether
 * those meet at points of the meshes. */
static carom_status impact_of_hulls(const moving_shape *a, const moving_shape *b, double part,
                                    impact_goal goal, carom_impact *impact, bool *on_meshes)
{
    const shape_pair pair =
        crm_pair_of(hull_within(a->shape, part), &a->at, hull_within(b->shape, part), &b->at);
    encounter e;
    begin(&e, a, pair.a, 2 * pair.error);
    enter_shape(&e, 1, b, pair.b, transform_direction(&pair.a_to_world, pair.b_to_a.origin));
    if (pair.a != a->shape) e.meshes[0] = a->shape;
    if (pair.b != b->shape) e.meshes[1] = b->shape;
    /* A half-space that tilts swings the other shape's whole distance. */
    if (pair_has(&pair, KIND_HALFSPACE))
        e.search.error += SHAPE_ERROR * (norm(a->spin) + norm(b->spin)) *
                          (norm(pair.b_to_a.origin) + crm_closing_speed(e.sides, 0, 1));
    TRY(find_impact(&e, &pair, goal, impact));
    *on_meshes = e.off_meshes <= e.search.tolerance;
    return CAROM_OK;
}

/* Nothing meets a mesh before it meets the hull, and if that is at no dent it meets both at once.
 * Sliding has no such proof, and takes only hulls that are within its accuracy. */
carom_status crm_shape_impact(const moving_shape *a, const moving_shape *b, impact_goal goal,
                              carom_impact *impact)
{
    const double sure = goal.skip_resting ? SLIGHT_DENT : NO_DENT;
    bool on_meshes = false;
    if (!goal.skip_resting && (hull_within(a->shape, 1) != hull_within(a->shape, sure) ||
                               hull_within(b->shape, 1) != hull_within(b->shape, sure))) {
        TRY(impact_of_hulls(a, b, 1, goal, impact, &on_meshes));
        if (impact->time == INFINITY || (on_meshes && impact->flags == 0)) return CAROM_OK;
    }
    return impact_of_hulls(a, b, sure, goal, impact, &on_meshes);
}

carom_status crm_element_impact(const moving_shape *a, const vec3 before[3], const vec3 after[3],
                                impact_goal goal, carom_impact *impact)
{
    const carom_shape *shape = a->shape;
    const placement corner = {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, before[0]}, {1, 0, 0, 0}};
    const shape_pair pair = crm_pair_of(shape, &a->at, &(carom_shape){0}, &corner);
    element_path element = {0};
    for (int k = 0; k < 3; k++) {
        element.corners[k] = sub(before[k], before[0]);
        element.velocities[k] = sub(after[k], before[k]);
    }
    const vec3 middle = combined(vec3_splat(1.0 / 3), element.corners);
    const vec3 velocity = combined(vec3_splat(1.0 / 3), element.velocities);
    for (int k = 0; k < 3; k++) {
        element.corners[k] = sub(element.corners[k], middle);
        element.velocities[k] = sub(element.velocities[k], velocity);
        element.radius = scalar_max(element.radius, norm(element.corners[k]));
        element.speed = scalar_max(element.speed, norm(element.velocities[k]));
    }
    const double extent = element.radius + element.speed;
    encounter e;
    begin(&e, a, shape, 2 * pair.error + SHAPE_ERROR * (extent + norm(velocity)));
    course path = {transform_identity(), sub(velocity, a->velocity),
                   .acceleration = negated(a->acceleration)};
    path.start.origin = add(transform_direction(&pair.a_to_world, pair.b_to_a.origin), middle);
    e.sides[1] = (mover){.path = path, .element = &element};
    e.sizes[1] = element.radius;
    e.search.tolerance += FLAT_ARRIVAL * extent;
    if (shape->kind == KIND_HALFSPACE)
        e.search.error +=
            SHAPE_ERROR * norm(a->spin) * (norm(path.start.origin) + norm(path.velocity));
    return find_impact(&e, &pair, goal, impact);
}

carom_status crm_read_impact_options(const carom_impact_options *options, impact_goal *goal)
{
    carom_impact_options chosen;
    TRY(READ_OPTIONS(carom_impact_options, options, &chosen));
    *goal = (impact_goal){chosen.clearance, 1, .skip_resting = chosen.skip_resting != 0,
                          .slides = chosen.skip_resting != 0};
    return crm_check_clearance(chosen.clearance, "clearance");
}

carom_status carom_time_of_impact(const carom_shape *a, const carom_motion *motion_a,
                                  const carom_shape *b, const carom_motion *motion_b,
                                  const carom_impact_options *options, carom_impact *impact)
{
    REQUIRE(impact);
    if (!a || !b) return FAIL(CAROM_INVALID_INPUT, "shape %s is NULL", a ? "b" : "a");
    moving_shape sides[2] = {{.shape = a}, {.shape = b}};
    impact_goal goal;
    TRY(crm_read_motion(motion_a, "motion_a", &sides[0]));
    TRY(crm_read_motion(motion_b, "motion_b", &sides[1]));
    TRY(crm_read_impact_options(options, &goal));
    goal.clearance += a->blur + b->blur;
    carom_impact found;
    TRY(crm_shape_impact(&sides[0], &sides[1], goal, &found));
    *impact = found;
    return CAROM_OK;
}
