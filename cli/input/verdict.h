/* What a pair's separation means, given how exactly the files describe its bodies. */
#ifndef CLI_INPUT_VERDICT_H
#define CLI_INPUT_VERDICT_H

#include "input/world.h"

static inline bool pair_collides(const carom_body_gap *pair)
{
    return pair->separation.lower <= 0;
}

/* The depth that the rounding of the files and the library's accuracy can account for. */
double pair_allowance(const world *all, const carom_body_gap *pair);

/* Tells whether the pair collides, but no deeper than its allowance. */
bool pair_touches(const world *all, const carom_body_gap *pair);

/* Tells whether a negative clearance lets the pair pass although its `lower` is beyond it. That is
 * so for a peg that fits its hole exactly: rounding makes them overlap, and only pulling the peg
 * all the way out would end that. */
bool pair_is_excused(const world *all, const carom_body_gap *pair, double clearance);

/* The one number that says the most: the gap, zero for a touch, or minus the proven depth. */
double pair_figure(const world *all, const carom_body_gap *pair);

#endif
