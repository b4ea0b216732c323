#include "shape/sensed/grid_solid.h"

#include "base/disjoint_sets.h"

carom_status crm_check_cell(double cell)
{
    if (cell >= CAROM_MIN_SIZE && cell <= CAROM_MAX_LENGTH) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "the cell is %g, but must be a positive length from %g to %g",
                cell, CAROM_MIN_SIZE, CAROM_MAX_LENGTH);
}

static carom_status list_pieces(triangle_mesh *mesh, disjoint_sets joined)
{
    for (uint32_t i = 0; i < mesh->info.triangles; i++)
        if (sets_find(joined, i).root == i) TRY(LIST_PUSH(&mesh->pieces, i));
    return CAROM_OK;
}

static carom_status find_pieces(triangle_mesh *mesh)
{
    disjoint_sets joined = {0};
    TRY(sets_create(&joined, mesh->info.triangles));
    for (uint32_t corner = 0; corner < 3 * mesh->info.triangles; corner++)
        (void)sets_join(joined, corner / 3, mesh->fans[corner] / 3, false);
    const carom_status status = list_pieces(mesh, joined);
    carom_free(joined.links);
    return status;
}

/* All the triangles count as one shell, cavities included. Their winding number is then 1 in the
 * material and 0 elsewhere, however its parts touch. */
carom_status crm_grid_solid_finish(carom_context *context, triangle_mesh *mesh)
{
    for (uint32_t i = 0; i < mesh->info.vertices; i++)
        if (!vec3_in_range(mesh->vertices[i]))
            return FAIL(CAROM_INVALID_INPUT, "the %s reaches beyond %g", mesh->shape.ops->name,
                        CAROM_MAX_LENGTH);
    TRY(crm_mesh_measure_bounds(mesh));
    mesh->info.solid = mesh->info.closed = true;
    mesh->info.shells = 1;
    TRY(ALLOCATE(mesh->roles, mesh->info.triangles));
    for (uint32_t i = 0; i < mesh->info.triangles; i++) {
        vec3 corners[3];
        centred_corners(mesh, i, corners);
        mesh->info.area += norm(area_vector(corners)) / 2;
        mesh->roles[i] = (triangle_role){.facing = 1, .weight = 1};
    }
    TRY(crm_mesh_build_tree(context, mesh));
    TRY(crm_mesh_link_fans(mesh));
    return find_pieces(mesh);
}

void crm_grid_solid_rays(const carom_shape *shape, const ray_probe *rays, unsigned count,
                         ray_hit *hits)
{
    crm_surface_rays(as_mesh(shape), rays, count, hits);
}

carom_status crm_grid_solid_tessellate(const carom_shape *shape, tessellation *out)
{
    out->faceted = true;
    return crm_mesh_tessellate(shape, out);
}
