/* A wide tree of axis-aligned boxes. It keeps the boxes in doubles, so overlap is
 * exact at any scale and any distance from the origin. */
#ifndef CAROM_BOUNDS_BVH_AABB_TREE_H
#define CAROM_BOUNDS_BVH_AABB_TREE_H

#include "bounds/bvh/hierarchy.h"
#include "carom/context.h"

/* Unused lanes repeat a used one. */
typedef struct aabb_block {
    double_block lower, upper;
} aabb_block;

typedef struct aabb_leaf {
    aabb_block boxes;
    uint32_t items[BLOCK];
} aabb_leaf;

typedef struct aabb_branch {
    aabb_block boxes;
    tree_node children[BLOCK];
    double last_leaf[BLOCK]; /* Under each child; doubles, to be compared beside the boxes. */
} aabb_branch;

typedef struct aabb_leaf_summary {
    aabb box;
    tree_node node;
} aabb_leaf_summary;

/* Zeroed, it is an empty tree. */
typedef struct aabb_tree {
    aabb_leaf *leaves;
    aabb_leaf_summary *summaries;
    aabb_branch *branches;
    uint32_t leaf_count;
    tree_node top; /* The branch above the root. */
} aabb_tree;

static inline aabb aabb_block_get(const aabb_block *block, unsigned lane)
{
    return (aabb){double_block_get(&block->lower, lane), double_block_get(&block->upper, lane)};
}

/* On failure the tree is empty. */
carom_status crm_aabb_tree_build(carom_context *context, const box_source *source, aabb_tree *tree);
void crm_aabb_tree_free(aabb_tree *tree);
size_t crm_aabb_tree_memory(const aabb_tree *tree);

/* A source of boxes that lie in an array. */
box_source crm_boxes_in(const aabb *boxes, uint32_t count);

/* Appends the items of `a` and `b` whose boxes are within `reach` along every axis. If the two are
 * one tree, each pair comes once, with its lower item first. */
carom_status crm_aabb_tree_pairs(carom_context *context, const aabb_tree *a, const aabb_tree *b,
                                 double reach, carom_index_pairs *pairs);

typedef struct aabb_pairing {
    const aabb_tree *a, *b;
    double reach;
} aabb_pairing;

/* The same, for a range of a's leaves. `pairing` is an aabb_pairing. */
DECLARE_KERNEL(carom_status, crm_aabb_leaf_pairs, void *pairing, size_t begin, size_t end,
               carom_index_pairs *pairs);

/* Appends each item of the tree with each of the seekers whose box it overlaps, once the upper
 * corners of both are raised by `reach`. This suits seekers that are too scattered to share leaves.
 */
carom_status crm_aabb_tree_seek(carom_context *context, const box_source *seekers,
                                const aabb_tree *tree, double reach, carom_index_pairs *pairs);

typedef struct aabb_seekers {
    const box_source *source;
    const aabb_tree *tree;
    double reach;
} aabb_seekers;

/* The same, for a range of the seekers. `seekers` is an aabb_seekers. */
DECLARE_KERNEL(carom_status, crm_aabb_seeker_pairs, void *seekers, size_t begin, size_t end,
               carom_index_pairs *pairs);

/* Told of an item that a search has reached. It may shorten `*reach`; a negative one ends it. */
typedef carom_status item_visitor(void *data, uint32_t item, double *reach);

/* For a search that asks only whether there is any item. */
static inline carom_status stop_at_first(void *data, uint32_t item, double *reach)
{
    (void)data, (void)item;
    *reach = -1;
    return CAROM_OK;
}

/* Visits the items whose boxes are within `*reach` of `box`, roughly the nearest first. */
carom_status crm_aabb_tree_near(const aabb_tree *tree, aabb box, double *reach, item_visitor *visit,
                                void *data);

/* Visits the items whose boxes, grown by `thickness`, meet `start + t * direction` for some t from
 * 0 to `*reach`, roughly in order of t. */
carom_status crm_aabb_tree_along(const aabb_tree *tree, vec3 start, vec3 direction,
                                 double thickness, double *reach, item_visitor *visit, void *data);

#endif
