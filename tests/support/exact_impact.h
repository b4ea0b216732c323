/* Whether moving features meet, decided without any rounding. */
#ifndef TESTS_SUPPORT_EXACT_IMPACT_H
#define TESTS_SUPPORT_EXACT_IMPACT_H

#include "carom/geometry.h"

#include <stdbool.h>

/* `points` are a vertex and a triangle, or two edges, at time 0 and then at time 1. Tells whether
 * they come within `thickness` at any time from 0 to `until`, both included. */
bool exact_features_meet(bool edges, const carom_vec3 points[8], double thickness, double until);

#endif
