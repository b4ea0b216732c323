/* glTF and COLLADA, through Assimp.
 *
 * Assimp trusts its input. On a damaged file it may overflow its stack, allocate without end, or
 * leave geometry out and report success. So a file is first checked for what Assimp would misread
 * in silence, and then read in a child process with limits. */
#ifndef CLI_IMPORT_IMPORT_H
#define CLI_IMPORT_IMPORT_H

#include "carom/mesh_file.h"

/* A file's triangles in its world frame, with a part for each node that has any. */
typedef struct imported {
    carom_mesh_file *file; /* For carom_mesh_file_destroy(). Its own parts mean nothing. */
    size_t part_count;
    const char **part_names; /* For free(). The same block holds the names and `triangle_parts`. */
    uint32_t *triangle_parts;
} imported;

/* A failure names the file, and leaves nothing to free. */
bool import_file(carom_context *context, const char *path, imported *result);

#endif
