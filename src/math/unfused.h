/* Vectors in lanes that round as single ones do, since no product is fused with a sum. With these,
 * the rows of a batch get the bits that scalar code gives a single call. */
#ifndef CAROM_MATH_UNFUSED_H
#define CAROM_MATH_UNFUSED_H

#include "math/vector.h"

LANE_INLINE doubles unfused_dot(dvec3 a, dvec3 b)
{
    return a.z * b.z + (a.y * b.y + a.x * b.x);
}

LANE_INLINE doubles unfused_norm(dvec3 a)
{
    return lane_sqrt(unfused_dot(a, a));
}

LANE_INLINE dvec3 unfused_cross(dvec3 a, dvec3 b)
{
    return (dvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

LANE_INLINE dvec3 unfused_along(dvec3 start, dvec3 direction, doubles amount)
{
    return add(scaled(direction, amount), start);
}

LANE_INLINE dvec3 unfused_projected(dvec3 a, const dvec3 axes[3])
{
    return (dvec3){unfused_dot(a, axes[0]), unfused_dot(a, axes[1]), unfused_dot(a, axes[2])};
}

LANE_INLINE dvec3 unfused_combined(dvec3 a, const dvec3 axes[3])
{
    return unfused_along(unfused_along(scaled(axes[0], a.x), axes[1], a.y), axes[2], a.z);
}

#endif
