/* The outcome of a check, as tables or as JSON. */
#ifndef CLI_OUTPUT_FINDINGS_H
#define CLI_OUTPUT_FINDINGS_H

#include "input/world.h"

/* The pairs of a body's own triangles that meet, as the body's piece numbers them. */
typedef struct self_intersection {
    const body *owner;
    const carom_index_pairs *triangles;
} self_intersection;

typedef struct findings {
    const world *all;
    double clearance;
    carom_body_separations pairs; /* Those that fail, in the order of the bodies. */
    carom_body_separation
        closest; /* Of all the others; its bodies are CAROM_NO_BODY if there is none. */
    bool self_checked;
    self_intersection *self; /* Only the bodies that have any. */
    size_t self_count;
} findings;

static inline bool findings_are_clear(const findings *found)
{
    return found->pairs.count == 0 && found->self_count == 0;
}

typedef struct ranked_pair {
    double figure;
    const carom_body_separation *pair;
} ranked_pair;

/* A new list of the pairs that fail, the worst first. */
ranked_pair *rank_pairs(const findings *found);

void print_findings(const findings *found);
void write_findings(const findings *found);

#endif
