/* A revolved shape against any piece. The hull of an arc bounds it, and has exact support points.
 * Where the nearest point of that hull is on the shape itself, as it is wherever the profile
 * bulges, one search of the hull is the whole answer. Elsewhere the arc is halved. */
#include "query/members.h"
#include "query/tube_gap.h"

enum { MOST_LEVELS = 120, MOST_CELLS = 200000 };

/* A depth is proved to within this part of itself. */
static const double DEPTH_TOLERANCE = 0.03;

typedef struct cell {
    const arc *arcs[2]; /* The second is NULL unless b is a tube. */
    convex_gap gap;     /* Of the hulls. */
    double doubts[2];   /* What each shape may add to that. */
} cell;

typedef struct hull_search {
    const shape_pair *pair;
    const convex_body *fixed; /* b's piece, unless that is a tube. */
    vec3 fixed_origin;
    double tolerance, enough, reach, lower;
    size_t cells;
    convex_gap best;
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
static void weigh_doubts(const hull_search *s, cell *c)
{
    const bool meet = c->gap.lower <= 0, has_depth = s->enough < 0 && c->gap.upper < 0;
    const vec3 on_b = meet ? c->gap.point_a : c->gap.point_b;
    const vec3 points[2] = {c->gap.point_a, untransform_point(&s->pair->b_to_a, on_b)};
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

static carom_status measure(hull_search *s, const arc *a, const arc *b, vec3 guess, cell *c)
{
    arc_hull outlines[2] = {{.tube = tube_on(s, 0), .part = a},
                            {.tube = tube_on(s, 1), .part = b, .origin = s->fixed_origin}};
    const convex_body own = crm_arc_body(&outlines[0]);
    const convex_body other = b ? crm_arc_body(&outlines[1]) : *s->fixed;
    const bool wants_depth = s->enough < 0;
    /* A search for a mere verdict would give no points. */
    const gap_goal goal = {wants_depth ? s->reach : scalar_max(s->reach, s->tolerance),
                           wants_depth ? -INFINITY : 0, guess, NULL};
    *c = (cell){.arcs = {a, b}};
    s->cells++;
    TRY(crm_gap_of_bodies(s->pair, &own, outlines[0].origin, &other, outlines[1].origin, &goal,
                          &c->gap));
    if (c->gap.lower > s->reach) return CAROM_OK;
    weigh_doubts(s, c);
    return CAROM_OK;
}

/* Takes what a cell proves, and returns whether halving it could add nothing. */
static bool settle(hull_search *s, const cell *c, bool last_chance)
{
    const double doubt = c->doubts[0] + c->doubts[1];
    const double upper = (s->enough < 0 ? c->gap.upper : scalar_max(c->gap.upper, 0)) + doubt;
    const bool has_depth = s->enough < 0 && upper < 0;
    const double tolerance = scalar_max(s->tolerance, has_depth ? -DEPTH_TOLERANCE * upper : 0);
    const bool settled = doubt <= tolerance || last_chance;
    if (!settled && !has_depth) {
        s->reach = scalar_min(s->reach, scalar_max(upper, 0) + s->tolerance);
        return false;
    }
    if (upper < s->best.upper || s->best.distance == INFINITY) {
        s->best = c->gap;
        s->best.upper = upper;
    }
    const double least = settled ? c->gap.distance : upper;
    s->reach =
        c->gap.lower <= s->enough && settled ? -INFINITY : scalar_min(s->reach, least - tolerance);
    return settled;
}

static carom_status explore(hull_search *s, const cell *c, int level)
{
    if (c->gap.lower > s->reach || settle(s, c, level == MOST_LEVELS || s->cells > MOST_CELLS)) {
        s->lower = scalar_min(s->lower, c->gap.lower);
        return CAROM_OK;
    }
    const int side = c->arcs[1] && c->doubts[1] > c->doubts[0];
    arc halves[2];
    cell parts[2];
    crm_halve_arc(&tube_on(s, side)->body, c->arcs[side], halves);
    for (int i = 0; i < 2; i++)
        TRY(measure(s, side ? c->arcs[0] : &halves[i], side ? &halves[i] : c->arcs[1],
                    c->gap.normal, &parts[i]));
    const int first = parts[1].gap.lower < parts[0].gap.lower;
    TRY(explore(s, &parts[first], level + 1));
    return explore(s, &parts[!first], level + 1);
}

carom_status crm_revolved_gap(const shape_pair *pair, const uint32_t pieces[2],
                              const gap_goal *goal, convex_gap *gap)
{
    const bool two_tubes = pair->b->kind == KIND_TUBE;
    const double radii = pair->a->radius + (two_tubes ? pair->b->radius : 0);
    hull_search s = {.pair = pair,
                     .tolerance = CURVE_TOLERANCE / 4 * radii + 4 * pair->error + 1e-150,
                     .enough = goal->enough,
                     .reach = goal->cutoff,
                     .lower = INFINITY,
                     .best = {.distance = INFINITY, .upper = INFINITY}};
    convex_body room;
    arc arcs[2] = {crm_arc_of(&tube_on(&s, 0)->body, pieces[0])};
    if (two_tubes)
        arcs[1] = crm_arc_of(&tube_on(&s, 1)->body, pieces[1]);
    else
        s.fixed = crm_piece_body(pair->b, pieces[1], &room, &s.fixed_origin);
    cell whole;
    TRY(measure(&s, &arcs[0], two_tubes ? &arcs[1] : NULL, vec3_splat(0), &whole));
    TRY(explore(&s, &whole, 0));
    *gap = s.best;
    gap->lower = scalar_min(s.lower, s.best.distance);
    return CAROM_OK;
}
