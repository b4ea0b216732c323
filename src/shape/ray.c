#include "shape/ray.h"

#include "shape/compound/compound.h"
#include "shape/mesh/probe/surface.h"
#include "shape/curve/tube.h"

static ray_hit halfspace_ray(const ray_probe *ray)
{
    const double distance =
        fabs(ray->start.z) <= ray->thickness ? 0 : -ray->start.z / ray->direction.z;
    /* Far beyond where anything can be, and still short of overflow. */
    if (!(distance >= 0 && distance < 1e200)) return ray_miss();
    const vec3 point = along(ray->start, ray->direction, distance);
    return (ray_hit){distance, {point.x, point.y, 0}, {0, 0, 1}, CAROM_NO_INDEX, CAROM_NO_INDEX};
}

typedef struct member_search {
    const compound_shape *compound;
    ray_probe ray;
    ray_hit best;
    uint32_t member;
} member_search;

/* Ties go to the earlier member. */
static carom_status keep_first(void *data, uint32_t index, double *reach)
{
    member_search *search = data;
    const compound_member *member = &search->compound->members[index];
    const transform *frame = &member->frame;
    ray_probe seen = {untransform_point(frame, search->ray.start),
                      projected(search->ray.direction, frame->axes), *reach, search->ray.thickness};
    ray_hit hit;
    crm_probe_rays(member->shape, &seen, 1, &hit);
    if (hit.distance > search->best.distance ||
        (hit.distance == search->best.distance && index >= search->member))
        return CAROM_OK;
    search->best = (ray_hit){hit.distance, transform_point(frame, hit.point),
                             transform_direction(frame, hit.normal), member->part, hit.triangle};
    search->member = index;
    *reach = scalar_min(hit.distance, *reach);
    return CAROM_OK;
}

static ray_hit compound_ray(const compound_shape *compound, ray_probe ray)
{
    member_search search = {compound, ray, ray_miss(), 0};
    (void)crm_aabb_tree_along(&compound->tree, ray.start, ray.direction, 4 * ray.thickness,
                              &ray.length, keep_first, &search);
    return search.best;
}

/* For a shape with no triangles of its own. */
static ray_hit other_ray(const carom_shape *shape, const ray_probe *ray)
{
    if (ray->length < 0) return ray_miss();
    if (shape->kind == KIND_COMPOUND) return compound_ray(as_compound(shape), *ray);
    if (shape->type == CAROM_SWEPT) return crm_swept_ray(as_tube(shape), ray);
    if (shape->type == CAROM_REVOLVED) return crm_revolved_ray(as_tube(shape), ray);
    return crm_primitive_ray(shape, ray);
}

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

void crm_probe_rays(const carom_shape *shape, ray_probe *rays, unsigned count, ray_hit *hits)
{
    if (shape->kind == KIND_HALFSPACE) {
        for (unsigned i = 0; i < count; i++) hits[i] = halfspace_ray(&rays[i]);
        return;
    }
    double skipped[MAX_BUNDLE];
    for (unsigned i = 0; i < count; i++) skipped[i] = draw_up(shape, &rays[i]);
    if (surface_of(shape)) {
        crm_surface_rays(shape, rays, count, hits);
    } else {
        for (unsigned i = 0; i < count; i++) hits[i] = other_ray(shape, &rays[i]);
    }
    for (unsigned i = 0; i < count; i++) hits[i].distance += skipped[i];
}
