/* A wide tree over features whose vertices move on straight lines.
 *
 * Each box is kept for both ends of the step, and in between it holds whatever its ends hold. Two
 * boxes are apart if one side parts them at both ends, so moving together costs nothing, however
 * fast. The boxes are floats, rounded outwards, and only cull. */
#ifndef CAROM_DEFORM_FEATURE_TREE_H
#define CAROM_DEFORM_FEATURE_TREE_H

#include "bounds/bvh/hierarchy.h"
#include "carom/context.h"

/* A vertex, an edge or a triangle. The shorter two repeat their last vertex. */
typedef struct feature {
    uint32_t vertices[3];
    uint32_t triangle; /* The first that holds it, or CAROM_NO_INDEX. */
} feature;

/* A cache line. The fourth numbers let the lanes read whole rows. */
typedef struct vertex_path {
    vec3 before;
    double spare_before;
    vec3 after;
    double spare_after;
} vertex_path;

/* Floats measure from `origin`, in a unit that no vertex is farther than. */
typedef struct float_frame {
    vec3 origin;
    double scale;
} float_frame;

typedef struct float_path {
    float ends[2][3];
} float_path;

/* A part of each coordinate by which a box grows: 16 roundings, for the 8 of making and using it.
 */
#define BOX_SLACK 0x1p-20F

/* By end of the step, axis and lane. Unused lanes repeat a used one. */
typedef struct moving_boxes {
    float lower[2][3][BLOCK], upper[2][3][BLOCK];
} moving_boxes;

typedef struct feature_leaf {
    moving_boxes boxes;
    uint32_t vertices[3][BLOCK];
    uint32_t items[BLOCK];
} feature_leaf;

typedef struct feature_branch {
    moving_boxes boxes;
    tree_node children[BLOCK];
    float last_leaf[BLOCK]; /* Under each child, or beyond; to be compared beside the boxes. */
} feature_branch;

typedef struct leaf_home {
    uint32_t branch;
    uint16_t lane, width;
} leaf_home;

/* Features of one size, and their tree. It starts zeroed. */
typedef struct feature_set {
    LIST(feature) features; /* Each has its vertices in order, and they are in order too. */
    int corners;

    feature_leaf *leaves;
    leaf_home *homes;
    feature_branch *branches;
    uint32_t leaf_count, branch_count; /* The last branch has the root as its only child. */
    double least_bulk;                 /* Since the tree was built. */
} feature_set;

static inline tree_node top_of(const feature_set *set)
{
    return node_of(false, 1, set->branch_count - 1);
}

typedef struct moving_vertices {
    vertex_path *paths;
    float_path *floats;
    float_frame frame;
    size_t count;
} moving_vertices;

/* Brings the tree up to date. After a failure it is rebuilt by the next call. */
carom_status crm_feature_tree_update(carom_context *context, feature_set *set,
                                     const moving_vertices *vertices);

void crm_feature_set_free(feature_set *set);
size_t crm_feature_set_memory(const feature_set *set);

typedef struct leaf_refit {
    feature_set *set;
    const float_path *paths;
} leaf_refit;

/* A range_work, whose data is a leaf_refit. It also fills each leaf's lane in its parent. */
DECLARE_KERNEL(carom_status, crm_refit_feature_leaves, void *refit, size_t begin, size_t end);

/* Returns the tree's *bulk*: the sum of the squared diagonals of its boxes below the root. */
DECLARE_KERNEL(double, crm_refit_feature_branches, feature_set *set);

#endif
