/* A wide tree of oriented boxes around the pieces of a rigid shape.
 *
 * It is in floats, measured from the shape's centre in a unit that no point of the shape exceeds.
 * It only culls: whatever it lets through is decided in doubles. */
#ifndef CAROM_BOUNDS_BVH_OBB_TREE_H
#define CAROM_BOUNDS_BVH_OBB_TREE_H

#include "bounds/bvh/hierarchy.h"
#include "carom/context.h"
#include "math/pose.h"

/* What a gap found in floats may be off by, as a part of the largest coordinates that it came from:
 * the sum of both radii and the offset. Rounding the points, fitting the boxes to them with axes
 * that are not quite perpendicular, posing and testing add up to fewer than 64 roundings. */
#define FLOAT_SLACK 0x1p-17

typedef struct obb_branch {
    float_block centre, half;
    float_block axes[3];
    tree_node children[BLOCK]; /* Unused lanes repeat the first. */
    /* For rays, which test them in a quarter of the time: the children's lower and upper bounds
     * along the shape's own axes. Unused lanes are empty. */
    float_block bounds[2];
    _Alignas(BLOCK_ALIGNMENT) bool oblique; /* Those are much looser than the oriented boxes. */
} obb_branch;

typedef struct obb_tree {
    obb_branch *branches;
    uint32_t branch_count;
    uint32_t depth; /* The most branches from the root to a leaf. */
    double unit;    /* A power of two. */
} obb_tree;

/* The most searches that take turns in one tree; see obb_descent.h. */
enum { MAX_BUNDLE = 32 };

/* Names a node together with its box: its parent's index times BLOCK, plus its lane there. */
typedef uint32_t obb_slot;

static inline obb_slot root_slot(const obb_tree *tree)
{
    return (tree->branch_count - 1) * BLOCK;
}

static inline tree_node node_in(const obb_tree *tree, obb_slot slot)
{
    return tree->branches[slot / BLOCK].children[slot % BLOCK];
}

/* The half sides of a node's box, and its frame, in the shape's own lengths. */
static inline vec3 box_in_slot(const obb_tree *tree, obb_slot slot, transform *frame)
{
    const obb_branch *branch = &tree->branches[slot / BLOCK];
    frame->origin = scaled(float_block_get(&branch->centre, slot % BLOCK), tree->unit);
    for (int i = 0; i < 3; i++) frame->axes[i] = float_block_get(&branch->axes[i], slot % BLOCK);
    return scaled(float_block_get(&branch->half, slot % BLOCK), tree->unit);
}

/* The points whose hulls the boxes must hold. Each leaf begins with `blocks` blocks of them. */
typedef struct leaf_points {
    const void *leaves;
    size_t leaf_size;
    unsigned blocks;
} leaf_points;

/* Fills all but the unit. The caller frees `branches`, even on failure. */
DECLARE_KERNEL(carom_status, crm_obb_tree_fit, carom_context *context, const hierarchy *layout,
               leaf_points points, obb_tree *tree);

#endif
