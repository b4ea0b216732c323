/* The pieces of two members, at least one of them a mesh or a tube, that are near each other. */
#ifndef CAROM_QUERY_CONTACT_NEAR_PIECES_H
#define CAROM_QUERY_CONTACT_NEAR_PIECES_H

#include "base/sort.h"
#include "query/members.h"
#include "shape/mesh/mesh.h"

/* In overlap, a triangle or a slice may be left most easily through what is inside its shape. The
 * balls of a swept shape have no such sides. */
static inline bool has_false_normals(const shape_pair *pair)
{
    return pair_has(pair, KIND_MESH) || pair->a->type == CAROM_REVOLVED ||
           pair->b->type == CAROM_REVOLVED;
}

/* The slope that counts as level beside a normal. That of a curved shape is good only to the root
 * of the accuracy. */
static inline double level_slope(const shape_pair *pair)
{
    return pair->a->curved || pair->b->curved ? 2e-3 : 1e-6;
}

typedef struct near_pair {
    convex_distance gap;
    uint32_t triangles[2];
    uint32_t regions[2]; /* Pairs that are joined through each side's vertices have the same two. */
    uint32_t patch;      /* These two are for the caller. */
    bool head_on;
} near_pair;

/* Starts zeroed. */
typedef struct near_pieces {
    const shape_pair *pair;
    LIST(near_pair) pairs;
    keyed *corners[2]; /* For a mesh: each vertex with each pair that has it, sorted. */
} near_pieces;

/* Where two meshes have more than 32,768 pairs within reach, the farthest may be left out. If they
 * are `wedged`, the far ones count as much, and each triangle keeps its nearest instead. */
carom_status crm_find_near_pieces(const shape_pair *pair, double reach, bool wedged,
                                  near_pieces *found);
void crm_near_pieces_free(near_pieces *found);

/* Whether no neighbouring triangle rises above the plane of a pair's contact. Only then does its
 * normal belong to the mesh, and not just to an inner edge of one triangle. */
bool crm_is_exposed(const near_pieces *found, const near_pair *pair);

#endif
