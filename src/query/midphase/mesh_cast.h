/* The triangles of a mesh that a convex body meets on a straight line. */
#ifndef CAROM_QUERY_MIDPHASE_MESH_CAST_H
#define CAROM_QUERY_MIDPHASE_MESH_CAST_H

#include "convex/cast.h"
#include "shape/mesh/mesh.h"

/* It may shorten the cast's `length`, and a negative one ends the search. The point of a hit is
 * measured from the mesh's centre. */
typedef void cast_visitor(void *data, uint32_t triangle, const cast_result *found, double *length);

/* How far the body, with what the cast adds to it, reaches from its origin. */
static inline double cast_radius(const convex_body *body, double clearance, double tolerance)
{
    return body->radius + scalar_max(body->rounding + clearance, 0) + tolerance;
}

/* Beside a body of this many times the mesh's radius, floats cull too little. */
enum { MOST_CAST_RADII = 1024 };

/* Casts `b` at each triangle that it may meet, roughly the earliest first, and visits those that
 * are not proved clear. The cast is in the mesh's frame, where the body has `axes`. Its `a` and its
 * guess are not read, and its radius is within MOST_CAST_RADII. */
DECLARE_KERNEL(void, crm_cast_at_mesh, const triangle_mesh *mesh, const convex_cast *cast,
               const vec3 axes[3], cast_visitor *visit, void *data);

#endif
