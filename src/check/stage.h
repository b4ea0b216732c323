/* The bodies of an assembly as one check sees them, and the pairs that it is to test. */
#ifndef CAROM_CHECK_STAGE_H
#define CAROM_CHECK_STAGE_H

#include "check/verdict.h"

typedef struct stage {
    terms rules;
    bool moving; /* The bodies follow their scripts, from time 0 to the duration. */
    double duration;
    /* One for each side. Bodies stand as at time 0, and each box holds all of its body's way. */
    carom_scene *scenes[2];
    matching match;
} stage;

/* For a stage that has all but its scenes. End with crm_stage_free() in any case. */
carom_status crm_stage_set(stage *own);
void crm_stage_free(stage *own);

/* For a pair of its matching. Side 0 comes first there, but findings go by the bodies' numbers. */
static inline body_match in_order(body_match pair)
{
    return pair.a->options.user < pair.b->options.user ? pair : (body_match){pair.b, pair.a};
}

static inline carom_index_pair numbers_of(body_match pair)
{
    return (carom_index_pair){(uint32_t)pair.a->options.user, (uint32_t)pair.b->options.user};
}

bool crm_is_tested(const stage *own, body_match pair);

/* Whether scripts that are followed move either body as the other sees it. */
bool crm_is_moving(const stage *own, body_match pair);

/* Two pairs that do not move have the same likeness only if their shapes are equal, and their
 * relative poses agree to about 1e-11 of their size. */
typedef struct likeness {
    uint64_t shapes[2];
    double paddings[2];
    transform pose;
} likeness;

likeness crm_likeness_of(body_match pair);

/* How far a point of one pair may be from where it is in a like one. */
double crm_drift_between(body_match pair, body_match like);

#endif
