/* A revolved shape against any piece. The hull of an arc bounds it, and has exact support points.
 * Where the nearest point of that hull is on the shape itself, as it is wherever the profile
 * bulges, one search of the hull is the whole answer. Elsewhere the arc is halved. */
#include "query/distance/tube.h"
#include "query/members.h"
#include "shape/curve/arc_search.h"

/* A part of an arc's radius: the accuracy of a first search for a depth. */
static const double ROUGH_TOLERANCE = 0x1p-12;

enum { MOST_LEVELS = 120, MOST_CELLS = 200000, SINKING_STEPS = 24 };

/* A depth is proved to within this part of itself. */
static const double DEPTH_TOLERANCE = 0.03;

typedef struct hull_search {
    arc_search cells;
    const shape_pair *pair;
    const convex_body *fixed; /* b's piece, unless that is a tube. */
    vec3 fixed_origin;
    double tolerance, enough;
    bool seeks_depth; /* Of the whole shapes, and not just of two pieces. */
    convex_distance best;
} hull_search;

static const tube_shape *tube_on(const hull_search *s, int side)
{
    return as_tube(side ? s->pair->b : s->pair->a);
}

/* At least the distance from a point to an arc. */
static double distance_from_arc(const curve *chain, const arc *part, vec3 point)
{
    const ball *c = part->hull.control;
    if (chain->discs)
        return scalar_max(norm(vec3_of(point.x, point.y, 0)) - crm_radius_at(chain, part, point.z),
                          0) +
               fabs(point.z - scalar_clamp(point.z, c[0].center.z, c[3].center.z));
    if (!is_stretch(part)) return INFINITY;
    const ball own = bezier_at(&part->hull, crm_nearest_on_chord(c[0], c[3], point)).value;
    return scalar_max(norm(sub(point, own.center)) - own.radius, 0);
}

/* An arc holds a convex body whose support planes are at most this far behind those of its hull. */
static double hollowness(const curve *chain, const arc *part)
{
    const ball *c = part->hull.control;
    if (chain->discs && is_stretch(part) && 2 * c[1].radius >= c[0].radius + c[2].radius &&
        2 * c[2].radius >= c[1].radius + c[3].radius)
        return 0;
    const double stray = crm_arc_stray(chain, part);
    const double thinnest = scalar_min(c[0].radius, c[3].radius) - (is_stretch(part) ? 0 : stray);
    return stray <= thinnest || is_stretch(part) ? 2 * stray : INFINITY;
}

/* A gap is shown by two points, and an overlap by the hulls' hollowness. Mere contact takes either.
 */
static void weigh_doubts(const hull_search *s, arc_cell *c)
{
    const bool meet = c->hulls.lower <= 0, has_depth = s->enough < 0 && c->hulls.upper < 0;
    const vec3 on_b = meet ? c->hulls.point_a : c->hulls.point_b;
    const vec3 points[2] = {c->hulls.point_a, untransform_point(&s->pair->b_to_a, on_b)};
    double hollow[2] = {0, 0};
    for (int k = 0; k < 2 && c->arcs[k]; k++) {
        if (meet) hollow[k] = hollowness(&tube_on(s, k)->body, c->arcs[k]);
        if (!has_depth)
            c->doubts[k] = distance_from_arc(&tube_on(s, k)->body, c->arcs[k], points[k]);
    }
    if (meet && !has_depth && s->fixed)
        c->doubts[1] = scalar_max(
            crm_nearest_on_piece(s->pair, s->fixed, s->fixed_origin, points[1]).distance, 0);
    if (has_depth || (meet && hollow[0] + hollow[1] < c->doubts[0] + c->doubts[1]))
        memcpy(c->doubts, hollow, sizeof hollow);
}

static carom_status measure(hull_search *s, const arc *a, const arc *b, vec3 guess, arc_cell *c)
{
    arc_hull outlines[2] = {{.tube = tube_on(s, 0), .part = a},
                            {.tube = tube_on(s, 1), .part = b, .origin = s->fixed_origin}};
    convex_body own = crm_arc_body(&outlines[0]);
    const convex_body other = b ? crm_arc_body(&outlines[1]) : *s->fixed;
    const bool wants_depth = s->enough < 0;
    /* A search for a mere verdict would give no points. */
    const distance_goal goal = {wants_depth ? s->cells.reach
                                            : scalar_max(s->cells.reach, s->tolerance),
                                wants_depth ? -INFINITY : 0, guess, NULL};
    *c = (arc_cell){.arcs = {a, b}};
    s->cells.measured++;
    /* A deep overlap needs few digits, and round shapes are slow to give more. */
    const double fine = own.curve_tolerance, rough = ROUGH_TOLERANCE * own.radius;
    for (int pass = !s->seeks_depth || rough <= fine; pass < 2; pass++) {
        own.curve_tolerance = pass == 0 ? rough : fine;
        TRY(crm_distance_of_bodies(s->pair, &own, outlines[0].origin, &other, outlines[1].origin,
                                   &goal, &c->hulls));
        if (c->hulls.lower > s->cells.reach || DEPTH_TOLERANCE * c->hulls.upper < -rough) break;
    }
    c->bound = c->estimate = c->hulls.lower;
    if (c->bound <= s->cells.reach) weigh_doubts(s, c);
    return CAROM_OK;
}

/* From either whole shape, or from b's piece. Both the point and the answer are in a's frame. */
static nearest_point nearest_on(const hull_search *s, int side, vec3 point)
{
    if (side == 0) return crm_shape_nearest(s->pair->a, point);
    const vec3 seen = untransform_point(&s->pair->b_to_a, point);
    nearest_point found = s->fixed ? crm_nearest_on_piece(s->pair, s->fixed, s->fixed_origin, seen)
                                   : crm_shape_nearest(s->pair->b, seen);
    found.gradient = transform_direction(&s->pair->b_to_a, found.gradient);
    return found;
}

