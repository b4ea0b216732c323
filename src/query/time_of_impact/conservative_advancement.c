/* Conservative advancement of two convex bodies, to second order.
 *
 * Across a plane, let g(s) be the gap between the bodies' support planes. It is the least of the
 * heights of all pairs of points, and no such height has a second derivative above some bound A.
 * So over an interval of length h, g(s) is at least its chord less A s (h - s) / 2. The plane may
 * stay, or turn evenly from the normal at one end to that at the other. Bodies that slide, roll or
 * graze at a gap e therefore take about 1 / sqrt(e) steps at worst, and not 1 / e. */
#include "query/time_of_impact/sweep.h"
#include "shape/ops.h"

#include <assert.h>

enum { FREE_STEPS = 16 }; /* That an ordinary pair may take, and that cost no effort. */

/* A moving triangle passes for a convex shape of no type. */
static const shape_ops BODY_ALONE = {CONVEX_OPS};

static bool is_halfspace(const mover *own)
{
    return !own->body && !own->element;
}

void crm_take_stance(const mover *own, double time, stance *now)
{
    now->frame = course_at(&own->path, time);
    now->shape = own->shape;
    now->body = own->body;
    if (!own->element) return;
    vec3 corners[3], middle;
    for (int k = 0; k < 3; k++)
        corners[k] = along(own->element->corners[k], own->element->velocities[k], time);
    const convex_body body = triangle_body(corners, &middle);
    now->room = (convex_shape){.shape = {.ops = &BODY_ALONE,
                                         .kind = KIND_CONVEX,
                                         .radius = body.radius,
                                         .bounds = {negated(body.half), body.half}},
                               .body = body};
    now->frame.origin = add(now->frame.origin, middle);
    now->shape = &now->room.shape;
    now->body = &now->room.body;
}

shape_pair crm_pair_of_stances(const sweep *search, const stance now[2])
{
    const transform *a = &now[0].frame, *b = &now[1].frame;
    return (shape_pair){now[0].shape,
                        now[1].shape,
                        {{projected(b->axes[0], a->axes), projected(b->axes[1], a->axes),
                          projected(b->axes[2], a->axes)},
                         untransform_point(a, b->origin)},
                        *a,
                        search->error};
}

/* Turning does not move a rounding radius, nor what a half-space's own normal is measured from. */
double crm_swing_of(const mover *own)
{
    const course *path = &own->path;
    if (own->element) return own->element->speed;
    if (!own->body || squared(path->spin) == 0) return 0;
    const vec3 spin = projected(path->spin, path->start.axes);
    double corners = 0;
    for (int k = 0; k < 4; k++)
        corners = scalar_max(
            corners, squared(cross(spin, times(own->body->half,
                                               vec3_of(k & 1 ? 1 : -1, k & 2 ? 1 : -1, 1)))));
    return norm(cross(path->spin, path->arm)) +
           sqrt(scalar_min(corners, squared(spin) * own->body->radius * own->body->radius));
}

static double linear_speed(const mover sides[2], double from, double until)
{
    const vec3 velocity = sub(sides[1].path.velocity, sides[0].path.velocity);
    const vec3 acceleration = sub(sides[1].path.acceleration, sides[0].path.acceleration);
    return sqrt(scalar_max(squared(along(velocity, acceleration, from)),
                           squared(along(velocity, acceleration, until))));
}

/* A bound on the difference of the velocities of any two points. */
static double passing_speed(const mover sides[2], double from, double until)
{
    return linear_speed(sides, from, until) + crm_swing_of(&sides[0]) + crm_swing_of(&sides[1]);
}

/* Seen from the first, bodies that turn together hardly move. */
double crm_closing_speed(const mover sides[2], double from, double until)
{
    const double plain = passing_speed(sides, from, until);
    const course *a = &sides[0].path, *b = &sides[1].path;
    if (!sides[0].body || !sides[1].body || dot(a->spin, b->spin) <= 0) return plain;
    const double linear = linear_speed(sides, from, until);
    const double carried = norm(cross(a->spin, sub(pivot_at(b, from), pivot_at(a, from)))) +
                           norm(a->spin) * linear * (until - from);
    return scalar_min(plain,
                      linear + carried +
                          norm(sub(b->spin, a->spin)) * (norm(b->arm) + sides[1].body->radius));
}

/* A plane between the bodies at one time. */
typedef struct parting {
    vec3 normal;
    double gap;   /* Across it, less the clearance and half the tolerance. */
    double lower; /* The same for the best bound on their distance. */
} parting;

static double reach_along(const stance *now, vec3 direction)
{
    const double base = dot(now->frame.origin, direction);
    if (!now->body) return base;
    const vec3 seen = projected(direction, now->frame.axes);
    return base + dot(core_support(now->body, seen), seen) + now->body->rounding;
}

/* With a half-space, that one's own normal is the only one that parts anything. */
static parting part_along(const sweep *search, const stance now[2], vec3 normal)
{
    if (!now[1].body) normal = negated(now[1].frame.axes[2]);
    if (!now[0].body) normal = now[0].frame.axes[2];
    const double gap = -reach_along(&now[1], negated(normal)) - reach_along(&now[0], normal) -
                       search->clearance - search->tolerance / 2;
    return (parting){normal, gap, gap};
}

