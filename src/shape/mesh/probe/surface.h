/* The triangles of a mesh or of a hull, as points and rays see them. */
#ifndef CAROM_SHAPE_MESH_PROBE_SURFACE_H
#define CAROM_SHAPE_MESH_PROBE_SURFACE_H

#include "primitive/triangle.h"
#include "shape/convex_shape.h"
#include "shape/mesh/mesh.h"
#include "shape/nearest.h"

/* NULL for any other shape. */
static inline const triangle_mesh *surface_of(const carom_shape *shape)
{
    if (shape->type == CAROM_CONVEX) return as_convex_hull(shape)->skin;
    return shape->kind == KIND_MESH ? as_mesh(shape) : NULL;
}

/* Of unit length and right to 2^-40, or zero for a triangle without area. */
static inline vec3 triangle_normal(const triangle_mesh *mesh, uint32_t triangle)
{
    const uint32_t *c = mesh->triangles[triangle].corners;
    const vec3 corners[3] = {mesh->vertices[c[0]], mesh->vertices[c[1]], mesh->vertices[c[2]]};
    return crm_unit_normal(corners);
}

/* 1 if a triangle's normal points out of the shape, -1 if into it, and 0 if its sides are alike. */
static inline int triangle_facing(const carom_shape *shape, uint32_t triangle)
{
    if (shape->type == CAROM_CONVEX) return as_convex_hull(shape)->outline.dimension == 3;
    return as_mesh(shape)->info.solid ? as_mesh(shape)->roles[triangle].facing : 0;
}

static inline uint32_t triangle_name(const carom_shape *shape, uint32_t triangle)
{
    return shape->kind == KIND_MESH ? given_triangle(as_mesh(shape), triangle) : CAROM_NO_INDEX;
}

/* For up to MAX_BUNDLE points, the nearest point of any triangle. If that is beyond the reach, the
 * triangle may be CAROM_NO_INDEX. */
DECLARE_KERNEL(void, crm_mesh_closest, const triangle_mesh *mesh, const point_probe *probes,
               unsigned count, shape_point *closest);

#endif
