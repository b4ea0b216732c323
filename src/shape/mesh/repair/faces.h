/* The *faces* of a mesh are its triangles as they are taken to connect: with one vertex for all
 * those that a crack parts, and collapsed if they are spare. The triangles themselves never move.
 */
#ifndef CAROM_SHAPE_MESH_REPAIR_FACES_H
#define CAROM_SHAPE_MESH_REPAIR_FACES_H

#include "shape/mesh/build/edges.h"

/* A spare triangle, and the one that it repeats. */
typedef struct repeat {
    uint32_t copy, original;
    bool reversed;
} repeat;

typedef struct mesh_faces {
    triangle_mesh *mesh;
    mesh_triangle *items; /* The mesh's own, until some change. */
    LIST(repeat) repeats;
    bool changed; /* The uses below are out of date. */

    /* Sorted uses of the edges where it is not plain which triangles go together. */
    edge_uses loose;   /* With an odd number of triangles. */
    edge_uses crowded; /* With an even one. */
} mesh_faces;

/* Call it before any change. */
static inline carom_status change_faces(mesh_faces *faces)
{
    const triangle_mesh *mesh = faces->mesh;
    faces->changed = true;
    if (faces->items != mesh->triangles) return CAROM_OK;
    TRY(ALLOCATE(faces->items, mesh->info.triangles));
    memcpy(faces->items, mesh->triangles, mesh->info.triangles * sizeof *faces->items);
    return CAROM_OK;
}

/* The corner of a face that is not on an edge. */
static inline uint32_t far_corner(const mesh_faces *faces, edge_use use)
{
    const uint32_t *c = faces->items[use_triangle(use)].corners;
    return c[0] ^ c[1] ^ c[2] ^ (uint32_t)use.key ^ (uint32_t)(use.key >> 32);
}

/* Collapses the faces that repeat others, and those at loose edges that have no area. */
carom_status crm_drop_spares(mesh_faces *faces);

/* These two close cracks up to `tolerance`, and widen the mesh's `crack_width`. The first merges
 * the vertices of loose edges. The second rewrites those edges as if a vertex that is near one were
 * on it, and leaves their uses sorted. */
carom_status crm_merge_vertices(mesh_faces *faces, double tolerance);
carom_status crm_split_at_junctions(mesh_faces *faces, double tolerance, edge_uses *mended);

#endif
