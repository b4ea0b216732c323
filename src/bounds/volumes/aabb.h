/* Axis-aligned boxes. */
#ifndef CAROM_BOUNDS_VOLUMES_AABB_H
#define CAROM_BOUNDS_VOLUMES_AABB_H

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

/* Of a box with these sides. Rays meet it in proportion to that. */
static inline double aabb_half_area(vec3 sides)
{
    return sides.x * sides.y + sides.y * sides.z + sides.z * sides.x;
}

static inline bool aabb_overlap(aabb a, aabb b)
{
    return a.lower.x <= b.upper.x && b.lower.x <= a.upper.x && a.lower.y <= b.upper.y &&
           b.lower.y <= a.upper.y && a.lower.z <= b.upper.z && b.lower.z <= a.upper.z;
}

/* Cuts a box off where differences of its coordinates are still finite. */
static inline aabb aabb_finite_part(aabb box)
{
    const vec3 high = vec3_splat(1e300), low = negated(high);
    return (aabb){lowest(highest(box.lower, low), high), lowest(highest(box.upper, low), high)};
}

static inline double aabb_distance(aabb a, aabb b)
{
    const vec3 gap = highest(sub(a.lower, b.upper), sub(b.lower, a.upper));
    return norm(highest(gap, vec3_splat(0)));
}

#endif
