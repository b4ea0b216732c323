/** @file
 * Bounding volumes as tools of their own: balls, axis-aligned boxes and oriented boxes.
 *
 * A volume really holds what it was made for, since rounding only ever enlarges it. It is made for
 * `count` rows of x y z, at least one, or for any shape but a half-space.
 *
 * In a test of overlap, touching counts and so does a gap too small to prove. `*overlap` is true
 * after a failure.
 *
 * Each call gives CAROM_INVALID_INPUT for a bad argument, and the message names it. */
#ifndef CAROM_BOUNDS_H
#define CAROM_BOUNDS_H

#include "carom/context.h"
#include "carom/shape.h"

CAROM_BEGIN_DECLARATIONS

/** A solid sphere. */
typedef struct carom_ball {
    carom_vec3 center;
    double radius;
} carom_ball;

/** Finds the smallest ball around some points, or around a shape in its own frame. The radius
 * exceeds the least by under 1e-9 of it, plus the rounding of the centre. */
CAROM_API carom_status carom_ball_of_points(carom_view points, size_t count, carom_ball *ball);
CAROM_API carom_status carom_ball_of_shape(const carom_shape *shape, carom_ball *around);

/** Tells whether two balls overlap or touch. */
CAROM_API carom_status carom_ball_overlap(const carom_ball *a, const carom_ball *b, bool *overlap);

/** Finds the smallest axis-aligned box around some points, or around a posed shape. */
CAROM_API carom_status carom_aabb_of_points(carom_view points, size_t count, carom_aabb *box);
CAROM_API carom_status carom_aabb_of_shape(const carom_shape *shape, const carom_pose *pose,
                                           carom_aabb *box);

/** Tells exactly whether two boxes overlap or touch. Infinite coordinates are allowed. */
CAROM_API carom_status carom_aabb_overlap(const carom_aabb *a, const carom_aabb *b, bool *overlap);

/** An oriented box: the shape that carom_box_create() makes of `size`, at `pose`. */
typedef struct carom_obb {
    carom_pose pose;
    carom_vec3 size; /**< The full lengths of the edges. */
} carom_obb;

/** Finds a tight oriented box around some points, or around a shape in its own frame. It need not
 * be the smallest, but it is no larger than the axis-aligned box, and a box gives that box.
 *
 * @retval CAROM_OUT_OF_MEMORY  The search needs a little memory.
 */
CAROM_API carom_status carom_obb_of_points(carom_view points, size_t count, carom_obb *box);
CAROM_API carom_status carom_obb_of_shape(const carom_shape *shape, carom_obb *box);

/** Tests two oriented boxes along the 15 axes that can separate them.
 *
 * @param[out] axis  May be NULL. For boxes that are apart, the unit axis from `a` towards `b` along
 *                   which their gap is widest, of those 15. Otherwise zero.
 */
CAROM_API carom_status carom_obb_overlap(const carom_obb *a, const carom_obb *b, bool *overlap,
                                         carom_vec3 *axis);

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
