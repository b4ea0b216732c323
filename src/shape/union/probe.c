/* Points and rays against the boundary of a union. */
#include "shape/mesh/probe/surface.h"
#include "shape/union/boundary.h"

nearest_point crm_nearest_on_boundary(const triangle_mesh *boundary, vec3 point,
                                      nearest_point of_parts)
{
    if (of_parts.distance > boundary->crack_width) return of_parts;
    nearest_point found =
        crm_probe_point(&boundary->shape, (point_probe){point, INFINITY, PROBE_UNSIGNED});
    /* A point on a seam, or in a flush gap, is in no part. */
    const double rounding = SHAPE_ERROR * boundary->shape.radius;
    if (of_parts.distance > 0 && found.distance <= of_parts.distance + rounding) return of_parts;
    const triangle_source source = boundary->sources[found.triangle];
    /* The facets of a curved part lie within it. */
    const double depth =
        scalar_max(found.distance - boundary->shape.blur, scalar_max(-of_parts.distance, 0));
    const vec3 gradient = found.distance > 0 ? negated(found.gradient) : found.gradient;
    return (nearest_point){0 - depth, along(found.closest, gradient, depth - found.distance),
                           gradient, source.part, source.triangle};
}

ray_hit crm_hit_on_boundary(const carom_shape *whole, const triangle_mesh *boundary,
                            const ray_probe *ray, ray_hit of_parts)
{
    ray_probe endless = *ray;
    endless.length = INFINITY;
    ray_hit hit;
    crm_surface_rays(boundary, &endless, 1, &hit);
    /* From outside, the first face that a ray meets is never buried. */
    if (hit.distance == INFINITY ||
        (fabs(hit.distance - of_parts.distance) > 4 * ray->thickness &&
         crm_probe_point(whole, (point_probe){ray->start, 0, PROBE_SIGNED}).distance >= 0))
        return of_parts;
    const triangle_source source = boundary->sources[hit.triangle];
    return (ray_hit){hit.distance, hit.point, hit.normal, source.part, source.triangle};
}
