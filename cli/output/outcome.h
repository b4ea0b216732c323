/* What a simulation came to, as a table or as JSON. */
#ifndef CLI_OUTPUT_OUTCOME_H
#define CLI_OUTPUT_OUTCOME_H

#include "run.h"

/* Start with only `run` set, and end with outcome_free(). */
typedef struct outcome {
    const scene_run *run;
    carom_body_states end;
    carom_event *impacts, *warnings; /* Only the first warning of each kind for a pair. */
    carom_event *sensed;             /* Each has its sensor as `a`. */
    size_t impact_count, warning_count, sensed_count;
    void *warned; /* A search tree of those. */
    bool completed;
} outcome;

/* Takes the events of the latest step. */
bool keep_events(outcome *seen);

/* These two also print the warnings, to standard error. */
bool print_outcome(outcome *seen);
bool write_outcome(outcome *seen);

void outcome_free(outcome *seen);

#endif
