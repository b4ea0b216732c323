/** @file
 * When moving rigid shapes first meet. A step runs from time 0 to time 1.
 *
 * No contact is missed, however thin the shapes or fast the motion, and a time is never later than
 * the true one. Shapes that pass within the accuracy of the clearance may count as meeting. */
#ifndef CAROM_IMPACT_H
#define CAROM_IMPACT_H

#include "carom/scene.h"

CAROM_BEGIN_DECLARATIONS

/** The most radians that a shape may turn in one step. */
#define CAROM_MAX_TURN 1e6

/** The movement of a shape through one step. Rates are per step, and in the world frame.
 *
 * At time t the pivot has moved by `velocity * t + acceleration * t * t / 2`, and the shape has
 * turned about it by `angular_velocity * t`. Wherever a motion is taken by pointer, NULL stays at
 * the identity. */
typedef struct carom_motion {
    carom_pose pose; /**< At time 0. */
    carom_vec3 velocity, angular_velocity, acceleration;
    carom_vec3 pivot; /**< In the shape's own frame. For a free body, its centre of mass. */
} carom_motion;

/** The motion in which a shape's origin moves on a straight line from one pose to another, while it
 * turns at a constant rate, the short way. */
CAROM_API carom_status carom_motion_between(const carom_pose *start, const carom_pose *end,
                                            carom_motion *motion);

/** Where a motion has brought a shape at a time from 0 to 1. */
CAROM_API carom_status carom_motion_pose(const carom_motion *motion, double time, carom_pose *pose);

/** The `flags` of an impact. */
enum {
    /** The search ran out of work. All is clear before `time`, but the gap then may be wide. */
    CAROM_NOT_CONVERGED = 1,
    /** The step begins in contact, and `time` is 0. */
    CAROM_STARTS_IN_CONTACT = 2
};

typedef struct carom_impact_options {
    uint32_t size; /**< Set to sizeof(carom_impact_options). */
    /** If not 0, shapes that merely touch, at the start or later, do not meet. They meet where one
     * goes on to enter the other by 1e-5 of the smaller size, or, if they start in overlap, where
     * they come that much nearer. So resting, sliding and parting do not stop a step. */
    uint32_t skip_resting;
    double clearance; /**< The gap that counts as contact; at least 0. */
} carom_impact_options;

typedef struct carom_impact {
    /** INFINITY if there is none, and the rest then means nothing. Otherwise the gap at this time
     * is within 1e-6 of the larger size from the clearance. A level set adds its error. */
    double time;
    double distance;             /**< The signed distance at that time. */
    carom_vec3 normal;           /**< A unit vector from `a` towards `b`. */
    carom_vec3 point_a, point_b; /**< On the shapes, as they stand at that time. */
    uint32_t part_a, part_b, triangle_a, triangle_b; /**< As in carom_separation. */
    uint32_t flags;                                  /**< Any of the two above. */
    uint32_t unused;
    uint64_t reserved[4];
} carom_impact;

/** Finds when two shapes of any types first come within the clearance. Any thread may call it.
 *
 * @param[out] impact  Untouched after a failure.
 * @retval CAROM_INVALID_INPUT  A shape is NULL, the clearance is negative, or a motion is not
 *                              finite or is past CAROM_MAX_LENGTH or CAROM_MAX_TURN.
 */
CAROM_API carom_status carom_time_of_impact(const carom_shape *a, const carom_motion *motion_a,
                                            const carom_shape *b, const carom_motion *motion_b,
                                            const carom_impact_options *options,
                                            carom_impact *impact);

/** One side of each pair in a batch. Set either `shape` or `shapes`. */
typedef struct carom_moving_shapes {
    const carom_shape *shape;         /**< The same for every row, */
    const carom_shape *const *shapes; /**< or one for each. */
    /** Rows of the 19 numbers of a carom_motion. No `data` stays at the identity. */
    carom_view motions;
} carom_moving_shapes;

/** carom_time_of_impact() for `count` pairs. */
CAROM_API carom_status carom_time_of_impact_batch(carom_context *context,
                                                  const carom_moving_shapes *a,
                                                  const carom_moving_shapes *b, size_t count,
                                                  const carom_impact_options *options,
                                                  carom_impact *impacts);

/** An impact between bodies, with their padding counted as part of them. If there is none,
 * `bodies.a` is CAROM_NO_BODY. */
typedef struct carom_body_impact {
    carom_body_pair bodies;
    carom_impact impact;
} carom_body_impact;

/** Finds the first impact among the pairs that pass a scene's filters and have a body that moves.
 * The scene does not change.
 *
 * @param bodies, motions  `count` different bodies, and a motion for each, whose pose stands in for
 *                         the body's own. The other bodies stay where they are.
 */
CAROM_API carom_status carom_scene_first_impact(carom_context *context, const carom_scene *scene,
                                                const carom_body *bodies,
                                                const carom_motion *motions, size_t count,
                                                const carom_impact_options *options,
                                                carom_body_impact *first);

/** Moves a shape that is in no scene through one whose bodies stay, and finds the first that it
 * meets. That body is `a`.
 *
 * @param filter  The shape's groups, mask, padding and user value.
 */
CAROM_API carom_status carom_scene_cast(const carom_scene *scene, const carom_shape *shape,
                                        const carom_motion *motion,
                                        const carom_body_options *filter,
                                        const carom_impact_options *options,
                                        carom_body_impact *first);

CAROM_END_DECLARATIONS

#endif
