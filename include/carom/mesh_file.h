/** @file
 * Reads OBJ, STL, PLY, OFF and Gmsh MSH files, in doubles and in any locale. */
#ifndef CAROM_MESH_FILE_H
#define CAROM_MESH_FILE_H

#include "carom/mesh.h"

CAROM_BEGIN_DECLARATIONS

/** The contents of a mesh file, in the file's order and with no vertex merged.
 * Only the library creates one, so it may gain fields at its end. */
typedef struct carom_mesh_file {
    size_t vertex_count;
    const double *vertices; /**< Rows of x y z, all finite. */
    size_t triangle_count;  /**< At least 1. A face with n corners gives n - 2. */
    const uint32_t *triangles;

    /** The file's objects or solids that have a triangle; at least 1. */
    size_t part_count;
    const char *const *part_names;  /**< For each part, as the file spells it; "" if unnamed. */
    const uint32_t *triangle_parts; /**< For each triangle, its part. */

    /** How far a coordinate may be from what its author meant, given how the file stores numbers:
     * half a step of the binary type at the largest coordinate, or of the last digit that the text
     * prints. Text that holds only short numbers, such as 1 and 0.5, counts as exact. */
    double rounding;

    /** Only a Gmsh file has these, and its triangles are then the faces that only one of them has.
     * They suit carom_simulation_add_tetrahedra(). */
    size_t tetrahedron_count;
    const uint32_t *tetrahedra; /**< Right-handed rows of four indices into `vertices`, or NULL. */
} carom_mesh_file;

/** Reads a file, whose format follows from its ending in any letter case.
 *
 * @param[out] file  For carom_mesh_file_destroy(); NULL after a failure.
 * @retval CAROM_IO_ERROR  It cannot be read; the message gives the path and the system's reason.
 * @retval CAROM_BAD_FILE  The message gives the path, the line or byte, and the cause.
 */
CAROM_API carom_status carom_mesh_file_read(carom_context *context, const char *path,
                                            carom_mesh_file **file);

/** Like carom_mesh_file_read(), from memory. `name` chooses the format and appears in messages. */
CAROM_API carom_status carom_mesh_file_parse(carom_context *context, const void *bytes, size_t size,
                                             const char *name, carom_mesh_file **file);

/** Frees the contents, with all their arrays. NULL is allowed. */
CAROM_API void carom_mesh_file_destroy(carom_mesh_file *file);

/** Reads a file and builds one mesh of all its triangles, for carom_shape_release(). */
CAROM_API carom_status carom_mesh_load(carom_context *context, const char *path,
                                       const carom_mesh_options *options, carom_shape **mesh);

CAROM_END_DECLARATIONS

#endif
