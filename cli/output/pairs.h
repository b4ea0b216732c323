/* A pair of bodies, as every command shows it. */
#ifndef CLI_OUTPUT_PAIRS_H
#define CLI_OUTPUT_PAIRS_H

#include "input/world.h"
#include "output/json_writer.h"
#include "output/table.h"

static inline bool pair_collides(const carom_body_gap *pair)
{
    return pair->separation.lower <= 0;
}

/* Tells whether the pair has a distance and a normal, or only a place. */
static inline bool pair_is_measured(const carom_body_gap *pair)
{
    return !(pair->separation.flags & CAROM_WIDE_BOUNDS);
}

/* Describes a point near the pair, to the digits that matter for the smaller body. */
point_text describe_pair_point(const world *all, const carom_body_gap *pair, carom_vec3 point);

void write_pair(json_writer *out, const char *key, json_layout layout, const world *all,
                const carom_body_gap *pair);

#endif
