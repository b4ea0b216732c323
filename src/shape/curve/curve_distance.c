/* Branch and bound over pairs of arcs, after Lee, Seong, Kim and Hong (2007). They enclose each arc
 * in a cone-sphere. Here the cone-spheres of the two chords only choose a direction n, and the
 * control points give the bound, since |d| >= n · d for any n no longer than 1. So a poor choice
 * costs time, and never truth. Newton's method takes each better place to its last digits. */
#include "shape/curve/curve_distance.h"

#include "shape/curve/arc_search.h"

/* Without units: the squared sine below which chords are parallel, how near to singular Newton's
 * step may be, and the move of the parameters at which it has converged. */
static const double PARALLEL = 1e-24, SINGULAR = 1e-12, SETTLED = 1e-13;

enum {
    MOST_LEVELS = 160,
    /* Far more than a valley takes that is level along the whole of two long curves. */
    MOST_CELLS = 4000000,
    NEWTON_STEPS = 10,
};

double crm_nearest_on_chord(ball first, ball last, vec3 point)
{
    const ball chord = ball_step(first, last, 1);
    const double square = squared(chord.center), flank = square - chord.radius * chord.radius;
    if (flank <= 0) return chord.radius > 0; /* One end holds the other. */
    const vec3 offset = sub(point, first.center);
    const double lean = chord.radius * sqrt(squared(cross(offset, chord.center)) / flank);
    return scalar_clamp((dot(offset, chord.center) + lean) / square, 0, 1);
}

/* Where the lines of two chords have their minimum, as a parameter of the first. There the
 * direction between them has the slope of each one's radius along it. */
static double crossing_guess(ball along_a, ball along_b, vec3 offset)
{
    const vec3 normal = cross(along_a.center, along_b.center);
    const double area = squared(normal);
    if (!(area > PARALLEL * squared(along_a.center) * squared(along_b.center))) return 0.5;
    const vec3 duals[2] = {scaled(cross(along_b.center, normal), 1 / area),
                           scaled(cross(normal, along_a.center), 1 / area)};
    const vec3 level = along(scaled(duals[0], -along_a.radius), duals[1], along_b.radius);
    const double upright = 1 - squared(level);
    const double length = fabs(dot(offset, normal)) / sqrt(area * scalar_max(upright, PARALLEL));
    return scalar_clamp(dot(along(offset, level, -length), duals[0]), 0, 1);
}

typedef struct cell {
    const arc *arcs[2];
    double bound, t[2];
} cell;

typedef struct search {
    arc_search cells;
    const curve_pair *pair;
    curve_distance best;
    vec3 normal;  /* Of the best, or zero. */
    double floor; /* A bound that holds for every cell. */
} search;

static void place_arc(const transform *frame, arc *part)
{
    for (int i = 0; i < 4; i++)
        part->hull.control[i].center = transform_point(frame, part->hull.control[i].center);
}

/* The gradient and the Hessian are both multiplied by the distance between the centres, and take
 * the slopes that hold at a minimum, so a step stays sound as that distance goes to zero. */
typedef struct gap_shape {
    double length, fall[2], bend[2], twist;
} gap_shape;

static inline gap_shape shape_of_gap(const bezier_point at[2])
{
    const vec3 offset = sub(at[1].value.center, at[0].value.center);
    gap_shape g = {.length = norm(offset),
                   .twist = dot(at[0].slope.center, at[1].slope.center) +
                            at[0].slope.radius * at[1].slope.radius};
    for (int k = 0; k < 2; k++) {
        const vec3 to_other = k ? negated(offset) : offset;
        const ball slope = at[k].slope;
        g.fall[k] = dot(to_other, slope.center) + g.length * slope.radius;
        g.bend[k] = squared(slope.center) - slope.radius * slope.radius -
                    dot(to_other, at[k].bend.center) - g.length * at[k].bend.radius;
    }
    return g;
}

bool crm_is_saddle(const bezier_point at[2], double resting_slope)
{
    const gap_shape g = shape_of_gap(at);
    bool rests[2];
    for (int k = 0; k < 2; k++) {
        rests[k] = fabs(g.fall[k]) <= resting_slope * g.length * norm(at[k].slope.center);
        if (rests[k] && g.bend[k] < 0) return true;
    }
    return rests[0] && rests[1] && g.twist * g.twist > g.bend[0] * g.bend[1];
}

static void newton_step(const bezier_point at[2], bool stops[2][2], double moves[2])
{
    const gap_shape g = shape_of_gap(at);
    const double *fall = g.fall, *bend = g.bend, twist = g.twist;
    bool free[2];
    for (int k = 0; k < 2; k++) free[k] = bend[k] > 0 && !stops[k][fall[k] > 0];
    const bool together = free[0] && free[1] && twist / bend[0] * twist < (1 - SINGULAR) * bend[1];
    for (int k = 0; k < 2; k++) {
        if (!free[k] || (k == 1 && free[0] && !together)) continue;
        const double share = together ? twist / bend[!k] : 0;
        moves[k] = (fall[k] + share * fall[!k]) / (bend[k] - share * twist);
    }
}

