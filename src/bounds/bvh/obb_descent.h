/* Searches of a tree of oriented boxes that always open the most promising child first.
 *
 * One search spends most of its time waiting: for a node to arrive, for a long chain of arithmetic,
 * and after branches that no processor can predict. So several searches take turns. Each round
 * sorts their next nodes into branches and leaves without a jump, and then runs down each set in
 * one flat loop, whose stores go to places that are known early. Every search opens the same nodes,
 * in the same order, as it would alone. */
#ifndef CAROM_BOUNDS_BVH_OBB_DESCENT_H
#define CAROM_BOUNDS_BVH_OBB_DESCENT_H

#include "bounds/bvh/obb_tests.h"

/* A limit is negative, which ends a search, or lies between the first two. The first keeps bounds
 * from being subnormal, since a caller may have those flushed to zero. */
#define LEAST_LIMIT 0x1p-100F
#define FARTHEST_LIMIT 1e30F
#define NEVER 1e38F

/* The steps of a search, which are inlined. `searches` is an array, and `which` indexes it. */
typedef struct descent_steps {
    /* For the children from lane `at` on, a limit below which each cannot matter. */
    floats (*bounds)(const void *searches, unsigned which, const obb_lanes *boxes);
    /* The lanes of a leaf that need a closer look. */
    unsigned (*cull)(void *searches, unsigned which, tree_node leaf);
    /* Asks the memory for what that look will need, in one lane. */
    void (*foresee)(const void *searches, unsigned which, tree_node leaf, unsigned lane);
    /* Takes that look, at one lane or more, and returns the new limit. */
    float (*examine)(void *searches, unsigned which, tree_node leaf, unsigned lanes);
    leaf_points leaves; /* What culling reads. */
} descent_steps;

/* A search keeps its vectors as three floats, to stay small. */
LANE_INLINE fvec3 fvec3_of_floats(const float a[3])
{
    return (fvec3){floats_splat(a[0]), floats_splat(a[1]), floats_splat(a[2])};
}

/* A branch on the way down. A key is a child's bound, with its lane in the lowest bits. */
typedef struct descent_level {
    float keys[BLOCK];
    const tree_node *children;
} descent_level;

LANE_INLINE void open_branch(const obb_tree *tree, tree_node node, descent_steps steps,
                             const void *searches, unsigned which, descent_level *level)
{
#define TIMES_16(x) x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x
    static const float used_then_unused[2 * BLOCK] = {TIMES_16(LEAST_LIMIT), TIMES_16(NEVER)};
#undef TIMES_16
    const float *least = used_then_unused + BLOCK - node_width(node);
    const obb_branch *branch = &tree->branches[node_index(node)];
    level->children = branch->children;
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
        const obb_lanes boxes = obb_load(branch, at, floats_splat(1));
        const floats bounds =
            lane_max(steps.bounds(searches, which, &boxes), floats_load(least + at));
        words_store(level->keys + at,
                    (words_load(&bounds) & ~(BLOCK - 1U)) | (words_counting() + at));
    }
}

/* Finds the lane of the best child that is left, and tells whether it is within `limit`. */
LANE_INLINE bool best_child(const descent_level *level, float limit, unsigned *lane)
{
    floats keys = floats_load(level->keys);
    for (unsigned at = FLOAT_LANES; at < BLOCK; at += FLOAT_LANES)
        keys = lane_min(keys, floats_load(level->keys + at));
    const float least = floats_least(keys);
    /* As integers, positive floats keep their order, and negative ones are below them all. */
    int32_t key = 0, most = 0;
    memcpy(&key, &least, sizeof key);
    memcpy(&most, &limit, sizeof most);
    *lane = (unsigned)key % BLOCK;
    return key - (int32_t)*lane <= most;
}

LANE_INLINE tree_node take_child(descent_level *level, unsigned lane)
{
    level->keys[lane] = NEVER;
    return level->children[lane];
}

