/** @file
 * Slow and plain methods, to hold the fast ones against. */
#ifndef CAROM_REFERENCE_H
#define CAROM_REFERENCE_H

#include "carom/shape.h"

CAROM_BEGIN_DECLARATIONS

/** Tells whether two boxes or convex hulls collide, by the method of Moore and Wilhelms (1988): a
 * vertex of one is inside the other, an edge passes through a face, or their faces coincide.
 *
 * It answers as carom_collide() does with no margin, but shares none of its search. Its time grows
 * as the product of the two numbers of edges.
 *
 * @param[out] collides  True if they touch; false if the gap exceeds the accuracy of
 *                       carom_collide(). After a failure it is true.
 * @retval CAROM_INVALID_INPUT  A pose is invalid, or a shape is neither a box nor a convex hull.
 * @retval CAROM_OUT_OF_MEMORY  It works on posed copies of both.
 */
CAROM_API carom_status carom_moore_wilhelms(const carom_shape *a, const carom_pose *pose_a,
                                            const carom_shape *b, const carom_pose *pose_b,
                                            bool *collides);

CAROM_END_DECLARATIONS

#endif