/* Takes a place that a step has carried past its piece into the next, if there is one to search. */
static void step_over(const curve_pair *pair, int side, curve_place *place)
{
    const int way = (place->t > 1) - (place->t < 0);
    const uint32_t next = place->piece + (uint32_t)way;
    if (way != 0 && pair->pieces[side] == CAROM_NO_INDEX && next < pair->curves[side]->pieces.count)
        *place = (curve_place){next, place->t - way};
}

static bezier_point point_at(const curve_pair *pair, int side, curve_place place)
{
    const bezier_point at =
        bezier_at(&pair->curves[side]->pieces.items[place.piece].shape, place.t);
    return side ? bezier_point_in(&pair->b_to_a, at) : at;
}

/* A step over a joint may fail where the curve has a corner, so the next try stays within it. */
static void polish(const curve_pair *pair, curve_distance *gap)
{
    curve_place places[2] = {gap->places[0], gap->places[1]};
    bool may_cross = true;
    for (int step = 0; step <= NEWTON_STEPS; step++) {
        const bezier_point at[2] = {point_at(pair, 0, places[0]), point_at(pair, 1, places[1])};
        const ball a = at[0].value, b = at[1].value;
        const double value = norm(sub(b.center, a.center)) - a.radius - b.radius;
        if (step > 0 && value > gap->value + ROUNDINGS(8) * (norm(a.center) + norm(b.center))) {
            if (!may_cross) return;
            may_cross = false;
            memcpy(places, gap->places, sizeof places);
            continue;
        }
        gap->value = value;
        memcpy(gap->places, places, sizeof places);
        gap->balls[0] = a;
        gap->balls[1] = b;
        bool stops[2][2];
        for (int k = 0; k < 2; k++) {
            const bool confined = !may_cross || pair->pieces[k] != CAROM_NO_INDEX;
            stops[k][0] = places[k].t == 0 && (confined || places[k].piece == 0);
            stops[k][1] = places[k].t == 1 &&
                          (confined || places[k].piece + 1 == pair->curves[k]->pieces.count);
        }
        double moves[2] = {0, 0};
        newton_step(at, stops, moves);
        if (fabs(moves[0]) + fabs(moves[1]) < SETTLED) return;
        for (int k = 0; k < 2; k++) {
            places[k].t += moves[k];
            if (may_cross) step_over(pair, k, &places[k]);
            places[k].t = scalar_clamp(places[k].t, 0, 1);
        }
    }
}

/* The gap between the two curves' hulls along the best normal. Where the best place is on both of
 * those, as it often is, this ends the search. */
static double gap_of_hulls(const search *s)
{
    const curve_pair *pair = s->pair;
    const vec3 normals[2] = {s->normal, negated(projected(s->normal, pair->b_to_a.axes))};
    double gap = dot(pair->b_to_a.origin, s->normal);
    for (int k = 0; k < 2; k++) {
        const arc whole = crm_arc_of(pair->curves[k], pair->pieces[k]);
        gap -= dot(crm_arc_support(pair->curves[k], &whole, normals[k]), normals[k]);
    }
    return gap;
}

static void offer(search *s, const cell *c)
{
    const ball a = bezier_at(&c->arcs[0]->hull, c->t[0]).value;
    const ball b = bezier_at(&c->arcs[1]->hull, c->t[1]).value;
    const double value = norm(sub(b.center, a.center)) - a.radius - b.radius;
    if (value >= s->best.value - s->pair->tolerance / 8) return;
    s->best.value = value;
    for (int k = 0; k < 2; k++) {
        const arc *own = c->arcs[k];
        s->best.places[k] = (curve_place){own->begin, own->from + c->t[k] * (own->to - own->from)};
    }
    polish(s->pair, &s->best);
    s->normal = unit_or(sub(s->best.balls[1].center, s->best.balls[0].center), vec3_splat(0));
    s->cells.reach = s->best.value <= s->pair->enough
                         ? -INFINITY
                         : scalar_min(s->cells.reach, s->best.value - s->pair->tolerance);
    if (squared(s->normal) > 0) s->floor = scalar_max(s->floor, gap_of_hulls(s));
}