LANE_INLINE void descend_alone(const obb_tree *tree, descent_steps steps, void *searches,
                               unsigned which, float limit)
{
    descent_level levels[MAX_TREE_DEPTH];
    unsigned depth = 0;
    tree_node node = node_in(tree, root_slot(tree));
    for (;;) {
        if (node_is_leaf(node)) {
            const unsigned lanes = steps.cull(searches, which, node) & node_lanes(node);
            if (lanes) limit = steps.examine(searches, which, node, lanes);
        } else {
            open_branch(tree, node, steps, searches, which, &levels[depth++]);
        }
        unsigned lane = 0;
        while (depth > 0 && !best_child(&levels[depth - 1], limit, &lane)) depth--;
        if (depth == 0) return;
        node = take_child(&levels[depth - 1], lane);
    }
}

/* What the searches that take turns share. A tree of a million leaves is about six levels deep.
 */
enum { SHARED_LEVELS = 8 * MAX_BUNDLE };

/* For the searches in the bits of `active`, in a tree whose root is a branch. */
LANE_INLINE void descend_in_turns(const obb_tree *tree, descent_steps steps, void *searches,
                                  unsigned active, float *limits)
{
    descent_level levels[SHARED_LEVELS], *floors[MAX_BUNDLE], *tops[MAX_BUNDLE], *unused = levels;
    unsigned lanes[MAX_BUNDLE];
    tree_node nodes[MAX_BUNDLE];
    FOR_EACH_BIT (i, active) {
        floors[i] = tops[i] = unused;
        open_branch(tree, node_in(tree, root_slot(tree)), steps, searches, i, tops[i]++);
        unused += tree->depth;
    }
    while (active) {
        unsigned taken = 0, leaves = 0, promising = 0;
        FOR_EACH_BIT (i, active) {
            descent_level *level = tops[i] - 1;
            const bool found = best_child(level, limits[i], &lanes[i]);
            nodes[i] = level->children[lanes[i]];
            taken |= (unsigned)found << i;
            leaves |= (unsigned)node_is_leaf(nodes[i]) << i;
            active ^= (unsigned)(!found & (level == floors[i])) << i;
            tops[i] = level + found;
        }
        FOR_EACH_BIT (i, taken & ~leaves) {
            prefetch_bytes(&tree->branches[node_index(take_child(tops[i] - 1, lanes[i]))],
                           offsetof(obb_branch, bounds));
        }
        FOR_EACH_BIT (i, taken & leaves) {
            const size_t index = node_index(take_child(tops[i] - 1, lanes[i]));
            prefetch_bytes((const char *)steps.leaves.leaves + index * steps.leaves.leaf_size,
                           steps.leaves.blocks * sizeof(float_block));
        }
        FOR_EACH_BIT (i, taken & ~leaves)
            open_branch(tree, nodes[i], steps, searches, i, tops[i]++);
        FOR_EACH_BIT (i, taken & leaves) {
            lanes[i] = steps.cull(searches, i, nodes[i]) & node_lanes(nodes[i]);
            promising |= (unsigned)(lanes[i] != 0) << i;
        }
        FOR_EACH_BIT (i, promising)
            steps.foresee(searches, i, nodes[i], (unsigned)__builtin_ctz(lanes[i]));
        FOR_EACH_BIT (i, promising) limits[i] = steps.examine(searches, i, nodes[i], lanes[i]);
    }
}

/* Runs up to MAX_BUNDLE searches, each from its own limit. One that is negative never starts. */
LANE_INLINE void descend(const obb_tree *tree, descent_steps steps, void *searches, unsigned count,
                         float *limits)
{
    enum { FEWEST_IN_TURNS = 4 };
    if (count < FEWEST_IN_TURNS || tree->depth == 0) {
        for (unsigned i = 0; i < count; i++)
            if (limits[i] >= 0) descend_alone(tree, steps, searches, i, limits[i]);
        return;
    }
    const unsigned room = SHARED_LEVELS / tree->depth;
    for (unsigned first = 0; first < count; first += room) {
        unsigned active = 0;
        for (unsigned i = first; i < count && i < first + room; i++)
            active |= (unsigned)(limits[i] >= 0) << i;
        descend_in_turns(tree, steps, searches, active, limits);
    }
}

#endif
