/* A half-space against anything: the other shape's lowest point decides. */
#include "query/distance/separation.h"

/* Planes whose normals are opposite to within this many radians, a few dozen roundings, face each
 * other. Otherwise the rounding of a quaternion would make a floor meet its ceiling. */
static const double PARALLEL = 0x1p-46;

static convex_distance gap_along(vec3 normal, vec3 point_a, double distance, double error)
{
    return (convex_distance){distance, distance - error, distance + error,
                             normal,   point_a,          along(point_a, normal, distance)};
}

static convex_distance between_halfspaces(const shape_pair *pair)
{
    const vec3 up = {0, 0, 1}, other = pair->b_to_a.axes[2], origin = pair->b_to_a.origin;
    const vec3 foot = {origin.x, origin.y, 0};
    if (norm(add(up, other)) <= PARALLEL)
        return gap_along(up, foot, origin.z, pair->error + PARALLEL * norm(origin));
    return (convex_distance){-INFINITY, -INFINITY, -INFINITY, up, foot, origin};
}

static site site_of(shape_point lowest)
{
    return (site){CAROM_NO_INDEX, lowest.part, lowest.triangle};
}

pair_distance crm_halfspace_distance(const shape_pair *pair)
{
    const transform *frame = &pair->b_to_a;
    if (pair->a->kind == pair->b->kind)
        return (pair_distance){between_halfspaces(pair), NO_SITE, NO_SITE};
    if (pair->a->kind == KIND_HALFSPACE) {
        const shape_point lowest =
            crm_shape_support(pair->b, projected(vec3_of(0, 0, -1), frame->axes));
        const vec3 point = transform_point(frame, lowest.point);
        return (pair_distance){
            gap_along(vec3_of(0, 0, 1), vec3_of(point.x, point.y, 0), point.z, pair->error),
            NO_SITE, site_of(lowest)};
    }
    const vec3 down = negated(frame->axes[2]);
    const shape_point lowest = crm_shape_support(pair->a, down);
    return (pair_distance){
        gap_along(down, lowest.point, dot(sub(frame->origin, lowest.point), down), pair->error),
        site_of(lowest), NO_SITE};
}
