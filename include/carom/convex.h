/** @file
 * Convex hulls of points. */
#ifndef CAROM_CONVEX_H
#define CAROM_CONVEX_H

#include "carom/shape.h"

CAROM_BEGIN_DECLARATIONS

/** The most points that a hull can be made from. */
#define CAROM_MAX_HULL_POINTS 100000000

/** Builds the hull of some points, which keep their coordinates. They may repeat, and may all lie
 * in a plane or on a line.
 *
 * @param points       `count` rows of x y z; at least one.
 * @param[out] convex  A new reference, for carom_shape_release(); NULL after a failure.
 * @retval CAROM_INVALID_INPUT  There is no point, or the message gives the index of a bad one.
 */
CAROM_API carom_status carom_convex_create(carom_view points, size_t count, carom_shape **convex);

CAROM_END_DECLARATIONS

#endif