/* What lies flat between two slices is deep in neither. So a point where the shapes meet is moved
 * within the other shape, for as long as that takes it deeper into the revolved `host`. */
static void sink_into(hull_search *s, int host, const convex_distance *gap)
{
    vec3 point = host ? gap->point_a : gap->point_b,
         out = host ? negated(gap->normal) : gap->normal;
    const nearest_point own = nearest_on(s, host, host ? gap->point_b : gap->point_a);
    if (dot(own.gradient, out) > 0.99 &&
        own.distance > DEPTH_TOLERANCE * gap->upper - 4 * s->tolerance)
        return; /* The slice is left through the true surface. */
    double depth = -INFINITY, step = 0;
    for (int i = 0; i < SINKING_STEPS && (i == 0 || step > s->tolerance); i++) {
        vec3 ahead = along(point, out, -step);
        const nearest_point guest = nearest_on(s, !host, ahead);
        ahead = along(ahead, guest.gradient, -scalar_max(guest.distance, 0));
        const nearest_point seen = nearest_on(s, host, ahead);
        const double there = -seen.distance - scalar_min(guest.distance, 0) - s->tolerance;
        step = i == 0 ? tube_on(s, host)->thickness / 4 : there > depth ? step : step / 4;
        if (there <= depth) continue;
        depth = there;
        point = ahead;
        out = seen.gradient;
    }
    if (-depth < s->best.upper)
        s->best =
            (convex_distance){-depth, -depth, -depth, host ? negated(out) : out, point, point};
}

static void sink(hull_search *s, convex_distance gap)
{
    sink_into(s, 0, &gap);
    if (s->pair->b->type == CAROM_REVOLVED) sink_into(s, 1, &gap);
}

static bool merely_touches(const hull_search *s)
{
    return s->seeks_depth && s->best.upper > -2 * pair_accuracy(s->pair);
}

/* Takes what a cell proves, and returns whether halving it could add nothing. */
static bool settle(hull_search *s, const arc_cell *c, bool last_chance)
{
    const double doubt = c->doubts[0] + c->doubts[1];
    const double upper = (s->enough < 0 ? c->hulls.upper : scalar_max(c->hulls.upper, 0)) + doubt;
    const bool has_depth = s->enough < 0 && upper < 0;
    const double tolerance = scalar_max(s->tolerance, has_depth ? -DEPTH_TOLERANCE * upper : 0);
    const bool settled = doubt <= tolerance || last_chance;
    if (!settled && !has_depth) {
        s->cells.reach = scalar_min(s->cells.reach, scalar_max(upper, 0) + s->tolerance);
        return false;
    }
    if (upper < s->best.upper || s->best.distance == INFINITY) {
        s->best = c->hulls;
        s->best.upper = upper;
    }
    if (settled && c->hulls.lower <= s->tolerance && merely_touches(s)) sink(s, c->hulls);
    double least = scalar_min(settled ? c->hulls.distance : upper, s->best.upper) - tolerance;
    if (merely_touches(s)) least = scalar_max(least, s->tolerance); /* Other places may go deep. */
    s->cells.reach =
        c->hulls.lower <= s->enough && settled ? -INFINITY : scalar_min(s->cells.reach, least);
    return settled;
}

static int judge(arc_search *cells, arc_cell *c, bool last_chance)
{
    if (settle((hull_search *)cells, c, last_chance)) return CELL_SETTLED;
    return c->arcs[1] && c->doubts[1] > c->doubts[0];
}

/* NOLINTNEXTLINE(readability-non-const-parameter): an arc_search's measure. */
static carom_status measure_half(arc_search *cells, const arc_cell *whole, arc *half, arc_cell *c)
{
    (void)half;
    return measure((hull_search *)cells, c->arcs[0], c->arcs[1], whole->hulls.normal, c);
}

carom_status crm_revolved_distance(const shape_pair *pair, const uint32_t pieces[2],
                                   const distance_goal *goal, convex_distance *gap)
{
    const bool two_tubes = pair->b->kind == KIND_TUBE;
    const double radii = pair->a->radius + (two_tubes ? pair->b->radius : 0);
    hull_search s = {
        .cells = {{&as_tube(pair->a)->body, two_tubes ? &as_tube(pair->b)->body : NULL},
                  measure_half,
                  judge,
                  MOST_LEVELS,
                  MOST_CELLS,
                  goal->cutoff,
                  INFINITY,
                  0},
        .pair = pair,
        .tolerance = CURVE_TOLERANCE / 4 * radii + 4 * pair->error + TINY_LENGTH,
        .enough = goal->enough,
        .seeks_depth = goal->enough < 0 && pieces[0] == CAROM_NO_INDEX,
        .best = {.distance = INFINITY, .upper = INFINITY}};
    convex_body room;
    arc arcs[2] = {crm_arc_of(&tube_on(&s, 0)->body, pieces[0])};
    if (two_tubes)
        arcs[1] = crm_arc_of(&tube_on(&s, 1)->body, pieces[1]);
    else
        s.fixed = crm_piece_body(pair->b, pieces[1], &room, &s.fixed_origin);
    arc_cell whole;
    TRY(measure(&s, &arcs[0], two_tubes ? &arcs[1] : NULL, vec3_splat(0), &whole));
    TRY(crm_search_arcs(&s.cells, &whole));
    if (s.seeks_depth && !merely_touches(&s)) sink(&s, s.best);
    *gap = s.best;
    gap->lower = scalar_min(s.cells.lower, s.best.distance);
    return CAROM_OK;
}
