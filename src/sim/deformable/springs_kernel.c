#include "sim/deformable/springs.h"

/* Leaves in `moved` where the two ends of each spring go. */
LANE_INLINE void move_ends(spring_bundle *own, unsigned at, const vec3 *points,
                           vec3 moved[2][BUNDLED_SPRINGS])
{
    dvec3 ends[2];
    for (int side = 0; side < 2; side++) {
        const char *rows[DOUBLE_LANES];
        for (unsigned lane = 0; lane < DOUBLE_LANES; lane++)
            rows[lane] = (const char *)&points[own->ends[side][at + lane]];
        ends[side] = dvec3_from_rows(rows, 0);
    }
    const dvec3 edge = sub(ends[1], ends[0]);
    /* The root and the quotient are both slow, so neither waits for the other. */
    const doubles square = dot(edge, edge), zero = doubles_splat(0), length = lane_sqrt(square),
                  inverse = length * (1 / (square + TINY_DIVISOR));
    const doubles rest = doubles_load(own->length + at), share = doubles_load(own->share + at);
    const doubles stretch = length - rest;
    const doubles buckled = lane_min(lane_max(stretch, -own->give * rest), zero);
    const doubles limit = doubles_load(own->limit + at), least = own->stretch_limit * rest;
    const doubles excess = lane_max(stretch - limit, zero);
    if (own->yielding > 0)
        doubles_store(own->limit + at,
                      limit + own->yielding *
                                  (least + YIELD * lane_max(stretch - least, zero) - limit));
    const doubles firm = stretch - (1 - BUCKLED) * buckled, lag = doubles_load(own->lag + at);
    const doubles slope = lane_select(lane_less(stretch, zero) & lane_at_most(buckled, stretch),
                                      doubles_splat(BUCKLED), doubles_splat(1));
    const doubles damped = doubles_load(own->damped + at), elastic = share - damped;
    const doubles pull = (elastic * firm + (1 - share) * excess) + (damped * slope) * (firm - lag);
    /* Its true stretch is less than it sees by half of its pull; see swept_share(). */
    doubles_store(own->lag + at, lag + own->following * (firm - 0.5 * slope * pull - lag));
    const doubles closing = pull * inverse, first = doubles_load(own->first_part + at);
    dvec3_store_rows(moved[0] + at, along(ends[0], edge, closing * first));
    dvec3_store_rows(moved[1] + at, along(ends[1], edge, closing * (first - 1)));
}

void KERNEL(crm_pull_springs)(const spring_bundles *bundles, vec3 *points)
{
    for (size_t i = 0; i < bundles->count; i++) {
        spring_bundle *own = &bundles->items[i];
        vec3 moved[2][BUNDLED_SPRINGS];
        for (unsigned at = 0; at < own->count; at += DOUBLE_LANES)
            move_ends(own, at, points, moved);
        for (unsigned lane = 0; lane < own->count; lane++) {
            points[own->ends[0][lane]] = moved[0][lane];
            points[own->ends[1][lane]] = moved[1][lane];
        }
    }
}

void KERNEL(crm_carry_points)(size_t count, const vec3 *falls, vec3 *previous, vec3 *points)
{
    const double *fall = &falls->x;
    double *before = &previous->x, *now = &points->x;
    size_t i = 0;
    for (; i + DOUBLE_LANES <= 3 * count; i += DOUBLE_LANES) {
        const doubles here = doubles_load(now + i);
        doubles_store(now + i, here + (here - doubles_load(before + i) + doubles_load(fall + i)));
        doubles_store(before + i, here);
    }
    for (; i < 3 * count; i++) {
        const double here = now[i];
        now[i] = here + (here - before[i] + fall[i]);
        before[i] = here;
    }
}
