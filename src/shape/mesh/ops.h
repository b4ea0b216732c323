/* The operations that a mesh shares with the types that are built on one. */
#ifndef CAROM_SHAPE_MESH_OPS_H
#define CAROM_SHAPE_MESH_OPS_H

#include "shape/mesh/mesh.h"
#include "shape/ops.h"

shape_point crm_mesh_support_point(const carom_shape *shape, vec3 direction);
vec3 crm_mesh_farthest(const carom_shape *shape, vec3 from);
carom_status crm_mesh_measure(const carom_shape *shape, material *whole);
bool crm_mesh_spread_shell(const carom_shape *shape, vec3 centre, vec3 spread[3]);
double crm_mesh_depth(const carom_shape *shape);
void crm_mesh_points(const carom_shape *shape, const point_probe *probes, unsigned count,
                     nearest_point *found);
void crm_mesh_face(const carom_shape *shape, uint32_t piece, vec3 direction, support_face *made);
/* It leaves the edges smooth. */
carom_status crm_mesh_tessellate(const carom_shape *shape, tessellation *out);

#define MESH_OPS                                                                                   \
    .kind = KIND_MESH, .support = crm_mesh_support_point, .farthest = crm_mesh_farthest,           \
    .measure = crm_mesh_measure, .spread_shell = crm_mesh_spread_shell,                            \
    .core_depth = crm_mesh_depth, .points = crm_mesh_points, .face = crm_mesh_face

#endif
