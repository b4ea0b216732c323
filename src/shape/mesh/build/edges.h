/* The edges of a mesh, each with the triangles that use it. */
#ifndef CAROM_SHAPE_MESH_BUILD_EDGES_H
#define CAROM_SHAPE_MESH_BUILD_EDGES_H

#include "base/sort.h"
#include "shape/mesh/mesh.h"

/* One triangle's use of an edge. The key is the edge's two vertices, the lower first. The value is
 * twice the triangle, plus one if it runs from the higher vertex to the lower. */
typedef keyed edge_use;
typedef LIST(edge_use) edge_uses;

static inline edge_use use_of(uint32_t from, uint32_t to, uint32_t triangle)
{
    const uint32_t low = from < to ? from : to;
    return (edge_use){pair_key(low, from ^ to ^ low), 2 * (uint64_t)triangle + (from > to)};
}

static inline uint32_t use_triangle(edge_use use)
{
    return (uint32_t)(use.value / 2);
}

static inline bool use_descends(edge_use use)
{
    return use.value % 2;
}

static inline uint32_t use_from(edge_use use)
{
    return (uint32_t)(use_descends(use) ? use.key : use.key >> 32);
}

static inline uint32_t use_to(edge_use use)
{
    return (uint32_t)(use_descends(use) ? use.key >> 32 : use.key);
}

/* In sorted uses, how many from the first on are of one edge. */
static inline size_t uses_of_edge(const edge_use *uses, size_t count)
{
    size_t run = 1;
    while (run < count && uses[run].key == uses[0].key) run++;
    return run;
}

/* Runs a statement for each edge in a sorted list, with `uses` at the first of its `run`. */
#define FOR_EACH_EDGE(uses, run, list)                                                             \
    /* NOLINTBEGIN(bugprone-macro-parentheses): these are declared. */                             \
    for (size_t run##_first = 0, run = 0; run##_first < (list)->count; run##_first += run)         \
        for (edge_use *uses = (list)->items + run##_first;                                         \
             uses && (run = uses_of_edge(uses, (list)->count - run##_first));                      \
             uses = NULL) /* NOLINTEND(bugprone-macro-parentheses) */

static inline carom_status append_uses(edge_uses *list, const edge_use *uses, size_t count)
{
    if (count == 0) return CAROM_OK;
    TRY(LIST_RESERVE(list, count));
    memcpy(list->items + list->count, uses, count * sizeof *uses);
    list->count += count;
    return CAROM_OK;
}

static inline vec3 use_span(const triangle_mesh *mesh, edge_use use)
{
    return sub(mesh->vertices[use_to(use)], mesh->vertices[use_from(use)]);
}

/* The unit vector that leads straight from the edge into the triangle; zero if that has no area. */
vec3 crm_way_in(const triangle_mesh *mesh, edge_use use);

/* Triangles that leave an edge within this angle of each other lie on each other. It allows for
 * coordinates that were rounded to floats. */
#define FOLD_ANGLE 1e-4

bool crm_is_fold(const triangle_mesh *mesh, edge_use a, edge_use b);

/* Parts of the mesh's size: the widest crack that is closed, and one that is closed even among
 * triangles that are no larger. */
#define WIDEST_CRACK 1e-4
#define FINE_CRACK 1e-6

/* Given uses in order of edge and then of triangle. No edge's uses are split between two calls. */
typedef carom_status edge_visitor(void *data, const edge_use *uses, size_t count);

/* Visits the edges of those `faces` that are not collapsed. They stand for the mesh's triangles. */
carom_status crm_visit_edges(const triangle_mesh *mesh, const mesh_triangle *faces,
                             edge_visitor *visit, void *data);

#endif
