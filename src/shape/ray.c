#include "shape/ray.h"

#include "shape/ops.h"

#include <assert.h>

/* Thickens a ray and moves its start up to a finite shape, and returns how far. If the ray cannot
 * meet the shape, its length becomes negative. */
static double draw_up(const carom_shape *shape, ray_probe *ray)
{
    const double middle = -dot(ray->start, ray->direction);
    const double passing = norm(along(ray->start, ray->direction, middle));
    ray->thickness += RAY_ROUNDING * (shape->radius + fabs(middle) + passing) + shape->slack;
    const double radius = shape->radius + 2 * ray->thickness;
    if (ray->length < 0 || passing > radius || middle < -radius || middle - radius > ray->length) {
        ray->length = -1;
        return 0;
    }
    const double skipped = scalar_max(middle - 2 * radius, 0);
    ray->start = along(ray->start, ray->direction, skipped);
    ray->length = scalar_max(ray->length - skipped, 0) + ray->thickness;
    return skipped;
}

void crm_cast_near_rays(const carom_shape *shape, const ray_probe *rays, unsigned count,
                        ray_hit *hits)
{
    const shape_ops *ops = shape->ops;
    if (ops->rays) ops->rays(shape, rays, count, hits);
    for (unsigned i = 0; i < count && !ops->rays; i++)
        hits[i] = rays[i].length < 0 ? ray_miss() : ops->ray(shape, &rays[i]);
}

void crm_probe_rays(const carom_shape *shape, ray_probe *rays, unsigned count, ray_hit *hits)
{
    assert(count <= MAX_RAYS);
    double skipped[MAX_RAYS];
    for (unsigned i = 0; i < count; i++)
        skipped[i] = shape_is_finite(shape) ? draw_up(shape, &rays[i]) : 0;
    crm_cast_near_rays(shape, rays, count, hits);
    for (unsigned i = 0; i < count; i++) hits[i].distance += skipped[i];
}
