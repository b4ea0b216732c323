/* What a pair's separation means, given how exactly the files describe its bodies. */
#ifndef CAROM_CHECK_VERDICT_H
#define CAROM_CHECK_VERDICT_H

#include "carom/check.h"
#include "check/assembly.h"

carom_finding crm_judge_pair(const carom_assembly *assembly, const carom_body_separation *pair);

/* Tells whether a negative clearance lets the pair pass although its `lower` is beyond it. That is
 * so for a peg that fits its hole exactly: rounding makes them overlap, and only pulling the peg
 * all the way out would end that. */
bool crm_is_excused(const carom_assembly *assembly, const carom_finding *pair, double clearance);

#endif
