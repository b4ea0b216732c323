/* From a mesh file's contents to a shape. */
#ifndef CAROM_IO_MESH_MESH_LOAD_H
#define CAROM_IO_MESH_MESH_LOAD_H

#include "base/status.h"
#include "carom/mesh_file.h"

/* Builds one mesh of all the triangles. The file's rounding applies unless the options give one. */
SHARED_API carom_status crm_build_mesh_file(carom_context *context, const carom_mesh_file *file,
                                            carom_mesh_options options, carom_shape **mesh);

/* Whether carom_mesh_file_read() knows the format that a name implies. */
SHARED_API bool crm_is_plain_mesh_name(const char *name);

/* carom_mesh_file_read() for the vertices alone. They may be NaN, and the file needs no face. */
SHARED_API carom_status crm_read_point_file(carom_context *context, const char *path,
                                            carom_mesh_file **file);

typedef carom_status mesh_file_reader(carom_context *context, const char *path,
                                      carom_mesh_file **file);

/* carom_mesh_load(), with any reader. */
SHARED_API carom_status crm_load_mesh_by(mesh_file_reader *read, carom_context *context,
                                         const char *path, const carom_mesh_options *options,
                                         carom_shape **mesh);

#endif
