/* One pair of convex bodies: a closed form if there is one, and otherwise the searches in turn.
 * The pair fills every lane, since choosing by blends is faster than by branches. */
#include "convex/closed_forms.h"
#include "convex/gjk_lane.h"
#include "convex/mpr.h"

LANE_INLINE pair_lanes in_every_lane(const convex_pair *pair)
{
    const transform *frame = pair->b_to_a;
    return (pair_lanes){
        {dvec3_splat(frame->axes[0]), dvec3_splat(frame->axes[1]), dvec3_splat(frame->axes[2])},
        dvec3_splat(frame->origin),
        dvec3_splat(pair->a->half),
        dvec3_splat(pair->b->half),
        doubles_splat(pair->error),
        doubles_splat(FLAT_TOLERANCE * (pair->a->radius + pair->b->radius) + pair->error)};
}

static bool solve_in_closed_form(const convex_pair *pair, pairing kind, convex_distance *gap)
{
    const pair_lanes lanes = in_every_lane(pair);
    const distance_lanes found = closed_form_distance(kind, &lanes);
    const double distance = doubles_lane(found.distance, 0);
    const core_distance cores = {.distance = distance,
                                 .lower = doubles_lane(found.lower, 0),
                                 .upper = distance,
                                 .normal = dvec3_lane(found.normal, 0),
                                 .on_a = dvec3_lane(found.on_a, 0)};
    *gap = distance_of_bodies(&(difference){.pair = *pair, .scale = 1}, &cores);
    return found.sure != 0;
}

static bool stop_on_axes(const convex_pair *pair, const distance_goal *goal, convex_distance *gap)
{
    const pair_lanes lanes = in_every_lane(pair);
    const box_verdict verdict = judge_boxes(&lanes);
    const double rounding = pair->a->rounding + pair->b->rounding;
    const double apart = doubles_lane(verdict.lower, 0) - pair->error;
    const bool meet = doubles_bits(verdict.meet) != 0;
    *gap = (convex_distance){.lower = apart > 0 ? apart - rounding : -INFINITY,
                             .upper = meet ? -rounding : INFINITY,
                             .normal = goal->guess};
    return gap->lower > goal->cutoff || gap->upper <= goal->enough;
}

/* The latest rounds of a search. */
typedef struct trail {
    vec3 directions[MAX_GJK_ROUNDS], corners[MAX_GJK_ROUNDS];
    int count;
} trail;

LANE_INLINE corner next_corner(const difference *d, dvec3 direction, trail *past)
{
    const vec3 own = dvec3_lane(direction, 0);
    const corner newest = lowest_corner(d, own);
    past->directions[past->count] = own;
    past->corners[past->count++] = newest.point;
    return newest;
}

static void leave_warm(const trail *past, const vec3 *simplex, int corners, warm_start *warm)
{
    warm->count = 0;
    for (int k = corners - 1; k >= 0; k--) {
        int round = past->count - 1;
        while (round > 0 && !vec3_equal(past->corners[round], simplex[k])) round--;
        warm->directions[warm->count++] = unit_or(past->directions[round], vec3_of(0, 0, 1));
    }
}

/* Returns false if one of the `planned` directions led nowhere, as an old one may. They must not
 * lead into EPA either, where the start decides between ways out that are as short. */
LANE_INLINE bool try_rounds(const difference *d, bool with_points, const vec3 *plan, int planned,
                            gjk_lanes *g, trail *past)
{
    g->live = is_positive(doubles_splat(1));
    if (planned > 0) g->direction = dvec3_splat(plan[0]);
    past->count = 0;
    corner newest = next_corner(d, g->direction, past);
    gjk_begin(g, dvec3_splat(newest.point), dvec3_splat(newest.on_a), with_points);
    for (int round = 1; round < MAX_GJK_ROUNDS && doubles_bits(g->live); round++) {
        if (round < planned) g->direction = dvec3_splat(plan[round]);
        newest = next_corner(d, g->direction, past);
        gjk_advance(g, dvec3_splat(newest.point), dvec3_splat(newest.on_a), round, with_points);
    }
    if (planned > 0 && with_points) return g->beyond | g->converged;
    return past->count > planned || (g->beyond | g->converged | g->near);
}

LANE_INLINE void run_rounds(const difference *d, bool with_points, warm_start *warm, gjk_lanes *g,
                            trail *past)
{
    const dvec3 guess = g->direction;
    for (int planned = warm ? (int)warm->count : 0;
         !try_rounds(d, with_points, warm ? warm->directions : NULL, planned, g, past); planned = 0)
        g->direction = guess;
    if (!warm) return;
    vec3 simplex[4];
    for (int i = 0; i < 4; i++) simplex[i] = dvec3_lane(g->corners[i], 0);
    if (g->beyond) simplex[0] = past->corners[past->count - 1];
    leave_warm(past, simplex, g->beyond ? 1 : corners_in_lane(g, 0), warm);
}

/* The three below answer for the sign alone: 1 if the cores are apart, -1 if they overlap, and 0 if
 * that is too close to call. */
