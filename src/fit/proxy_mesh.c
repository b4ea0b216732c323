/* A mesh for any shape: its own faces if it has them, and otherwise the surface of a level set. */
#include "carom/convex.h"
#include "fit/field.h"
#include "shape/convex_shape.h"

static carom_status mesh_of_hull(carom_context *context, const carom_shape *shape,
                                 carom_shape **mesh)
{
    const convex_hull *solid = as_convex_hull(shape);
    return carom_mesh_create(context, carom_view_f64(&solid->outline.vertices->x, 3),
                             solid->outline.vertex_count,
                             carom_view_u32(solid->skin->triangles->corners, 3),
                             solid->skin->info.triangles, NULL, mesh);
}

static carom_status mesh_of_box(carom_context *context, const carom_shape *box, carom_shape **mesh)
{
    vec3 corners[8];
    for (int k = 0; k < 8; k++)
        corners[k] =
            times(box->bounds.upper, vec3_of(k & 1 ? 1 : -1, k & 2 ? 1 : -1, k & 4 ? 1 : -1));
    carom_shape *solid = NULL;
    TRY(carom_convex_create(carom_view_f64(&corners->x, 3), 8, &solid));
    const carom_status status = mesh_of_hull(context, solid, mesh);
    carom_shape_release(solid);
    return status;
}

carom_status crm_mesh_for(carom_context *context, const carom_shape *shape, uint32_t resolution,
                          carom_shape **mesh)
{
    if (shape->kind == KIND_MESH) {
        *mesh = carom_shape_retain(shape);
        return CAROM_OK;
    }
    if (shape->type == CAROM_CONVEX) return mesh_of_hull(context, shape, mesh);
    if (shape->type == CAROM_BOX) return mesh_of_box(context, shape, mesh);
    const carom_level_set_options options = {.resolution = resolution, .band = LEAST_BAND};
    return crm_level_set_of(context, shape, &options, mesh);
}
