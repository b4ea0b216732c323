/* Whether a point is inside a mesh. Points are measured from the mesh's centre. */
#ifndef CAROM_SHAPE_MESH_PROBE_INSIDE_H
#define CAROM_SHAPE_MESH_PROBE_INSIDE_H

#include "shape/mesh/mesh.h"

/* False for a surface. A point on the boundary, or in a crack, may count either way. */
bool crm_mesh_contains(const triangle_mesh *mesh, vec3 point);

/* The solid angle of a triangle as it is given, in whole spheres; positive from behind. */
double crm_triangle_winding(const triangle_mesh *mesh, uint32_t triangle, vec3 point);

/* A ray that grazes an edge or nears a crack is tried again in another direction. Only a point that
 * is itself on an edge, or in a crack, can use up this many. */
enum { RAY_ATTEMPTS = 16 };

/* Told of a triangle that a ray passes: with `way` 1 along its normal, and -1 against it. */
typedef void crossing_visitor(void *data, uint32_t triangle, int way);

/* Reports the crossings of one of the rays from `point`, leaving out the shell `skipped`. Returns
 * false if the ray is in doubt; what was reported then means nothing. */
bool crm_cast_parity_ray(const triangle_mesh *mesh, vec3 point, int attempt, uint32_t skipped,
                         crossing_visitor *visit, void *data);

#endif
