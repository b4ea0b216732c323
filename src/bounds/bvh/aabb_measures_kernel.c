#include "bounds/bvh/aabb_measures.h"

/* Covers the few roundings in a bound. */
static const double ROUNDED_DOWN = 1 - 0x1p-49;

unsigned KERNEL(crm_box_distances)(const void *query, const aabb_block *boxes, unsigned width,
                                   double reach, double bounds[BLOCK])
{
    const aabb *box = query;
    const dvec3 lower = dvec3_splat(box->lower), upper = dvec3_splat(box->upper);
    unsigned near = 0;
    for (unsigned at = 0; at < width; at += DOUBLE_LANES) {
        const dvec3 gaps = highest(sub(lower, dvec3_load(&boxes->upper, at)),
                                   sub(dvec3_load(&boxes->lower, at), upper));
        const doubles distance = norm(highest(gaps, dvec3_splat(vec3_splat(0)))) * ROUNDED_DOWN;
        doubles_store(bounds + at, distance);
        near |= doubles_bits(lane_at_most(distance, doubles_splat(reach))) << at;
    }
    return near;
}

unsigned KERNEL(crm_box_entries)(const void *query, const aabb_block *boxes, unsigned width,
                                 double reach, double bounds[BLOCK])
{
    const thick_ray *ray = query;
    const dvec3 start = dvec3_splat(ray->start), inverse = dvec3_splat(ray->inverse);
    const dvec3 thickness = dvec3_splat(vec3_splat(ray->thickness));
    unsigned met = 0;
    for (unsigned at = 0; at < width; at += DOUBLE_LANES) {
        const dvec3 low = times(sub(sub(dvec3_load(&boxes->lower, at), start), thickness), inverse);
        const dvec3 high =
            times(add(sub(dvec3_load(&boxes->upper, at), start), thickness), inverse);
        const doubles enters =
            lane_max(largest(lowest(low, high)), doubles_splat(0)) * ROUNDED_DOWN;
        const doubles leaves = -largest(negated(highest(low, high)));
        doubles_store(bounds + at, enters);
        met |= doubles_bits(lane_at_most(enters, lane_min(leaves, doubles_splat(reach)))) << at;
    }
    return met;
}
