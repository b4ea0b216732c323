/* Collects and checks what a format's reader finds, and makes a carom_mesh_file of it. */
#ifndef CAROM_IO_MESH_BUILDER_H
#define CAROM_IO_MESH_BUILDER_H

#include "carom/geometry.h"
#include "io/mesh/parts.h"
#include "io/mesh/precision.h"

/* A face with over three corners. Its vertices may come later in the file, so until the end it is
 * held as a fan: the right number of triangles, from which the corners can be read back. */
typedef struct fan {
    uint32_t first_triangle, corner_count;
    const char *place;
} fan;

/* Zeroed, apart from the first two fields. */
typedef struct mesh_builder {
    scanner *in;
    bool points_only; /* Faces are not needed, and a coordinate that is not finite is NaN. */
    LIST(double) coordinates;
    LIST(uint32_t) indices;
    LIST(fan) fans;
    uint32_t *tetrahedra; /* If the triangles are their skin. */
    size_t tetrahedron_count;

    uint32_t corner_count;              /* Of the face being read, */
    uint32_t first_corner, last_corner; /* and the two ends of its outline so far. */

    uint32_t index_base;       /* What the file calls its first vertex; for messages. */
    uint64_t vertices_needed;  /* By the highest index, */
    const char *highest_place; /* which is here. */

    part_labels objects, groups; /* Groups count only if no triangle is in an object. */
    bool names_resume;           /* A name that comes again continues its part. */

    precision precision;
    const char *point_place, *comma_place; /* A coordinate with each decimal mark, if any. */
    bool comma_is_decimal;                 /* Some comma cannot be one between thousands. */
} mesh_builder;

static inline size_t vertices_so_far(const mesh_builder *mesh)
{
    return mesh->coordinates.count / 3;
}

static inline size_t triangles_so_far(const mesh_builder *mesh)
{
    return mesh->indices.count / 3;
}

/* Makes room for records whose number has passed crm_check_claim(). */
carom_status crm_reserve_mesh(mesh_builder *mesh, const char *place, uint64_t vertices,
                              uint64_t triangles);

/* Reads the next word on this line as a coordinate. */
carom_status crm_take_coordinate(mesh_builder *mesh, double *coordinate);

carom_status crm_add_vertex(mesh_builder *mesh, const double position[3]);

/* Binary files are read in runs of this many records, where those are plain. A run that is not is
 * left whole to the general reader, which also finds what is wrong with it. */
enum { RECORDS_PER_RUN = 4096 };

/* Records that each hold some vertices side by side, in little-endian floats or doubles. */
typedef struct vertex_run {
    const char *start;
    size_t records, stride, vertices_per_record, number_size;
} vertex_run;

/* Room must have been reserved. Adds none, and gives false, if any is out of range. */
bool crm_add_vertex_run(mesh_builder *mesh, vertex_run run);

/* Reads three coordinates from this line, and adds their vertex. */
carom_status crm_take_vertex(mesh_builder *mesh);

/* Adds a corner to the current face. `index` counts from 0, and may name a vertex yet to come. */
carom_status crm_add_corner(mesh_builder *mesh, int64_t index);

/* Ends the current face. With under three corners it is a point or a line, and adds nothing. */
carom_status crm_end_face(mesh_builder *mesh);

/* Runs the checks that need the whole file, and moves the result into a zeroed `file`. After a
 * failure `file` may hold some of it. */
carom_status crm_finish_mesh(mesh_builder *mesh, carom_mesh_file *file);

void crm_free_builder(mesh_builder *mesh);

#endif
