/** @file
 * Bounding volumes as tools of their own. */
#ifndef CAROM_BOUNDS_H
#define CAROM_BOUNDS_H

#include "carom/context.h"

CAROM_BEGIN_DECLARATIONS

/** The most boxes in one call, and the most bodies in one scene. */
#define CAROM_MAX_BOXES 1000000000

/** Finds every pair of axis-aligned boxes that overlap or touch. The test is exact.
 *
 * @param lower, upper  `count` rows of x y z. Infinite coordinates are allowed.
 * @param[out] pairs    Each pair once, with `a < b`, in an order that depends on the boxes alone.
 * @retval CAROM_INVALID_INPUT  A box has a NaN or is inside out; the message gives its index.
 */
CAROM_API carom_status carom_overlapping_boxes(carom_context *context, carom_view lower,
                                               carom_view upper, size_t count,
                                               carom_index_pairs *pairs);

CAROM_END_DECLARATIONS

#endif
