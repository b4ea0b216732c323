/* Building the tree of kernels/tree.h. */
#ifndef CAROM_GPU_TREE_H
#define CAROM_GPU_TREE_H

#include "gpu/call.h"
#include "gpu/kernels/tree.h"

/* There is at least one item, with `ends` boxes each. `nodes` has room for twice as many boxes. The
 * tree depends on the boxes alone. */
carom_status crm_gpu_tree(gpu_call *call, const tree_box *boxes, uint32_t count, int ends,
                          tree_box *nodes);

#endif
