/* What a pair's separation means, given how exactly the files describe its bodies. */
#ifndef CLI_INPUT_VERDICT_H
#define CLI_INPUT_VERDICT_H

#include "input/world.h"

static inline bool pair_collides(const carom_body_separation *pair)
{
    return pair->separation.lower <= 0;
}

/* The depth that the rounding of the files and the library's accuracy can account for. */
double pair_allowance(const world *all, const carom_body_separation *pair);

static inline bool pair_has_level_set(const world *all, const carom_body_separation *pair)
{
    return body_a(all, pair)->piece->grid_error > 0 || body_b(all, pair)->piece->grid_error > 0;
}

/* Tells whether the pair counts as colliding only because a level set's error leaves that open. */
static inline bool pair_is_in_doubt(const world *all, const carom_body_separation *pair)
{
    return pair_has_level_set(all, pair) && pair_collides(pair) && pair->separation.upper > 0;
}

/* Tells whether the pair collides, but no deeper than its allowance. A level set is too coarse to
 * show that. */
bool pair_touches(const world *all, const carom_body_separation *pair);

/* Tells whether a negative clearance lets the pair pass although its `lower` is beyond it. That is
 * so for a peg that fits its hole exactly: rounding makes them overlap, and only pulling the peg
 * all the way out would end that. */
bool pair_is_excused(const world *all, const carom_body_separation *pair, double clearance);

/* The one number that says the most: the gap, zero for a touch, or minus the proven depth. */
double pair_figure(const world *all, const carom_body_separation *pair);

#endif
