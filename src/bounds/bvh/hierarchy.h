/* The layout of a wide bounding volume hierarchy (BVH): which items share a leaf, and which leaves
 * and branches share a branch. Trees of different bounding volumes are all fitted to one of these.
 */
#ifndef CAROM_BOUNDS_BVH_HIERARCHY_H
#define CAROM_BOUNDS_BVH_HIERARCHY_H

#include "base/kernel.h"
#include "base/memory.h"
#include "bounds/volumes/aabb.h"

/* A leaf or a branch: its kind, how many of its BLOCK lanes are in use, and its index. */
typedef uint32_t tree_node;

enum { NODE_INDEX_BITS = 27, MAX_NODES = 1 << NODE_INDEX_BITS };

static inline tree_node node_of(bool leaf, unsigned width, size_t index)
{
    return (uint32_t)leaf << 31 | (width - 1) << NODE_INDEX_BITS | (uint32_t)index;
}

static inline bool node_is_leaf(tree_node node)
{
    return node >> 31;
}

static inline unsigned node_width(tree_node node)
{
    return (node >> NODE_INDEX_BITS) % BLOCK + 1;
}

static inline unsigned node_lanes(tree_node node)
{
    return first_bits(node_width(node));
}

static inline uint32_t node_index(tree_node node)
{
    return node % MAX_NODES;
}

enum {
    /* Past this many splits, items are halved by count, which takes fewer than 30 more. */
    MAX_SPATIAL_SPLITS = 40,
    MAX_TREE_DEPTH = MAX_SPATIAL_SPLITS + 30,
    /* The most nodes that a depth-first walk leaves waiting. */
    MAX_WAITING_NODES = MAX_TREE_DEPTH * (BLOCK - 1) + BLOCK,
};

typedef struct index_range {
    uint32_t begin, end;
} index_range;

typedef struct hierarchy_branch {
    tree_node children[BLOCK];
    unsigned width;
    index_range leaves;
} hierarchy_branch;

/* Leaves are numbered depth first, and a branch comes after its children. The last branch has the
 * root as its only child, so every node has a parent to hold its bounds. */
typedef struct hierarchy {
    uint32_t *items;
    LIST(index_range) leaves; /* Ranges of `items`. */
    LIST(hierarchy_branch) branches;
} hierarchy;

static inline index_range leaves_under(const hierarchy *layout, tree_node node)
{
    const uint32_t index = node_index(node);
    return node_is_leaf(node) ? (index_range){index, index + 1}
                              : layout->branches.items[index].leaves;
}

/* Where the items' boxes come from. They may be infinite, but not NaN. */
typedef struct box_source {
    void (*read)(const void *data, const uint32_t *items, size_t count, aabb *boxes);
    const void *data;
    uint32_t count;
} box_source;

/* Groups at least one item, the same way on every processor. Free the result even on failure. */
DECLARE_KERNEL(carom_status, crm_hierarchy_build, const box_source *source, hierarchy *layout);

static inline void hierarchy_free(hierarchy *layout)
{
    carom_free(layout->items);
    carom_free(layout->leaves.items);
    carom_free(layout->branches.items);
}

#endif
