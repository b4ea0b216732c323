/* The broad phase: all the pairs that overlap in one set of boxes. */
#ifndef CAROM_BOUNDS_BROAD_PHASE_BOX_PAIRS_H
#define CAROM_BOUNDS_BROAD_PHASE_BOX_PAIRS_H

#include "bounds/bvh/hierarchy.h"
#include "carom/context.h"

/* Appends each pair once, with its lower item first, in an order that depends on the boxes alone.
 */
carom_status crm_box_pairs(carom_context *context, const box_source *source,
                           carom_index_pairs *pairs);

#endif
