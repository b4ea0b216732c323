#include "shape/nearest.h"

#include "shape/compound/compound.h"
#include "shape/level_set/level_set.h"
#include "shape/mesh/probe/inside.h"
#include "shape/mesh/probe/surface.h"
#include "shape/curve/tube.h"

/* From this many radii, rounding hides as much of a shape's form as the spread of the lines of
 * sight changes. A point that is farther is drawn in, which errs by less than a rounding of its
 * distance.
 */
static const double HORIZON = 0x1p26;

/* A part of the radius: what rounding may put between a surface and a point that is on it. */
static const double ON_SURFACE = 0x1p-48;

/* `away` leads from the nearest point of the boundary. Going on that way, a point outside only gets
 * farther from a convex shape, while one inside must meet the boundary again. That holds however
 * thin the hull is, where the heights above its faces would be lost in rounding. */
static bool hull_contains(const carom_shape *shape, vec3 point, vec3 away)
{
    const double rounding = RAY_ROUNDING * shape->radius;
    if (as_convex_hull(shape)->outline.dimension < 3 ||
        dot(sub(point, core_support(body_of(shape), away)), away) > rounding)
        return false;
    ray_hit hit;
    crm_surface_rays(shape, &(ray_probe){point, away, INFINITY, rounding}, 1, &hit);
    return hit.distance < INFINITY;
}

static bool encloses(const carom_shape *shape, vec3 point, vec3 away)
{
    return shape->kind == KIND_MESH ? crm_mesh_contains(as_mesh(shape), point)
                                    : hull_contains(shape, point, away);
}

static bool may_be_inside(const carom_shape *shape, vec3 point)
{
    return squared(point) <= shape->radius * shape->radius;
}

/* `foot` is the nearest point of the shape's triangles. */
static nearest_point surface_nearest(const carom_shape *shape, point_probe probe, shape_point foot)
{
    if (foot.triangle == CAROM_NO_INDEX) return nearest_none();

    const vec3 offset = sub(probe.point, foot.point);
    const double distance = norm(offset), rounding = ON_SURFACE * shape->radius;
    nearest_point found = {distance, foot.point, unit_or(offset, vec3_of(0, 0, 1)), CAROM_NO_INDEX,
                           triangle_name(shape, foot.triangle)};
    const vec3 away = found.gradient;
    /* A short offset has lost digits of its direction. Over a face, the normal still has them. */
    if (distance < 0x1p-10 * shape->radius) {
        const vec3 normal = triangle_normal(surface_of(shape), foot.triangle);
        const int facing = distance <= rounding ? triangle_facing(shape, foot.triangle) : 0;
        if (squared(normal) > 0 && norm(cross(offset, normal)) <= 2 * rounding)
            found.gradient = scaled(normal, facing ? facing : copysign(1, dot(offset, normal)));
    }
    if (distance <= rounding) {
        found.distance = 0;
    } else if (!(probe.manner & PROBE_UNSIGNED) && may_be_inside(shape, probe.point) &&
               encloses(shape, probe.point, away)) {
        found.distance = -distance;
        found.gradient = negated(found.gradient);
    }
    return found;
}

typedef struct member_search {
    const compound_shape *compound;
    vec3 point;
    unsigned manner;
    nearest_point best;
    uint32_t member;
} member_search;

/* The least signed distance wins, so a depth is that in one part. Ties go to the earlier member. */
static carom_status keep_nearest(void *data, uint32_t index, double *reach)
{
    member_search *search = data;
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
    *reach = scalar_clamp(found.distance * (1 + 0x1p-46), 0, *reach);
    return CAROM_OK;
}

static nearest_point compound_nearest(const compound_shape *compound, point_probe probe)
{
    member_search search = {compound, probe.point, probe.manner & PROBE_FIELD, nearest_none(), 0};
    (void)crm_aabb_tree_near(&compound->tree, (aabb){probe.point, probe.point}, &probe.reach,
                             keep_nearest, &search);
    return search.best;
}

/* For a shape with no triangles of its own. */
static nearest_point other_nearest(const carom_shape *shape, point_probe probe)
{
    if (shape->kind == KIND_COMPOUND) return compound_nearest(as_compound(shape), probe);
    if (shape->type == CAROM_SWEPT) return crm_swept_nearest(as_tube(shape), probe);
    if (shape->type == CAROM_REVOLVED) return crm_revolved_nearest(as_tube(shape), probe.point);
    return crm_primitive_nearest(shape, probe.point);
}

static bool is_beyond_horizon(const carom_shape *shape, vec3 point)
{
    const double horizon = HORIZON * shape->radius;
    return shape->kind != KIND_HALFSPACE && squared(point) > horizon * horizon;
}

void crm_probe_points(const carom_shape *shape, const point_probe *probes, unsigned count,
                      nearest_point *found)
{
    if (shape->type == CAROM_LEVEL_SET && count > 0 && probes->manner & PROBE_FIELD) {
        crm_sample_field(as_level_set(shape), probes, count, found);
        return;
    }
    point_probe seen[MAX_BUNDLE];
    memcpy(seen, probes, count * sizeof *seen);
    for (unsigned i = 0; i < count; i++) {
        const vec3 point = probes[i].point;

        if (is_beyond_horizon(shape, point))
            seen[i] = (point_probe){scaled(point, HORIZON * shape->radius / norm(point)), INFINITY,
                                    PROBE_SIGNED};
        /* A depth is within any reach. */
        if (surface_of(shape) && may_be_inside(shape, point)) seen[i].reach = INFINITY;
    }
    shape_point feet[MAX_BUNDLE];
    if (surface_of(shape)) ACTIVE_KERNEL(crm_mesh_closest)(surface_of(shape), seen, count, feet);
    for (unsigned i = 0; i < count; i++) {
        found[i] = surface_of(shape) ? surface_nearest(shape, seen[i], feet[i])
                                     : other_nearest(shape, seen[i]);
        if (!is_beyond_horizon(shape, probes[i].point)) continue;
        const vec3 offset = sub(probes[i].point, found[i].closest);
        found[i].distance = norm(offset);
        found[i].gradient = unit_or(offset, found[i].gradient);
    }
}

nearest_point crm_shape_nearest(const carom_shape *shape, vec3 point)
{
    return crm_probe_point(shape, (point_probe){point, INFINITY, PROBE_SIGNED});
}
