/* The smallest ball around a body. */
#ifndef CAROM_BOUNDS_VOLUMES_BALL_H
#define CAROM_BOUNDS_VOLUMES_BALL_H

#include "carom/bounds.h"
#include "math/vector.h"

/* The point of a body that is farthest from `from`, to within a few roundings of its distance. */
typedef vec3 farthest_function(const void *body, vec3 from);

/* The body is measured from `origin`, the centre of its bounds, and the ball from zero. `slack` is
 * how far rounding may have moved the body's points. */
carom_ball crm_smallest_ball(farthest_function *farthest, const void *body, vec3 origin,
                             double slack);

#endif
