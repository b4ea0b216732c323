/* The shells of a mesh: its triangles, joined across their edges. */
#ifndef CAROM_SHAPE_MESH_BUILD_SHELLS_H
#define CAROM_SHAPE_MESH_BUILD_SHELLS_H

#include "base/disjoint_sets.h"
#include "shape/mesh/build/edges.h"

typedef struct shell {
    uint32_t widest_triangle;
    uint32_t host; /* The shell in which it is a void, or else itself. */
    double widest_area, area, cap_area;
    double area_balance; /* The area that faces as the first triangle does, less the rest. */
    double volume;       /* Negative if most of the area faces inwards. */
    vec3 anchor;         /* A point of the shell, from which the volume is summed. */
    vec3 opening;        /* The sum of the triangles' areas along their normals. */
    bool one_sided;
    bool open;      /* It has a rim that no cap spans. In a solid, that makes it a *sheet*. */
    uint32_t holes; /* That caps span. */
    bool guessed;   /* Its triangles' facing made no sense, so it cannot mark a void. */
} shell;

typedef LIST(uint32_t) triangle_list;

typedef struct shell_list {
    shell *items;
    size_t count, capacity;
    /* Keeps apart triangles that lie on each other, so that a doubled surface shows its holes. */
    bool unfolds;

    /* What the shells are made from. */
    disjoint_sets sets;        /* Of the given triangles. */
    edge_uses rims;            /* The uses that have no partner. */
    triangle_list half_turned; /* Those at which a shell met its own other side. */
    triangle_list guessed;

    edge_uses junctions; /* The sorted uses of edges with more than two triangles. */
    /* If there are any of those: for each given triangle, one that names its *patch*, which ends at
     * them. */
    uint32_t *patches;
} shell_list;

/* Fills the mesh's `shells`, `crack_width`, `info.closed` and `info.area`, and its `roles`, with
 * each triangle facing as most of its shell does. The list starts zeroed, apart from `unfolds`. */
carom_status crm_find_shells(triangle_mesh *mesh, shell_list *shells);
void crm_free_shells(shell_list *shells);

/* Makes a shell of each set as the sets now stand, and renews the mesh's `shells` and `roles`. */
carom_status crm_list_shells(triangle_mesh *mesh, shell_list *shells);

/* Neighbours face the same way when they run along their edge in opposite directions. */
static inline carom_status join_across(shell_list *shells, edge_use a, edge_use b)
{
    if (sets_join(shells->sets, use_triangle(a), use_triangle(b),
                  use_descends(a) == use_descends(b)))
        return CAROM_OK;
    return LIST_PUSH(&shells->half_turned, use_triangle(a));
}

/* Joins in pairs the sorted uses of the edges that do not simply have two, and adds those that are
 * left over to `rims`. It uses up `uses`. */
carom_status crm_pair_uses(triangle_mesh *mesh, shell_list *shells, edge_uses *uses);

/* The most that the caps of a shell may add to its area, unless the mesh is filled. */
#define SMALL_HOLES 0.1

/* Closes the open shells, apart from sheets, and fills the mesh's `rims`. Unless the mesh is
 * filled, a shell whose holes are not small is a sheet. */
carom_status crm_cap_holes(carom_context *context, triangle_mesh *mesh, shell_list *shells);

/* Sets each void's `host`. The mesh has its tree. */
carom_status crm_find_voids(carom_context *context, const triangle_mesh *mesh, shell_list *shells);

#endif
