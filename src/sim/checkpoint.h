/* The rigid side of a simulation before a step, so that the step can be taken back. */
#ifndef CAROM_SIM_CHECKPOINT_H
#define CAROM_SIM_CHECKPOINT_H

#include "sim/simulation.h"

typedef struct checkpoint {
    double time;
    sim_body *bodies;
    aabb *boxes;
    body_pair *pairs; /* Their patches are not theirs, and may be gone. */
    size_t pair_count, event_count;
    bool pairs_are_stale;
} checkpoint;

/* The checkpoint must be freed even if this fails. */
carom_status crm_take_checkpoint(const carom_simulation *sim, checkpoint *saved);

/* Cannot fail. The events of the step are dropped, and will come again when it is repeated. */
void crm_return_to_checkpoint(carom_simulation *sim, checkpoint *saved);

void crm_free_checkpoint(checkpoint *saved);

#endif
