/* Turns tetrahedra that name their nodes by tags into those of a mesh file, with their skin. */
#ifndef CAROM_IO_MESH_VOLUME_H
#define CAROM_IO_MESH_VOLUME_H

#include "base/sort.h"
#include "io/mesh/builder.h"

typedef struct tagged_cell {
    const char *place;
    uint32_t node_count; /* 4 corners, or 10 with the middles of the edges in Gmsh's order. */
} tagged_cell;

typedef struct tagged_volume {
    LIST(keyed) nodes; /* From a tag to its vertex. */
    LIST(tagged_cell) cells;
    LIST(uint64_t) tags; /* Of each cell's nodes in turn. */
} tagged_volume;

/* `mesh` has all its vertices, and nothing else yet. */
carom_status crm_add_volume(mesh_builder *mesh, tagged_volume *found);

void crm_free_tagged_volume(tagged_volume *found);

#endif
