/* Turns a file's tree of nodes into plain polygons in its world frame. */
#ifndef CLI_IMPORT_FLATTEN_H
#define CLI_IMPORT_FLATTEN_H

#include "import/checks.h"

/* After this header come each part's count of triangles as a size_t, each part's name with its
 * final zero, and the polygons as a binary PLY file. The library's reader then cuts them into
 * triangles, so a concave face comes out as it would from any other format. */
typedef struct flat_header {
    size_t part_count;
    size_t name_bytes;
} flat_header;

/* An importer, for run_in_child(). */
bool flatten_file(const checked_file *input, FILE *out);

#endif
