/* All the pairs that overlap in one set of boxes.
 *
 * Every step from a coordinate to its float is monotonic. So floats that differ are in the order of
 * their doubles, and only a tie needs those. */
#ifndef CAROM_GPU_KERNELS_BOXES_H
#define CAROM_GPU_KERNELS_BOXES_H

#include "gpu/kernels/tree.h"

CAROM_BEGIN_DECLARATIONS

/* The count keeps this many partners of each box, so that few are sought twice. */
enum { KEPT_PARTNERS = 16 };

/* A box with more ties than this that prove false is too small for floats, so far from the others.
 */
enum { MOST_FALSE_TIES = 1024 };

typedef struct box_job {
    carom_view lower, upper;
    uint32_t count;
    vec3 *origin;
    tree_box *boxes, *nodes;
    /* By leaf. The number of its pairs and then, after a scan, where they start. */
    uint64_t *starts;
    uint32_t *partners; /* The first of every leaf, then the second, and so on. */
    uint64_t *for_cpu;  /* Set if a box is invalid, or if floats cannot tell the boxes apart. */
    carom_index_pair *pairs;
} box_job;

DECLARE_GPU_KERNEL(crm_find_box_origin, box_job);
DECLARE_GPU_KERNEL(crm_round_boxes, box_job);
DECLARE_GPU_KERNEL(crm_count_box_pairs, box_job);
DECLARE_GPU_KERNEL(crm_write_box_pairs, box_job);

/* Copies the boxes out of their views. */
typedef struct box_copy_job {
    carom_view lower, upper;
    aabb *boxes;
} box_copy_job;

DECLARE_GPU_KERNEL(crm_copy_boxes, box_copy_job);

CAROM_END_DECLARATIONS

#endif
