#include "io/mesh/mesh_load.h"

#include "base/options.h"

carom_status crm_build_mesh_file(carom_context *context, const carom_mesh_file *file,
                                 carom_mesh_options options, carom_shape **mesh)
{
    options.size = sizeof options;
    if (options.rounding == 0) options.rounding = file->rounding;
    return carom_mesh_create(context, carom_view_f64(file->vertices, 3), file->vertex_count,
                             carom_view_u32(file->triangles, 3), file->triangle_count, &options,
                             mesh);
}

carom_status crm_load_mesh_by(mesh_file_reader *read, carom_context *context, const char *path,
                              const carom_mesh_options *options, carom_shape **mesh)
{
    REQUIRE(mesh);
    *mesh = NULL;
    carom_mesh_options chosen;
    TRY(READ_OPTIONS(carom_mesh_options, options, &chosen));
    carom_mesh_file *file = NULL;
    TRY(read(context, path, &file));
    const carom_status status = crm_build_mesh_file(context, file, chosen, mesh);
    carom_mesh_file_destroy(file);
    if (status == CAROM_INVALID_INPUT) return FAIL(status, "%s: %s", path, carom_last_error());
    return status;
}

carom_status carom_mesh_load(carom_context *context, const char *path,
                             const carom_mesh_options *options, carom_shape **mesh)
{
    return crm_load_mesh_by(carom_mesh_file_read, context, path, options, mesh);
}
