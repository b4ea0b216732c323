/* The inside of a carom_findings. */
#ifndef CAROM_CHECK_FINDINGS_H
#define CAROM_CHECK_FINDINGS_H

#include "carom/check.h"
#include "check/assembly.h"

typedef struct report {
    carom_findings shown; /* First, so that a pointer to it is one to the whole. */
    const carom_assembly *assembly;
    bool only_distance;
    LIST(carom_finding) pairs;
    LIST(carom_self_finding) self;
    carom_finding closest;
    sentences warnings;
    arena memory;
} report;

/* Gives each finding its status, and lists those of the baseline that are gone. */
carom_status crm_compare_with_baseline(const carom_baseline *baseline, report *found);

#endif
