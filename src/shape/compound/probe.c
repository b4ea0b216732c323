/* Points and rays against a compound. */
#include "shape/compound/compound.h"

typedef struct point_search {
    const compound_shape *compound;
    vec3 point;
    unsigned manner;
    nearest_point best;
    uint32_t member;
} point_search;

/* The least signed distance wins, so a depth is that in one part. Ties go to the earlier member. */
static carom_status keep_nearest(void *data, uint32_t index, double *reach)
{
    point_search *search = data;
    const compound_member *member = &search->compound->members[index];
    const point_probe seen = {untransform_point(&member->frame, search->point), *reach,
                              search->manner};
    const nearest_point found = crm_probe_point(member->shape, seen);
    if (found.distance > search->best.distance ||
        (found.distance == search->best.distance && index >= search->member))
        return CAROM_OK;
    search->best = (nearest_point){found.distance, transform_point(&member->frame, found.closest),
                                   transform_direction(&member->frame, found.gradient),
                                   member->part, found.triangle};
    search->member = index;
    *reach = scalar_clamp(found.distance * (1 + ROUNDINGS(128)), 0, *reach);
    return CAROM_OK;
}

nearest_point crm_compound_point(const carom_shape *shape, point_probe probe)
{
    const compound_shape *compound = as_compound(shape);
    point_search search = {compound, probe.point, probe.manner & PROBE_FIELD, nearest_none(), 0};
    (void)crm_aabb_tree_near(&compound->tree, (aabb){probe.point, probe.point}, &probe.reach,
                             keep_nearest, &search);
    return search.best;
}

typedef struct ray_search {
    const compound_shape *compound;
    ray_probe ray;
    ray_hit best;
    uint32_t member;
} ray_search;

/* Ties go to the earlier member. */
static carom_status keep_first(void *data, uint32_t index, double *reach)
{
    ray_search *search = data;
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

ray_hit crm_compound_ray(const carom_shape *shape, const ray_probe *ray)
{
    ray_search search = {as_compound(shape), *ray, ray_miss(), 0};
    double reach = ray->length;
    (void)crm_aabb_tree_along(&search.compound->tree, ray->start, ray->direction,
                              4 * ray->thickness, &reach, keep_first, &search);
    return search.best;
}
