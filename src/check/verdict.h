/* What a pair's separation means, given how exactly the files describe its bodies, and whether the
 * terms of a check let it pass. */
#ifndef CAROM_CHECK_VERDICT_H
#define CAROM_CHECK_VERDICT_H

#include "carom/check.h"
#include "check/assembly.h"
#include "scene/matching.h"

typedef struct terms {
    const carom_assembly *assembly;
    double clearance;
    bool tolerant;
    double tolerance;
} terms;

typedef struct verdict {
    carom_finding found;
    bool fails;
    double allowance; /* The depth that the rounding of the files and the accuracy account for. */
    double room; /* Of a pair that meets and passes: by how much more it could overlap and pass. */
} verdict;

/* The bodies may stand anywhere, and have their members' numbers as `user`. */
static inline const member *member_of(const carom_assembly *assembly, const scene_body *body)
{
    return &assembly->members.items[body->options.user];
}

static inline shape_pair shapes_in(body_match pair)
{
    return crm_pair_of(pair.a->shape, &pair.a->at, pair.b->shape, &pair.b->at);
}

static inline bool is_beyond_cutoff(const verdict *own)
{
    return own->found.separation.flags == CAROM_BEYOND_CUTOFF;
}

/* Measures and judges a pair, for any relative pose within `drift` of its own. If it is beyond the
 * cutoff, which is at least 0 and the clearance, only its separation and its names are set. */
carom_status crm_judge(const terms *rules, body_match pair, double cutoff, double drift,
                       verdict *own);

/* Turns a finding of one pair into that of another, which stands in the same relative pose. */
carom_finding crm_carry_over(const carom_assembly *assembly, carom_finding found, body_match from,
                             body_match to);

/* Numbers its triangles as its bodies' files do. */
carom_finding crm_as_in_files(const carom_assembly *assembly, carom_finding found);

#endif
