/** @file
 * Questions about two posed shapes. They need no set-up, and any thread may ask them.
 *
 * Touching counts, and doubt means contact. The *accuracy* of an answer is 1e-9 of the larger
 * shape's size, plus the rounding of the offset between the two. Their distance from the origin
 * does not matter. */
#ifndef CAROM_QUERY_H
#define CAROM_QUERY_H

#include "carom/shape.h"

CAROM_BEGIN_DECLARATIONS

/** Tells whether two shapes come within `margin` of each other. One inside a solid does.
 *
 * @param margin         At least 0.
 * @param[out] collides  True if they do; false if the gap exceeds `margin` by more than the
 *                       accuracy. After a failure it is true.
 * @retval CAROM_INVALID_INPUT  A pose or the margin is invalid.
 */
CAROM_API carom_status carom_collide(const carom_shape *a, const carom_pose *pose_a,
                                     const carom_shape *b, const carom_pose *pose_b, double margin,
                                     bool *collides);

enum {
    /** The shapes touch or overlap by a depth that was not measured. `distance` is 0, `lower` is
     * far below it, and both points are at one place that the shapes share. */
    CAROM_DEPTH_UNKNOWN = 1,
    /** The search stopped because `lower` passed the cutoff. `distance` and `upper` are infinite,
     * and the normal, points and triangles mean nothing. */
    CAROM_BEYOND_CUTOFF = 2
};

/** How two shapes stand to each other. They collide when `lower <= 0`. */
typedef struct carom_separation {
    double distance;
    double lower, upper;             /**< Hold both `distance` and the true value. */
    carom_vec3 normal;               /**< A unit vector from `a` towards `b`. */
    carom_vec3 point_a, point_b;     /**< On the shapes; `point_b - point_a = distance * normal`. */
    uint32_t triangle_a, triangle_b; /**< Where the points lie; CAROM_NO_INDEX inside a solid. */
    uint32_t flags;                  /**< CAROM_DEPTH_UNKNOWN, CAROM_BEYOND_CUTOFF. */
    uint32_t reserved[9];
} carom_separation;

/** Finds the distance between two shapes, and their closest points.
 *
 * @param cutoff  The search may stop once `lower` passes it. INFINITY always gives the distance.
 * @retval CAROM_INVALID_INPUT  A pose is invalid or `cutoff` is NaN; `separation` is untouched.
 */
CAROM_API carom_status carom_distance(const carom_shape *a, const carom_pose *pose_a,
                                      const carom_shape *b, const carom_pose *pose_b, double cutoff,
                                      carom_separation *separation);

CAROM_END_DECLARATIONS

#endif
