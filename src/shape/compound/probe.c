/* Points and rays against a compound. */
#include "shape/compound/compound.h"

#include "shape/mesh/probe/inside.h"
#include "shape/union/boundary.h"

/* Steps along a seam close in on the surface geometrically. */
enum { SPARE_STEPS = 1024 };

typedef struct point_search {
    const compound_shape *compound;
    vec3 point;
    unsigned manner;
    nearest_point best;
    uint32_t member, skipped;
} point_search;

/* The least signed distance wins. Ties go to the earlier member. */
static carom_status keep_nearest(void *data, uint32_t index, double *reach)
{
    point_search *search = data;
    if (index == search->skipped) return CAROM_OK;
    const compound_member member = member_of(search->compound, index);
    const point_probe seen = {untransform_point(&member.frame, search->point), *reach,
                              search->manner};
    const nearest_point found = crm_probe_point(member.shape, seen);
    if (found.distance > search->best.distance ||
        (found.distance == search->best.distance && index >= search->member))
        return CAROM_OK;
    search->best = (nearest_point){found.distance, transform_point(&member.frame, found.closest),
                                   transform_direction(&member.frame, found.gradient), member.part,
                                   found.triangle};
    search->member = index;
    *reach = scalar_clamp(found.distance * (1 + ROUNDINGS(128)), 0, *reach);
    return CAROM_OK;
}

static point_search search_members(const compound_shape *compound, point_probe probe,
                                   uint32_t skipped)
{
    point_search search = {compound,       probe.point, probe.manner & PROBE_FIELD,
                           nearest_none(), 0,           skipped};
    (void)crm_aabb_tree_near(&compound->tree, (aabb){probe.point, probe.point}, &probe.reach,
                             keep_nearest, &search);
    return search;
}

/* The signed distance from all the members but one, if that is within `reach`. */
static nearest_point nearest_other(const compound_shape *compound, uint32_t member, vec3 point,
                                   double reach)
{
    return search_members(compound, (point_probe){point, reach, PROBE_SIGNED}, member).best;
}

bool crm_is_outer_normal(const compound_shape *compound, uint32_t member, vec3 point, vec3 normal,
                         double near, double slope)
{
    const double step = 64 * near;
    const point_probe above = {along(point, normal, step), step + near, PROBE_SIGNED};
    /* A cloud's own search does not visit every ball that holds a point. */
    const nearest_point other = compound->ball
                                    ? crm_probe_point(&compound->shape, above)
                                    : nearest_other(compound, member, above.point, above.reach);
    if (compound->ball && other.part == member) return true;
    return other.distance > step + near ||
           (other.distance >= step - near && norm(sub(other.gradient, normal)) <= slope);
}

static double flush_gap(const compound_shape *compound)
{
    return compound->boundary ? compound->boundary->crack_width : 0;
}

/* The nearest point of the deepest member is the union's too, unless another member covers it. */
static nearest_point nearest_in_union(const point_search *deepest)
{
    const compound_shape *compound = deepest->compound;
    const nearest_point own = deepest->best;
    const double flush = flush_gap(compound);
    if (own.distance > flush || !member_of(compound, deepest->member).united ||
        !(compound->balls || compound->boundary))
        return own;
    const double gap = nearest_other(compound, deepest->member,
                                     along(own.closest, own.gradient, 2 * flush), 2 * flush)
                           .distance;
    if (compound->balls) {
        if (gap >= -SHAPE_ERROR * compound->shape.radius) return own;
        nearest_point found = crm_nearest_crease(&compound->creases, deepest->point);
        if (found.distance > own.distance) return own;
        found.part = member_of(compound, found.part).part;
        return found;
    }
    const bool faceted = compound->shape.curved || compound->shape.rounded;
    if (gap > 1.5 * flush || (faceted && !crm_mesh_contains(compound->boundary, deepest->point)))
        return own;
    return crm_nearest_on_boundary(compound->boundary, deepest->point, own);
}

nearest_point crm_compound_point(const carom_shape *shape, point_probe probe)
{
    probe.reach += flush_gap(as_compound(shape));
    const point_search deepest = search_members(as_compound(shape), probe, CAROM_NO_INDEX);
    return nearest_in_union(&deepest);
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
    const compound_member member = member_of(search->compound, index);
    const transform *frame = &member.frame;
    ray_probe seen = {untransform_point(frame, search->ray.start),
                      projected(search->ray.direction, frame->axes), *reach, search->ray.thickness};
    ray_hit hit;
    crm_probe_rays(member.shape, &seen, 1, &hit);
    if (hit.distance > search->best.distance ||
        (hit.distance == search->best.distance && index >= search->member))
        return CAROM_OK;
    search->best = (ray_hit){hit.distance, transform_point(frame, hit.point),
                             transform_direction(frame, hit.normal), member.part, hit.triangle};
    search->member = index;
    *reach = scalar_min(hit.distance, *reach);
    return CAROM_OK;
}

/* Goes from one member's way out to the next, and along a seam by the depth in the union. `last` is
 * the first hit on any member. */
static ray_hit leave_union(const compound_shape *compound, const ray_probe *ray, ray_hit last)
{
    const double on_surface = POINT_ERROR * compound->shape.radius + 2 * ray->thickness;
    double gone = 0;
    for (uint32_t step = 0; step < 2 * compound->member_count + SPARE_STEPS; step++) {
        const vec3 here = along(ray->start, ray->direction, gone);
        const point_search deepest = search_members(
            compound, (point_probe){here, flush_gap(compound), PROBE_SIGNED}, CAROM_NO_INDEX);
        ray_search within = {
            compound, {here, ray->direction, INFINITY, ray->thickness}, ray_miss(), 0};
        if (deepest.best.distance < -on_surface)
            (void)keep_first(&within, deepest.member, &(double){INFINITY});
        if (within.best.distance < INFINITY && within.best.distance > on_surface) {
            last = within.best;
        } else {
            const nearest_point seen = nearest_in_union(&deepest);
            if (seen.distance >= -on_surface) return last;
            last = (ray_hit){-seen.distance, along(here, ray->direction, -seen.distance),
                             seen.gradient, seen.part, seen.triangle};
        }
        last.distance = gone += last.distance;
    }
    return last;
}

ray_hit crm_compound_ray(const carom_shape *shape, const ray_probe *ray)
{
    const compound_shape *compound = as_compound(shape);
    ray_search search = {compound, *ray, ray_miss(), 0};
    double reach = ray->length;
    (void)crm_aabb_tree_along(&compound->tree, ray->start, ray->direction, 4 * ray->thickness,
                              &reach, keep_first, &search);
    if (search.best.distance == INFINITY || !member_of(compound, search.member).united)
        return search.best;
    if (compound->boundary && !shape->curved && !shape->rounded)
        return crm_hit_on_boundary(shape, compound->boundary, ray, search.best);
    return leave_union(compound, ray, search.best);
}
