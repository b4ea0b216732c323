/* The second half of building a hierarchy. */
#ifndef CAROM_BOUNDS_BVH_GATHERING_H
#define CAROM_BOUNDS_BVH_GATHERING_H

#include "bounds/bvh/hierarchy.h"

/* Adds the branches to a layout that has its leaves. `middles` describes a binary tree over those:
 * for each fork, depth first, the leaf at which its second part begins. */
carom_status crm_gather_branches(hierarchy *layout, const uint32_t *middles);

#endif