static cell measure(search *s, const arc *a, const arc *b)
{
    const ball *p = a->hull.control, *q = b->hull.control;
    const ball along_a = ball_step(p[0], p[3], 1), along_b = ball_step(q[0], q[3], 1);
    cell c = {.arcs = {a, b}, .bound = s->floor};
    if (s->best.value < INFINITY)
        c.bound = scalar_max(c.bound, -bezier_reach(&b->hull, negated(s->normal), 1) -
                                          bezier_reach(&a->hull, s->normal, 1));
    if (c.bound > s->cells.reach) return c;
    if (squared(along_b.center) > 0 || along_b.radius != 0) {
        const double guess = crossing_guess(along_a, along_b, sub(q[0].center, p[0].center));
        c.t[1] = crm_nearest_on_chord(q[0], q[3], along(p[0].center, along_a.center, guess));
    }
    vec3 on_b = along(q[0].center, along_b.center, c.t[1]);
    c.t[0] = crm_nearest_on_chord(p[0], p[3], on_b);
    const vec3 on_a = along(p[0].center, along_a.center, c.t[0]);
    if (c.t[0] == 0 || c.t[0] == 1) {
        c.t[1] = crm_nearest_on_chord(q[0], q[3], on_a);
        on_b = along(q[0].center, along_b.center, c.t[1]);
    }
    /* Where the chords meet, the slope of a radius is all that is left of the direction. */
    const vec3 offset = sub(on_b, on_a);
    const double length = norm(offset), square = squared(along_a.center);
    const vec3 n =
        length > s->pair->tolerance / 4
            ? scaled(offset, 1 / length)
            : scaled(along_a.center,
                     -along_a.radius /
                         (scalar_max(square, along_a.radius * along_a.radius) + TINY_DIVISOR));
    c.bound = -bezier_reach(&b->hull, negated(n), 1) - bezier_reach(&a->hull, n, 1);
    if (c.bound < 0) { /* No direction at all is also a choice, and the best where they cross. */
        const vec3 none = vec3_splat(0);
        c.bound =
            scalar_max(c.bound, -bezier_reach(&a->hull, none, 1) - bezier_reach(&b->hull, none, 1));
    }
    if (c.bound <= s->cells.reach && is_stretch(a) && is_stretch(b)) offer(s, &c);
    s->cells.measured++;
    return c;
}

/* Halving the more uneven of two arcs helps most. */
static double unevenness(const curve *chain, const arc *part)
{
    return is_stretch(part) ? bezier_unevenness(&part->hull)
                            : crm_arc_stray(chain, part) + TINY_DIVISOR;
}

static int side_to_halve(const search *s, const arc_cell *c)
{
    const double of_a = unevenness(s->pair->curves[0], c->arcs[0]);
    const double of_b = unevenness(s->pair->curves[1], c->arcs[1]);
    if (scalar_max(of_a, of_b) > s->pair->tolerance / 16) return of_b > of_a;
    /* Both are straight, so only their length can stand in the way. */
    if (is_stretch(c->arcs[0]) != is_stretch(c->arcs[1])) return is_stretch(c->arcs[0]);
    const ball *p = c->arcs[0]->hull.control, *q = c->arcs[1]->hull.control;
    return squared(sub(q[3].center, q[0].center)) > squared(sub(p[3].center, p[0].center));
}

static int judge(arc_search *cells, arc_cell *c, bool last_chance)
{
    (void)last_chance;
    const search *s = (const search *)cells;
    c->bound = scalar_max(c->bound, s->floor);
    /* Where both curves bend away from the best place, its own normal proves it at once. */
    if (c->bound <= s->cells.reach && s->best.value < INFINITY)
        c->bound = scalar_max(c->bound, -crm_arc_reach(c->arcs[1], negated(s->normal)) -
                                            crm_arc_reach(c->arcs[0], s->normal));
    return c->bound > s->cells.reach ? CELL_SETTLED : side_to_halve(s, c);
}

static carom_status measure_half(arc_search *cells, const arc_cell *whole, arc *half, arc_cell *c)
{
    search *s = (search *)cells;
    const int side = half == c->arcs[1];
    if (side == 1 && !is_stretch(whole->arcs[1])) place_arc(&s->pair->b_to_a, half);
    c->bound = measure(s, c->arcs[0], c->arcs[1]).bound;
    /* A bound is lower for a more crooked half, which makes that no likelier to hold the best. */
    c->estimate = is_stretch(half) ? c->bound : c->bound + crm_arc_stray(cells->curves[side], half);
    return CAROM_OK;
}

curve_distance crm_curve_distance(const curve_pair *pair)
{
    search s = {.cells = {{pair->curves[0], pair->curves[1]},
                          measure_half,
                          judge,
                          MOST_LEVELS,
                          pair->exhaustive ? SIZE_MAX : MOST_CELLS,
                          pair->cutoff,
                          INFINITY,
                          0},
                .pair = pair,
                .best.value = INFINITY,
                .floor = -INFINITY};
    const arc a = crm_arc_of(pair->curves[0], pair->pieces[0]);
    arc b = crm_arc_of(pair->curves[1], pair->pieces[1]);
    place_arc(&pair->b_to_a, &b);
    arc_cell whole = {.arcs = {&a, &b}, .bound = measure(&s, &a, &b).bound};
    (void)crm_search_arcs(&s.cells, &whole); /* No measure fails. */
    s.best.lower = scalar_min(s.cells.lower, s.best.value);
    return s.best;
}

curve_distance crm_curve_to_segment(const curve *chain, vec3 from, vec3 to, double tolerance,
                                    double cutoff)
{
    curve_piece only = {bezier_line((ball){from, 0}, (ball){to, 0}), 0, 1};
    const curve line = {.pieces = {&only, 1, 1}};
    curve_distance gap = crm_curve_distance(&(curve_pair){{chain, &line},
                                                          {CAROM_NO_INDEX, 0},
                                                          transform_identity(),
                                                          tolerance,
                                                          cutoff,
                                                          -INFINITY,
                                                          true});
    if (gap.lower <= cutoff) gap.value = scalar_min(gap.value, gap.lower + 2 * tolerance);
    return gap;
}