static int sign_from_warm(const difference *d, vec3 inner, const warm_start *warm)
{
    dvec3 corners[4];
    corners[3] = dvec3_splat(inner);
    for (uint32_t i = warm->count; i-- > 0;) {
        const vec3 point = lowest_corner(d, warm->directions[i]).point;
        if (dot(point, warm->directions[i]) > 2 * d->pair.error * d->scale) return 1;
        corners[i] = dvec3_splat(point);
    }
    return warm->count >= 3 && surely_enclose(corners[3], corners) ? -1 : 0;
}

static int sign_by_mpr(const difference *d, vec3 inner, warm_start *warm)
{
    mpr_lanes p;
    mpr_start(&p, dvec3_splat(inner), doubles_splat(2 * d->pair.error * d->scale),
              is_positive(doubles_splat(1)));
    trail past;
    past.count = 0;
    for (int round = 0; round < MAX_MPR_ROUNDS && doubles_bits(p.live); round++)
        mpr_advance(&p, dvec3_splat(next_corner(d, p.direction, &past).point), round);
    const int sign = p.beyond ? 1 : surely_enclose(p.inner, p.corners) ? -1 : 0;
    if (warm && sign > 0) leave_warm(&past, &past.corners[past.count - 1], 1, warm);
    if (warm && sign < 0) {
        const vec3 portal[3] = {dvec3_lane(p.corners[0], 0), dvec3_lane(p.corners[1], 0),
                                dvec3_lane(p.corners[2], 0)};
        leave_warm(&past, portal, 3, warm);
    }
    return sign;
}

static int sign_of(const difference *d, warm_start *warm)
{
    const vec3 inner_b = transform_point(d->pair.b_to_a, d->pair.b->inner);
    const vec3 inner = scaled(sub(inner_b, d->pair.a->inner), d->scale);
    const int sign = warm ? sign_from_warm(d, inner, warm) : 0;
    return sign ? sign : sign_by_mpr(d, inner, warm);
}

/* A point of both cores, from four corners that hold the origin. */
static vec3 common_point(const core_distance *gap)
{
    const corner *c = gap->simplex;
    vec3 sum = vec3_splat(0);
    double total = 0;
    for (int i = 0; i < 4; i++) {
        const double volume =
            fabs(dot(c[(i + 1) % 4].point, cross(c[(i + 2) % 4].point, c[(i + 3) % 4].point)));
        sum = along(sum, c[i].on_a, volume);
        total += volume;
    }
    return total > 0 ? scaled(sum, 1 / total) : gap->on_a;
}

/* Returns whether the cores come within `enough`. */
LANE_INLINE bool search(const difference *d, vec3 guess, warm_start *warm, double cutoff,
                        double enough, bool with_points, core_distance *gap)
{
    gjk_lanes g;
    g.direction = unit_or_up(dvec3_splat(guess));
    g.cutoff = doubles_splat(cutoff);
    g.enough = doubles_splat(enough);
    g.tolerance = doubles_splat(d->tolerance);
    trail past;
    run_rounds(d, with_points, warm, &g, &past);
    gap->lower = doubles_lane(g.lower, 0);
    gap->distance = gap->upper = g.enclosed ? 0 : doubles_lane(g.length, 0);
    gap->normal = past.directions[past.count - 1];
    gap->on_a = with_points ? dvec3_lane(g.point_a, 0) : vec3_splat(0);
    if (g.near && with_points) read_simplex(&g, 0, gap);
    if (g.enclosed && with_points) gap->on_a = common_point(gap);
    if (g.beyond | g.converged | g.near) return g.near;
    return crm_gjk_precise(d, cutoff, enough, gap);
}

carom_status KERNEL(crm_convex_distance)(const convex_pair *pair, const distance_goal *goal,
                                         convex_distance *gap)
{
    const double rounding = pair->a->rounding + pair->b->rounding;
    const bool verdict_only = goal->enough >= goal->cutoff && goal->enough + rounding >= 0;
    const pairing kind = pairing_of(pair->a, pair->b);
    if (kind == PAIRING_BOXES) {
        if (verdict_only && stop_on_axes(pair, goal, gap)) return CAROM_OK;
    } else if (kind != PAIRING_SEARCH && solve_in_closed_form(pair, kind, gap)) {
        return CAROM_OK;
    }

    const difference d = difference_of(pair);
    const int sign = verdict_only && goal->cutoff == -rounding ? sign_of(&d, goal->warm) : 0;
    if (sign != 0) {
        *gap = (convex_distance){.lower = sign > 0 ? pair->error - rounding : -INFINITY,
                                 .upper = sign > 0 ? INFINITY : -rounding};
        return CAROM_OK;
    }
    const vec3 guess = squared(goal->guess) > 0 ? goal->guess : pair->b_to_a->origin;
    const double cutoff = (goal->cutoff + rounding + 2 * pair->error) * d.scale;
    const double enough = (goal->enough + rounding) * d.scale;
    core_distance cores;
    const double near = scalar_max(enough, d.touching);
    if (verdict_only)
        (void)search(&d, guess, goal->warm, cutoff, near, false, &cores);
    else if (!(kind == PAIRING_BOXES && KERNEL(crm_sat_depth)(&d, &cores)) &&
             search(&d, guess, goal->warm, cutoff, near, true, &cores) && cores.upper > enough)
        TRY(KERNEL(crm_epa)(&d, cutoff, enough, goal->warm, &cores));
    *gap = distance_of_bodies(&d, &cores);
    return CAROM_OK;
}
