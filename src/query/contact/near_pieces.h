/* The pieces of two members, at least one of them a mesh or a tube, that are near each other. */
#ifndef CAROM_QUERY_CONTACT_NEAR_PIECES_H
#define CAROM_QUERY_CONTACT_NEAR_PIECES_H

#include "query/dispatch.h"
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

static inline bool has_loose_edge(const carom_shape *shape, uint32_t piece)
{
    if (shape->kind != KIND_MESH) return false;
    const triangle_role role = as_mesh(shape)->roles[piece];
    return role.borders_crack || role.spare;
}

typedef struct near_pair {
    convex_distance gap;
    vec3 faces[2]; /* The normal of each side's triangle, from a towards b if it is a solid's. */
    uint32_t triangles[2];
    uint32_t regions[2]; /* Pairs that are joined through each side's vertices have the same two. */
    uint32_t next;       /* These two are for the caller. */
    bool head_on;
    bool oriented[2]; /* Whether the triangle is a solid's. */
} near_pair;

typedef struct near_pieces {
    const shape_pair *pair;
    double reach;
    double tilt; /* As in piece_search. */
    /* Where two meshes have more than 32,768 pairs within reach, the farthest may be left out. If
     * they are wedged, the far ones count as much, and each triangle keeps its nearest instead. */
    bool wedged;
    bool doubted; /* The shapes may not be apart. It stays set if they are not, with no pairs. */
    LIST(near_pair) pairs;
} near_pieces;

/* The caller frees the pairs, even after a failure. */
carom_status crm_find_near_pieces(near_pieces *found);

typedef LIST(triangle_separation) separation_list;

/* Keeps the pairs that are the nearest for one of their triangles. Unless `strictly`, it also keeps
 * those that lie on each other, and those with a triangle too large for others to stand in for. */
carom_status crm_keep_nearest_partners(const shape_pair *pair, bool strictly,
                                       separation_list *pairs);

/* Whether no neighbouring triangle rises by more than `slope` above the plane of a contact. Only
 * then does its normal belong to the mesh, and not just to an inner edge of one triangle. */
bool crm_is_exposed(const shape_pair *shapes, const convex_distance *gap,
                    const uint32_t triangles[2], double slope);

/* The same for the piece on one side, if that is a tube's. */
bool crm_belongs_to_tube(const shape_pair *pair, int side, uint32_t piece,
                         const convex_distance *gap);

#endif
