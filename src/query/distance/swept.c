/* A swept shape against another, or against a convex piece: the least gap of any of its balls. */
#include "query/distance/tube.h"
#include "query/members.h"
#include "shape/curve/arc_search.h"

/* The squared sine below which two tangents are parallel. */
static const double PARALLEL = 1e-12;

/* A part of the swept shape's radius. It is tighter than the accuracy, since the place is good only
 * to the root of it. */
static const double BALL_TOLERANCE = 0x1p-30;

enum { MOST_LEVELS = 80, MOST_CELLS = 4000000 };

static convex_distance gap_of_ball(ball own, vec3 normal, double value, double lower, double error)
{
    if (value == INFINITY)
        return (convex_distance){.distance = value, .lower = lower - error, .upper = value};
    const vec3 point = along(own.center, normal, own.radius);
    return (convex_distance){value,  lower - error, value + error,
                             normal, point,         along(point, normal, value)};
}

/* Where two centres coincide, this is the way across both curves. */
static vec3 across_curves(const curve_pair *curves, const curve_distance *found)
{
    vec3 tangents[2], axes[3];
    for (int k = 0; k < 2; k++) {
        const curve_place place = found->places[k];
        tangents[k] =
            bezier_at(&curves->curves[k]->pieces.items[place.piece].shape, place.t).slope.center;
    }
    frame_around(unit_or(tangents[0], vec3_of(0, 0, 1)), axes);
    const vec3 other = unit_or(transform_direction(&curves->b_to_a, tangents[1]), axes[2]);
    const vec3 across = cross(axes[2], other);
    return squared(across) > PARALLEL ? unit_or(across, axes[0]) : axes[0];
}

convex_distance crm_swept_distance(const shape_pair *pair, const uint32_t pieces[2],
                                   const distance_goal *goal, double parameters[2])
{
    const double radii = pair->a->radius + pair->b->radius;
    const curve_pair curves = {{&as_tube(pair->a)->body, &as_tube(pair->b)->body},
                               {pieces[0], pieces[1]},
                               pair->b_to_a,
                               CURVE_TOLERANCE / 4 * radii + pair->error + TINY_LENGTH,
                               goal->cutoff + 2 * pair->error,
                               goal->enough,
                               false};
    const curve_distance found = crm_curve_distance(&curves);
    vec3 normal = sub(found.balls[1].center, found.balls[0].center);
    if (found.value < INFINITY) {
        normal = norm(normal) > pair->error + TINY_LENGTH ? unit_or(normal, normal)
                                                          : across_curves(&curves, &found);
        for (int k = 0; k < 2; k++) parameters[k] = parameter_at(curves.curves[k], found.places[k]);
    }
    return gap_of_ball(found.balls[0], normal, found.value, found.lower, pair->error);
}

/* The signed distance from a convex body stays above each of its tangent planes. */
typedef struct ball_search {
    arc_search cells;
    const shape_pair *pair;
    const convex_body *body;
    vec3 origin; /* Of the body, in b's frame. */
    double tolerance, enough;

    double value;
    ball best;
    double parameter;
    vec3 normal;
} ball_search;

/* Tries one ball of an arc, and bounds the whole arc by the plane that it finds. */
static double try_ball(ball_search *s, const arc *part, double t, vec3 *normal)
{
    const transform *frame = &s->pair->b_to_a;
    const ball own = bezier_at(&part->hull, t).value;
    const nearest_point found =
        crm_nearest_on_piece(s->pair, s->body, s->origin, untransform_point(frame, own.center));
    *normal = negated(transform_direction(frame, found.gradient));
    const double value = found.distance - own.radius;
    if (is_stretch(part) && value < s->value) {
        s->value = value;
        s->best = own;
        s->parameter =
            parameter_at(&as_tube(s->pair->a)->body,
                         (curve_place){part->begin, part->from + t * (part->to - part->from)});
        s->normal = *normal;
        s->cells.reach =
            value <= s->enough ? -INFINITY : scalar_min(s->cells.reach, value - s->tolerance);
    }
    s->cells.measured++;
    const vec3 leading =
        transform_point(frame, add(s->origin, core_support(s->body, found.gradient)));
    const double reach = bezier_reach(&part->hull, *normal, 1);
    const double bound = dot(leading, *normal) - s->body->rounding - reach;
    if (bound > s->cells.reach || found.distance < 0) return bound;

    /* So near an edge that the normal has lost digits, its tilt costs the length of that edge.
     * Measured from the ball, it costs only that of the arc. */
    const double tilt = scalar_min(s->pair->error / (found.distance + TINY_DIVISOR), 2);
    const double length = bezier_spread(&part->hull, own.center);
    const double widest = bezier_reach(&part->hull, vec3_splat(0), 1);
    const double from_ball = found.distance + dot(own.center, *normal) - reach - tilt * length;
    return scalar_max(scalar_max(bound, from_ball),
                      s->body->kind == CORE_TRIANGLE ? -widest : bound);
}

/* Where an arc falls all the way to one end, halving would creep up on that end. */
static double bound_arc(ball_search *s, const arc *part)
{
    vec3 normal;
    const double bound = try_ball(s, part, 0.5, &normal);
    if (bound > s->cells.reach || !is_stretch(part) || (part->from > 0 && part->to < 1))
        return bound;
    const ball chord = ball_step(part->hull.control[0], part->hull.control[3], 1);
    const bool at_last = dot(chord.center, normal) + chord.radius > 0;
    if (at_last ? part->to < 1 : part->from > 0) return bound;
    return scalar_max(bound, try_ball(s, part, at_last, &normal));
}

static carom_status measure_half(arc_search *cells, const arc_cell *whole, arc *half, arc_cell *c)
{
    c->bound = c->estimate = scalar_max(whole->bound, bound_arc((ball_search *)cells, half));
    return CAROM_OK;
}

static int halve_curve(arc_search *cells, arc_cell *c, bool last_chance)
{
    (void)cells, (void)c, (void)last_chance;
    return 0;
}

convex_distance crm_swept_convex_distance(const shape_pair *pair, const uint32_t pieces[2],
                                          const distance_goal *goal, double parameters[2])
{
    convex_body room;
    ball_search s = {.cells = {{&as_tube(pair->a)->body, NULL},
                               measure_half,
                               halve_curve,
                               MOST_LEVELS,
                               MOST_CELLS,
                               goal->cutoff + 2 * pair->error,
                               INFINITY,
                               0},
                     .pair = pair,
                     .tolerance = BALL_TOLERANCE * pair->a->radius + 64 * pair->error + TINY_LENGTH,
                     .enough = goal->enough,
                     .value = INFINITY};
    s.body = crm_piece_body(pair->b, pieces[1], &room, &s.origin);
    const arc whole = crm_arc_of(&as_tube(pair->a)->body, pieces[0]);
    arc_cell first = {.arcs = {&whole}, .bound = bound_arc(&s, &whole)};
    (void)crm_search_arcs(&s.cells, &first); /* No measure fails. */
    parameters[0] = s.parameter;
    return gap_of_ball(s.best, s.normal, s.value, scalar_min(s.cells.lower, s.value), pair->error);
}
