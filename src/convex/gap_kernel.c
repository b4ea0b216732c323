/* One pair of convex bodies: a closed form if there is one, and otherwise the searches in turn.
 * The pair fills every lane, since choosing by blends is faster than by branches. */
#include "convex/closed_forms.h"
#include "convex/gjk_lane.h"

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

static bool solve_in_closed_form(const convex_pair *pair, pairing kind, convex_gap *gap)
{
    const pair_lanes lanes = in_every_lane(pair);
    const gap_lanes found = closed_form_gap(kind, &lanes);
    const double distance = doubles_lane(found.distance, 0);
    const core_gap cores = {.distance = distance,
                            .lower = doubles_lane(found.lower, 0),
                            .upper = distance,
                            .normal = dvec3_lane(found.normal, 0),
                            .on_a = dvec3_lane(found.on_a, 0)};
    *gap = gap_of_bodies(&(difference){.pair = *pair, .scale = 1}, &cores);
    return found.sure != 0;
}

static bool stop_on_axes(const convex_pair *pair, const gap_goal *goal, convex_gap *gap)
{
    const pair_lanes lanes = in_every_lane(pair);
    const box_verdict verdict = judge_boxes(&lanes);
    const double rounding = pair->a->rounding + pair->b->rounding;
    const double apart = doubles_lane(verdict.lower, 0) - pair->error;
    const bool meet = doubles_bits(verdict.meet) != 0;
    *gap = (convex_gap){.lower = apart > 0 ? apart - rounding : -INFINITY,
                        .upper = meet ? -rounding : INFINITY,
                        .normal = goal->guess};
    return gap->lower > goal->cutoff || gap->upper <= goal->enough;
}

/* Returns whether the cores come within `enough`. */
LANE_INLINE bool search(const difference *d, vec3 guess, double cutoff, double enough,
                        bool with_points, core_gap *gap)
{
    gjk_lanes g;
    g.direction = unit_or_up(dvec3_splat(guess));
    g.cutoff = doubles_splat(cutoff);
    g.enough = doubles_splat(enough);
    g.tolerance = doubles_splat(d->tolerance);
    g.live = is_positive(doubles_splat(1));
    vec3 direction = dvec3_lane(g.direction, 0);
    corner newest = lowest_corner(d, direction);
    gjk_begin(&g, dvec3_splat(newest.point), dvec3_splat(newest.on_a), with_points);
    for (int round = 1; round < MAX_GJK_ROUNDS && doubles_bits(g.live); round++) {
        direction = dvec3_lane(g.direction, 0);
        newest = lowest_corner(d, direction);
        gjk_advance(&g, dvec3_splat(newest.point), dvec3_splat(newest.on_a), round, with_points);
    }

    gap->lower = doubles_lane(g.lower, 0);
    gap->distance = gap->upper = g.enclosed ? 0 : doubles_lane(g.length, 0);
    gap->normal = direction;
    gap->on_a = with_points ? dvec3_lane(g.point_a, 0) : newest.on_a;
    if (g.near && with_points) read_simplex(&g, 0, gap);
    if (g.beyond | g.converged | g.near) return g.near;
    return crm_search_with_care(d, cutoff, enough, gap);
}

carom_status KERNEL(crm_convex_gap)(const convex_pair *pair, const gap_goal *goal, convex_gap *gap)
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
    const vec3 guess = squared(goal->guess) > 0 ? goal->guess : pair->b_to_a->origin;
    const double cutoff = (goal->cutoff + rounding + 2 * pair->error) * d.scale;
    const double enough = (goal->enough + rounding) * d.scale;
    core_gap cores;
    if (verdict_only)
        (void)search(&d, guess, cutoff, scalar_max(enough, d.touching), false, &cores);
    else if (search(&d, guess, cutoff, scalar_max(enough, d.touching), true, &cores) &&
             cores.upper > enough)
        TRY(KERNEL(crm_measure_overlap)(&d, cutoff, enough, &cores));
    *gap = gap_of_bodies(&d, &cores);
    return CAROM_OK;
}
