/* The triangles of a mesh or of a hull, as points and rays see them. */
#ifndef CAROM_SHAPE_MESH_PROBE_SURFACE_H
#define CAROM_SHAPE_MESH_PROBE_SURFACE_H

#include "primitive/triangle.h"
#include "shape/mesh/mesh.h"
#include "shape/nearest.h"
#include "shape/ray.h"

/* Of unit length and right to 2^-40, or zero for a triangle without area. */
static inline vec3 triangle_normal(const triangle_mesh *mesh, uint32_t triangle)
{
    const uint32_t *c = mesh->triangles[triangle].corners;
    const vec3 corners[3] = {mesh->vertices[c[0]], mesh->vertices[c[1]], mesh->vertices[c[2]]};
    return crm_unit_normal(corners);
}

/* 1 if a triangle's normal points out of the shape, -1 if into it, and 0 if its sides are alike. */
static inline int triangle_facing(const triangle_mesh *mesh, uint32_t triangle)
{
    if (!mesh->info.solid) return 0;
    return mesh->roles ? mesh->roles[triangle].facing : 1;
}

/* Whether a point is inside a shape. `away` leads to it from the nearest point of the surface. */
typedef bool inside_test(const carom_shape *shape, vec3 point, vec3 away);

/* The operations `points` and `rays`, for a shape whose surface is a mesh. */
void crm_surface_points(const carom_shape *shape, const triangle_mesh *mesh, inside_test *encloses,
                        const point_probe *probes, unsigned count, nearest_point *found);
void crm_surface_rays(const triangle_mesh *mesh, const ray_probe *rays, unsigned count,
                      ray_hit *hits);

/* For up to MAX_BUNDLE points, the nearest point of any triangle. If that is beyond the reach, the
 * triangle may be CAROM_NO_INDEX. */
DECLARE_KERNEL(void, crm_mesh_closest, const triangle_mesh *mesh, const point_probe *probes,
               unsigned count, shape_point *closest);

#endif
