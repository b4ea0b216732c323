/* The connected shells of a mesh. */
#ifndef CAROM_SHAPE_MESH_SHELLS_H
#define CAROM_SHAPE_MESH_SHELLS_H

#include "shape/mesh.h"

typedef struct shell {
    uint32_t widest_triangle;
    double widest_area, area;
    double area_balance; /* The area that faces as the first triangle does, less the rest. */
    double volume;       /* Negative if most of the area faces inwards. */
    vec3 anchor;         /* A point of the shell, from which the volume is summed. */
    bool one_sided;
} shell;

typedef struct shell_list {
    shell *items;
    size_t count, capacity;
    bool watertight; /* Every edge has an even number of triangles, cracks aside. */
} shell_list;

/* Fills the mesh's `shells`, `crack_width`, `info.closed` and `info.area`, and its `roles`, with
 * each triangle facing as most of its shell does. The caller frees the list, even on failure. */
carom_status crm_find_shells(triangle_mesh *mesh, shell_list *shells);

/* Sets `hosts[i]` to the shell in which shell i is a void, or else to i. */
carom_status crm_find_voids(carom_context *context, const triangle_mesh *mesh,
                            const shell_list *shells, uint32_t *hosts);

#endif
