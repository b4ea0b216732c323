/* Edges at which more than two triangles meet, and the wedges of space between those. */
#ifndef CAROM_SHAPE_MESH_BUILD_JUNCTIONS_H
#define CAROM_SHAPE_MESH_BUILD_JUNCTIONS_H

#include "shape/mesh/build/shells.h"

/* The shells so far are *patches*, which end at the junctions. */
typedef struct junctions {
    triangle_mesh *mesh;
    shell_list *patches;
    edge_uses *uses; /* Sorted by edge. */
    int8_t *turns;   /* For each patch, 1 if it is taken to face outwards, or else -1. */
} junctions;

/* Whether the material ends at a triangle, turning anticlockwise about the edge as it is seen from
 * its higher vertex. */
static inline bool ends_material(const junctions *j, edge_use use)
{
    const uint32_t triangle = use_triangle(use);
    return (j->mesh->roles[triangle].facing == j->turns[j->mesh->shells[triangle]]) !=
           use_descends(use);
}

/* Puts each edge's uses in that order of turning. */
carom_status crm_sort_around_edges(const junctions *j);

/* Sets the turns so that the patches bound material, and notes where that took a guess. */
carom_status crm_turn_patches(const junctions *j);

/* Fills the mesh's `cycles`. `clusters` names each patch's cluster by one of its patches, or has
 * CAROM_NO_INDEX if that is not in doubt. `cells` joins the sides of patches that face one cell. */
carom_status crm_find_cycles(const junctions *j, const uint32_t *clusters, disjoint_sets cells);

#endif
