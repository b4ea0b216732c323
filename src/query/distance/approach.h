/* How near two finite shapes come, short of measuring an overlap. Nothing here fails. */
#ifndef CAROM_QUERY_DISTANCE_APPROACH_H
#define CAROM_QUERY_DISTANCE_APPROACH_H

#include "query/pair.h"

/* Whether they come within `margin`, which is at least 0. `last` may be NULL; otherwise it holds
 * any hint, and is left with a better one. */
bool crm_come_within(const shape_pair *pair, double margin, pair_distance *last);

/* Finds the nearest points, and returns false if they are beyond `reach`, which is at least 0.
 * Where `lower` is not positive, the shapes meet about `point_a`, and the rest is only a guess.
 * `nearest` starts with any hint. */
bool crm_find_nearest(const shape_pair *pair, double reach, pair_distance *nearest);

static inline pair_distance no_hint(void)
{
    return (pair_distance){.a = NO_SITE, .b = NO_SITE};
}

/* For two members whose surfaces are apart: looks for a point of one inside the other. */
bool crm_find_buried(const shape_pair *pair, vec3 *point);

#endif
