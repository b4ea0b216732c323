/* A binary tree of boxes that a GPU builds from nothing in each call: a linear BVH.
 *
 * Boxes are sorted along the Z-order curve, and one thread for each climbs until it meets a
 * neighbour (Karras, 2012; Apetrei, 2014). A node's *rope* names the next node that is not under
 * it, so a walk needs no stack (Prokopenko and Lebrun-Grandié, 2024). We depart from them in the
 * keys. Large boxes sort last, so that a walk from each leaf onwards finds those from their small
 * neighbours. And boxes that crowd into one cell are sorted again within their own bounds, so that
 * an outlier costs one more sort and not a quadratic search. */
#ifndef CAROM_GPU_KERNELS_TREE_H
#define CAROM_GPU_KERNELS_TREE_H

#include "deform/moving_boxes.h"
#include "gpu/runtime.h"

CAROM_BEGIN_DECLARATIONS

/* Coordinates are finite, and at most this. */
#define FARTHEST_FLOAT 1e30

/* A node has one of these if it is at rest, or else one for each end of a step. The first holds the
 * links. */
typedef struct __attribute__((aligned(16))) tree_box {
    float lower[3];
    uint32_t link; /* A branch's first child, or a leaf's item. */
    float upper[3];
    uint32_t rope;
} tree_box;

/* Leaves have the odd numbers, in the order of the sort. */
#define END_OF_TREE UINT32_MAX

HOST_DEVICE static inline uint32_t leaf_node(uint32_t place)
{
    return 2 * place + 1;
}

HOST_DEVICE static inline uint32_t root_node(uint32_t count)
{
    return count == 1 ? leaf_node(0) : 0;
}

/* Visits the node `*at`, and moves on to the next that a search for `box` must see. Tells whether
 * it is a leaf whose box may meet that; `*seen` is then its first end. Moving boxes end at
 * `horizon`. */
LANE_INLINE bool visit_node(const tree_box *nodes, int ends, float horizon, const moving_box *box,
                            uint32_t *at, tree_box *seen)
{
    moving_box own;
    for (int end = ends; end-- > 0;) {
        *seen = nodes[(size_t)*at * (size_t)ends + (size_t)end];
        for (int axis = 0; axis < 3; axis++) {
            own.lower[end][axis] = seen->lower[axis];
            own.upper[end][axis] = seen->upper[axis];
        }
    }
    if (ends == 2) cut_short(&own, horizon);
    const bool meets = !lanes_apart(&own, box, ends), is_leaf = *at % 2;
    *at = meets && !is_leaf ? seen->link : seen->rope;
    return meets && is_leaf;
}

/* The bounds of some boxes' centres: the least keys of their coordinates, and of the negatives. */
typedef struct run_bounds {
    uint64_t least[6];
} run_bounds;

/* More boxes than this in one cell are a *crowd*. */
enum { CROWD = 32, MAX_SORTS = 16, FIRST_SAMPLES = 1024 };

typedef struct tree_job {
    const tree_box *boxes; /* By item. */
    tree_box *nodes;
    uint32_t count;
    int ends;

    int round;
    gpu_sorting order;  /* Items by their keys: where their run began, then their code in it. */
    run_bounds *bounds; /* By where a crowd begins, over CROWD. */
    uint16_t *heights;  /* Of the split after each place: 0 until a key tells the two apart. */
    bool *crowded;
    uint32_t *other_ends; /* For each split: the far end of the first child to get there. */
} tree_job;

/* The first round's bounds come from FIRST_SAMPLES items. They only affect the speed. */
DECLARE_GPU_KERNEL(crm_bound_samples, tree_job);
DECLARE_GPU_KERNEL(crm_bound_crowds, tree_job);
DECLARE_GPU_KERNEL(crm_key_boxes, tree_job);
DECLARE_GPU_KERNEL(crm_find_splits, tree_job);
DECLARE_GPU_KERNEL(crm_link_nodes, tree_job);

CAROM_END_DECLARATIONS

#endif