static parting part_best(const sweep *search, const stance now[2], vec3 guess)
{
    if (!now[0].body || !now[1].body) return part_along(search, now, guess);
    const shape_pair pair = crm_pair_of_stances(search, now);
    const distance_goal goal = {INFINITY, search->clearance + search->tolerance / 2,
                                projected(guess, now[0].frame.axes), NULL};
    convex_distance gap;
    if (ACTIVE_KERNEL(crm_convex_distance)(
            &(convex_pair){now[0].body, now[1].body, &pair.b_to_a, pair.error}, &goal, &gap) !=
            CAROM_OK ||
        gap.lower <= goal.enough)
        return (parting){guess, -INFINITY, -INFINITY};
    parting found = part_along(search, now, transform_direction(&now[0].frame, gap.normal));
    found.lower = scalar_max(found.gap, gap.lower - goal.enough);
    return found;
}

convex_distance crm_gap_at(const sweep *search, const mover sides[2], double time)
{
    stance now[2];
    for (int i = 0; i < 2; i++) crm_take_stance(&sides[i], time, &now[i]);
    const shape_pair pair = crm_pair_of_stances(search, now);
    const distance_goal goal = goal_within(INFINITY);
    convex_distance gap;
    if (ACTIVE_KERNEL(crm_convex_distance)(
            &(convex_pair){now[0].body, now[1].body, &pair.b_to_a, pair.error}, &goal, &gap) !=
        CAROM_OK)
        gap = (convex_distance){search->clearance, -INFINITY, INFINITY, .normal = {0, 0, 1}};
    gap.normal = transform_direction(&now[0].frame, gap.normal);
    gap.point_a = transform_point(&now[0].frame, gap.point_a);
    return gap;
}

double crm_gap_across(const mover sides[2], double time, vec3 normal)
{
    stance now[2];
    for (int i = 0; i < 2; i++) crm_take_stance(&sides[i], time, &now[i]);
    return part_along(&(sweep){0}, now, normal).gap;
}

/* The bound A, for a normal that is any blend of two. */
static double bend_between(const mover sides[2], vec3 first, vec3 last)
{
    const vec3 acceleration = sub(sides[1].path.acceleration, sides[0].path.acceleration);
    double bend = scalar_max(dot(acceleration, first), dot(acceleration, last));
    for (int i = 0; i < 2; i++) {
        const vec3 spin = sides[i].path.spin;
        if (!sides[i].body) continue;
        bend += sqrt(scalar_max(squared(cross(spin, first)), squared(cross(spin, last)))) *
                crm_swing_of(&sides[i]);
    }
    return bend;
}

/* The bound A where the normal is that of a half-space, which tilts at some rate. */
static double bend_of_tilt(const mover sides[2], int tilting, double rate, double speed)
{
    const course *own = &sides[tilting].path;
    const mover *other = &sides[!tilting];
    const double radius = other->element ? other->element->radius : other->body->radius;
    const double farthest = norm(sub(other->path.start.origin, sub(own->start.origin, own->arm))) +
                            radius + passing_speed(sides, 0, 1);
    return rate * (norm(own->spin) * farthest + 2 * speed) +
           norm(sub(other->path.acceleration, own->acceleration)) +
           norm(other->path.spin) * crm_swing_of(other);
}

/* How much of an interval the bound stays above zero for. */
static double free_part(double first, double last, double bend, double span)
{
    if (!(first > 0 && last > -INFINITY)) return 0;
    const double slope = (last - first) / span - bend * span / 2;
    const double discriminant = slope * slope - 2 * bend * first;
    if (discriminant < 0 || (slope >= 0 && bend >= 0)) return span;
    const double root = sqrt(discriminant);
    return scalar_min(slope < 0 ? 2 * first / (root - slope) : (slope + root) / -bend, span);
}

static bool turns(const mover *own)
{
    return crm_swing_of(own) > 0;
}

static double free_time(const sweep *search, const mover sides[2], const parting *here, double time,
                        double span)
{
    stance then[2];
    for (int i = 0; i < 2; i++) crm_take_stance(&sides[i], time + span, &then[i]);
    const double speed = passing_speed(sides, time, time + span);
    const parting same = part_along(search, then, here->normal);
    double bend = bend_between(sides, here->normal, here->normal);
    if (is_halfspace(&sides[0]) || is_halfspace(&sides[1])) {
        const int tilting = !is_halfspace(&sides[0]);
        const double rate = norm(cross(sides[tilting].path.spin, here->normal));
        if (rate > 0) bend = bend_of_tilt(sides, tilting, rate, speed);
        return free_part(here->gap, same.gap, bend, span);
    }
    const double closing = crm_closing_speed(sides, time, time + span);
    const double step = scalar_max(free_part(here->gap, same.gap, bend, span),
                                   here->lower < closing * span ? here->lower / closing : span);
    if (step == span || !(turns(&sides[0]) || turns(&sides[1]))) return step;
    const parting there = part_best(search, then, here->normal);
    bend = bend_between(sides, here->normal, there.normal) +
           2 * norm(sub(there.normal, here->normal)) / span * speed;
    return scalar_max(step, free_part(here->gap, there.gap, bend, span));
}

double crm_sweep_hulls(sweep *search, const mover sides[2], double from, double until)
{
    double time = from, span = until - from;
    vec3 guess = vec3_splat(0);
    for (int steps = 0;; steps++) {
        stance now[2];
        for (int i = 0; i < 2; i++) crm_take_stance(&sides[i], time, &now[i]);
        const parting here = part_best(search, now, guess);
        if (here.lower <= search->tolerance / 2) return time;
        const double remaining = until - time;
        if (remaining <= 0) return INFINITY;
        span = scalar_min(span, remaining);
        const double step = free_time(search, sides, &here, time, span);
        assert(step >= 0 && step <= span);
        if (step == remaining) return INFINITY;
        if (steps >= FREE_STEPS && --search->effort_left < 0) return time;
        time = scalar_min(time + step, until);
        span = step == span ? 4 * span : scalar_max(2 * step, span / 4);
        guess = here.normal;
    }
}
