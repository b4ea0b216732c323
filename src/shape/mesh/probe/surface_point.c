/* The signed distance of points from the triangles of a mesh or of a hull. */
#include "shape/mesh/probe/surface.h"

/* A part of the radius: an offset from the surface that is too short to trust its direction. */
static const double SHORT_OFFSET = 0x1p-10;

/* A part of the radius: what rounding may put between a surface and a point that is on it. */
static const double ON_SURFACE = 0x1p-48;

/* `foot` is the nearest point of the shape's triangles. */
static nearest_point surface_nearest(const carom_shape *shape, const triangle_mesh *mesh,
                                     inside_test *encloses, point_probe probe, shape_point foot)
{
    if (foot.triangle == CAROM_NO_INDEX) return nearest_none();

    const vec3 offset = sub(probe.point, foot.point);
    const double distance = norm(offset), rounding = ON_SURFACE * shape->radius;
    nearest_point found = {distance, foot.point, unit_or(offset, vec3_of(0, 0, 1)), CAROM_NO_INDEX,
                           given_triangle(mesh, foot.triangle)};
    const vec3 away = found.gradient;
    /* A short offset has lost digits of its direction. Over a face, the normal still has them. */
    if (distance < SHORT_OFFSET * shape->radius) {
        const vec3 normal = triangle_normal(mesh, foot.triangle);
        const int facing = distance <= rounding ? triangle_facing(mesh, foot.triangle) : 0;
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

void crm_surface_points(const carom_shape *shape, const triangle_mesh *mesh, inside_test *encloses,
                        const point_probe *probes, unsigned count, nearest_point *found)
{
    shape_point feet[MAX_BUNDLE];
    ACTIVE_KERNEL(crm_mesh_closest)(mesh, probes, count, feet);
    for (unsigned i = 0; i < count; i++)
        found[i] = surface_nearest(shape, mesh, encloses, probes[i], feet[i]);
}
