/* What voxels and height fields share. Each is a mesh that is closed and faces outwards by
 * construction, so it needs none of the welding, repair and search for voids of a given mesh. */
#ifndef CAROM_SHAPE_SENSED_GRID_SOLID_H
#define CAROM_SHAPE_SENSED_GRID_SOLID_H

#include "carom/sensed.h"
#include "shape/mesh/ops.h"
#include "shape/mesh/probe/surface.h"

carom_status crm_check_cell(double cell);

/* Finishes a mesh that has only its vertices, its triangles, the counts of those and its volume. */
carom_status crm_grid_solid_finish(carom_context *context, triangle_mesh *mesh);

void crm_grid_solid_rays(const carom_shape *shape, const ray_probe *rays, unsigned count,
                         ray_hit *hits);

/* The corners go anticlockwise, as seen from outside. The diagonal is from `a` to `c`. */
static inline void add_quad(triangle_mesh *mesh, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    mesh->triangles[mesh->info.triangles++] = (mesh_triangle){{a, b, c}};
    mesh->triangles[mesh->info.triangles++] = (mesh_triangle){{a, c, d}};
}

carom_status crm_grid_solid_tessellate(const carom_shape *shape, tessellation *out);

#define GRID_SOLID_OPS                                                                             \
    MESH_OPS, .rays = crm_grid_solid_rays, .tessellate = crm_grid_solid_tessellate

#endif
