#include "sim/deformable/springs.h"

/* Leaves in `moves` how far the two ends of each spring are to close on each other. */
LANE_INLINE void find_moves(spring_bundle *own, unsigned at, const vec3 *points,
                            double_block *moves)
{
    dvec3 ends[2];
    for (int side = 0; side < 2; side++) {
        const char *rows[DOUBLE_LANES];
        for (unsigned lane = 0; lane < DOUBLE_LANES; lane++)
            rows[lane] = (const char *)&points[own->ends[side][at + lane]];
        ends[side] = dvec3_from_rows(rows, 0);
    }
    const dvec3 edge = sub(ends[1], ends[0]);
    const doubles zero = doubles_splat(0), length = lane_sqrt(dot(edge, edge));
    const doubles rest = doubles_load(own->length + at), share = doubles_load(own->share + at);
    const doubles stretch = length - rest;
    const doubles buckled = lane_min(lane_max(stretch, -own->give * rest), zero);
    const doubles limit = doubles_load(own->limit + at), least = own->stretch_limit * rest;
    const doubles excess = lane_max(stretch - limit, zero);
    doubles_store(own->limit + at,
                  limit +
                      own->yielding * (least + YIELD * lane_max(stretch - least, zero) - limit));
    const doubles firm = stretch - (1 - BUCKLED) * buckled, lag = doubles_load(own->lag + at);
    const doubles slope = lane_select(lane_less(stretch, zero) & lane_at_most(buckled, stretch),
                                      doubles_splat(BUCKLED), doubles_splat(1));
    const doubles pull =
        share * (firm + doubles_load(own->damped + at) * (slope * (firm - lag) - firm)) +
        (1 - share) * excess;
    /* Its true stretch is less than it sees by half of its pull; see swept_share(). */
    doubles_store(own->lag + at, lag + own->following * (firm - 0.5 * slope * pull - lag));
    dvec3_store(moves, at, scaled(edge, pull / (length + TINY_LENGTH)));
}

void KERNEL(crm_pull_springs)(const spring_bundles *bundles, vec3 *points)
{
    for (size_t i = 0; i < bundles->count; i++) {
        spring_bundle *own = &bundles->items[i];
        double_block moves;
        for (unsigned at = 0; at < own->count; at += DOUBLE_LANES)
            find_moves(own, at, points, &moves);
        for (unsigned lane = 0; lane < own->count; lane++) {
            const vec3 move = double_block_get(&moves, lane);
            vec3 *first = &points[own->ends[0][lane]], *second = &points[own->ends[1][lane]];
            *first = along(*first, move, own->first_part[lane]);
            *second = along(*second, move, own->first_part[lane] - 1);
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
