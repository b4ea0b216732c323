/* How deep a point of either of two bodies lies in the other. Where edges cross, that is less than
 * the move that frees them, and less than the depth that a separation proves. */
#ifndef CAROM_CHECK_POINT_DEPTH_H
#define CAROM_CHECK_POINT_DEPTH_H

#include "query/pair.h"

/* Whether it is proved, with a bounded effort, that no point is deeper than `most`. The search ends
 * at any that is deeper than `enough`, which is less, and tries `guess` first. Both are finite. */
bool crm_is_shallow(const shape_pair *pair, const double paddings[2], double enough, double most,
                    vec3 guess);

#endif
