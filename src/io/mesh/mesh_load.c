#include "base/options.h"
#include "carom/mesh_file.h"

carom_status carom_mesh_load(carom_context *context, const char *path,
                             const carom_mesh_options *options, carom_shape **mesh)
{
    REQUIRE(mesh);
    *mesh = NULL;
    carom_mesh_options chosen;
    TRY(READ_OPTIONS(carom_mesh_options, options, &chosen));
    carom_mesh_file *file = NULL;
    TRY(carom_mesh_file_read(context, path, &file));
    chosen.size = sizeof chosen;
    if (chosen.rounding == 0) chosen.rounding = file->rounding;
    const carom_status status =
        carom_mesh_create(context, carom_view_f64(file->vertices, 3), file->vertex_count,
                          carom_view_u32(file->triangles, 3), file->triangle_count, &chosen, mesh);
    carom_mesh_file_destroy(file);
    if (status == CAROM_INVALID_INPUT) return FAIL(status, "%s: %s", path, carom_last_error());
    return status;
}
