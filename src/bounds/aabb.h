/* Axis-aligned boxes. */
#ifndef CAROM_BOUNDS_AABB_H
#define CAROM_BOUNDS_AABB_H

#include "math/vector.h"

typedef carom_aabb aabb;

static inline aabb aabb_empty(void)
{
    return (aabb){vec3_splat(INFINITY), vec3_splat(-INFINITY)};
}

static inline aabb aabb_union(aabb a, aabb b)
{
    return (aabb){lowest(a.lower, b.lower), highest(a.upper, b.upper)};
}

static inline aabb aabb_with(aabb box, vec3 point)
{
    return aabb_union(box, (aabb){point, point});
}

static inline aabb aabb_grown(aabb box, double reach)
{
    return (aabb){sub(box.lower, vec3_splat(reach)), add(box.upper, vec3_splat(reach))};
}

static inline vec3 aabb_centre(aabb box)
{
    return scaled(add(box.lower, box.upper), 0.5);
}

static inline vec3 aabb_sides(aabb box)
{
    return sub(box.upper, box.lower);
}

static inline double aabb_distance(aabb a, aabb b)
{
    const vec3 gap = highest(sub(a.lower, b.upper), sub(b.lower, a.upper));
    return norm(highest(gap, vec3_splat(0)));
}

#endif
