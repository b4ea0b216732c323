/* What a simulation came to, as a table or as JSON. */
#ifndef CLI_OUTPUT_OUTCOME_H
#define CLI_OUTPUT_OUTCOME_H

#include "input/dynamics.h"
#include "support/names.h"

/* Start with only `run` set, and end with outcome_free(). */
typedef struct outcome {
    const dynamics *run;
    carom_body_states start, end;
    carom_event *impacts, *warnings; /* Only the first warning of each kind for a pair. */
    carom_event *sensed;             /* Each has its sensor as `a`. */
    size_t impact_count, warning_count, sensed_count;
    name_table warned;
    bool completed;
} outcome;

/* Takes the events of the latest step. */
bool keep_events(outcome *seen);

/* These two also print the warnings, to standard error. */
bool print_outcome(outcome *seen);
bool write_outcome(outcome *seen);

void outcome_free(outcome *seen);

#endif
