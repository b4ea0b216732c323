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

/* The shells that a ray looks at. */
typedef struct parity_scope {
    uint32_t skipped; /* A shell, or CAROM_NO_INDEX. */
    /* Optional: the box of each shell. Only those count that hold the start, and the ray has left
     * them all after `length`. */
    const aabb *boxes;
    double length;
} parity_scope;

/* The direction of each attempt. */
vec3 crm_parity_direction(int attempt);

/* Reports the crossings of one of the rays from `point`. Returns false if the ray is in doubt; what
 * was reported then means nothing. */
bool crm_cast_parity_ray(const triangle_mesh *mesh, vec3 point, int attempt,
                         const parity_scope *scope, crossing_visitor *visit, void *data);

/* Sets whether a point is in a shell but in none of that shell's voids, or else is enclosed by
 * patches in doubt or, for a scope without boxes, by open shells. Returns false if the ray is in
 * doubt. */
bool crm_judge_by_ray(const triangle_mesh *mesh, vec3 point, int attempt, const parity_scope *scope,
                      bool *inside);

#endif
