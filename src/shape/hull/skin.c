/* Cuts the faces of a hull into triangles, so that points and rays can search it as a mesh. */
#include "shape/convex_shape.h"
#include "shape/mesh/mesh.h"

/* Cuts off every other corner, again and again. Unlike a fan, that leaves few long triangles. */
static void add_face(triangle_mesh *skin, const uint32_t *corners, uint32_t count)
{
    for (uint32_t step = 1; 2 * step < count; step *= 2)
        for (uint32_t i = 0; i + step < count; i += 2 * step)
            skin->triangles[skin->info.triangles++] = (mesh_triangle){
                {corners[i], corners[i + step], corners[i + 2 * step < count ? i + 2 * step : 0]}};
}

carom_status crm_hull_skin_build(carom_context *context, convex_hull *made)
{
    const hull *outline = &made->outline;
    triangle_mesh *skin = made->skin = crm_allocate_zeroed(1, sizeof *skin);
    if (!skin) return CAROM_OUT_OF_MEMORY;
    skin->shape.centre = made->base.shape.centre;
    skin->shape.radius = made->base.shape.radius;
    skin->vertices = outline->vertices;
    skin->info.solid = outline->dimension == 3;
    TRY(ALLOCATE(skin->triangles, 2 * (size_t)outline->vertex_count));

    const uint32_t faces = outline->dimension == 2 ? 1 : outline->face_count;
    for (uint32_t i = 0; i < faces; i++)
        add_face(skin, outline->corners + outline->faces[i].first, outline->faces[i].count);
    if (faces == 0)
        skin->triangles[skin->info.triangles++] =
            (mesh_triangle){{0, 0, outline->vertex_count - 1}};
    return crm_mesh_build_tree(context, skin);
}

void crm_hull_skin_free(triangle_mesh *skin)
{
    if (!skin) return;
    skin->vertices = NULL;
    crm_mesh_clear(skin);
    carom_free(skin);
}

size_t crm_hull_skin_memory(const triangle_mesh *skin)
{
    return crm_mesh_memory(skin) - crm_block_bytes(skin->vertices);
}
