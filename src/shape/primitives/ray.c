/* Where a ray first meets a primitive.
 *
 * The ray advances only to planes that it must cross to reach the shape, and stops when the shape
 * is within its thickness. This is Newton's method on a convex function, as in van den Bergen, "Ray
 * Casting against General Convex Objects" (2004). Closed forms supply only the first step, which
 * for most shapes is the last, so their special cases cannot lose a hit. */
#include "shape/primitives/primitive.h"

/* At its slowest, along a tangent, a step quarters the gap. */
enum { MAX_STEPS = 128 };

static double slab_entry(double start, double slope, double half)
{
    const double gap = fabs(start) - half, closing = start > 0 ? -slope : slope;
    return gap > 0 && closing > 0 ? gap / closing : 0;
}

/* Where the ray enters the ellipsoid with radii 1 / `inverse`, or else passes nearest to it. */
static double ellipsoid_entry(const ray_probe *ray, vec3 inverse)
{
    const vec3 start = times(ray->start, inverse), step = times(ray->direction, inverse);
    if (!(squared(step) > 0)) return 0;
    const double middle = -dot(start, step) / squared(step);
    return middle - sqrt(scalar_max(1 - squared(along(start, step, middle)), 0) / squared(step));
}

/* A length for which the ray is sure to stay `skin` clear of the shape. */
static double first_step(const carom_shape *shape, const ray_probe *ray, double skin)
{
    const vec3 half = add(shape->bounds.upper, vec3_splat(skin));
    const vec3 entries = {slab_entry(ray->start.x, ray->direction.x, half.x),
                          slab_entry(ray->start.y, ray->direction.y, half.y),
                          slab_entry(ray->start.z, ray->direction.z, half.z)};
    const primitive_ops *own = shape->ops->primitive;
    if (!own->envelope || !(skin > 0)) return largest(entries);
    return scalar_max(largest(entries), ellipsoid_entry(ray, own->envelope(shape, skin)));
}

static nearest_point nearest_to(const carom_shape *shape, vec3 point)
{
    return shape->ops->point(shape, (point_probe){point, INFINITY, PROBE_SIGNED});
}

/* For a ray that starts outside. Steps aim half a thickness short, so rounding never carries one
 * through a flat shape. */
static ray_hit approach(const carom_shape *shape, const ray_probe *ray, double distance)
{
    const double skin = ray->thickness / 2;
    const double end = shape->radius + ray->thickness - dot(ray->start, ray->direction);
    for (int step = 0; distance <= end; step++) {
        const vec3 point = along(ray->start, ray->direction, distance);
        const nearest_point near = nearest_to(shape, point);
        const double closing = -dot(near.gradient, ray->direction);
        if (near.distance <= ray->thickness || step == MAX_STEPS) {
            /* A ray that comes in steeply can safely go the rest of the way. */
            if (closing > 0.25 && step < MAX_STEPS) distance += near.distance / closing;
            return (ray_hit){scalar_max(distance, 0), near.closest, near.gradient, CAROM_NO_INDEX,
                             CAROM_NO_INDEX};
        }
        if (closing <= 0) break;
        distance += (near.distance - skin) / closing;
    }
    return ray_miss();
}

ray_hit crm_primitive_ray(const carom_shape *primitive, const ray_probe *ray)
{
    const double skin = ray->thickness / 2, clear = first_step(primitive, ray, skin);
    if (clear > 0) return approach(primitive, ray, clear);
    const nearest_point near = nearest_to(primitive, ray->start);
    if (near.distance > ray->thickness) return approach(primitive, ray, 0);
    if (near.distance >= -ray->thickness)
        return (ray_hit){0, near.closest, near.gradient, CAROM_NO_INDEX, CAROM_NO_INDEX};

    /* The way out is the way in for a ray that comes back from beyond the shape. */
    const double beyond = 1.25 * primitive->radius - dot(ray->start, ray->direction);
    const ray_probe back = {along(ray->start, ray->direction, beyond), negated(ray->direction),
                            beyond, ray->thickness};
    ray_hit hit = approach(primitive, &back, first_step(primitive, &back, skin));
    hit.distance = scalar_max(beyond - hit.distance, 0);
    return hit;
}
