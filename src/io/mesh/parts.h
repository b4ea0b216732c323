/* Sorts a file's triangles into named parts. */
#ifndef CAROM_IO_MESH_PARTS_H
#define CAROM_IO_MESH_PARTS_H

#include "base/memory.h"
#include "carom/mesh_file.h"
#include "io/text/text.h"

/* Names the triangles from `first_triangle` up to the next label. */
typedef struct part_label {
    span name;
    size_t first_triangle;
} part_label;

typedef LIST(part_label) part_labels;

/* Appends a label, in place of the last one if that has no triangle. Triangles before the first
 * label are given an empty one. */
SHARED_API carom_status crm_add_label(part_labels *labels, span name, size_t first_triangle);

/* Fills in the parts of a file that has its triangles. With `merge`, equal names are one part. */
SHARED_API carom_status crm_assign_parts(part_labels *labels, bool merge, carom_mesh_file *file);

#endif
