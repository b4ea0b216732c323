/* Rigid motions. */
#ifndef CAROM_MATH_POSE_H
#define CAROM_MATH_POSE_H

#include "base/status.h"
#include "math/vector.h"

/* One frame as seen from another. */
typedef struct transform {
    vec3 axes[3];
    vec3 origin;
} transform;

static inline vec3 transform_direction(const transform *frame, vec3 direction)
{
    return combined(direction, frame->axes);
}

static inline vec3 transform_point(const transform *frame, vec3 point)
{
    return add(combined(point, frame->axes), frame->origin);
}

static inline vec3 untransform_point(const transform *frame, vec3 point)
{
    return projected(sub(point, frame->origin), frame->axes);
}

/* `inner`, which is seen from `outer`, as seen from where `outer` is. */
static inline transform transform_compose(const transform *outer, const transform *inner)
{
    const transform whole = {{transform_direction(outer, inner->axes[0]),
                              transform_direction(outer, inner->axes[1]),
                              transform_direction(outer, inner->axes[2])},
                             transform_point(outer, inner->origin)};
    return whole;
}

static inline transform transform_identity(void)
{
    const transform same = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}};
    return same;
}

static inline transform transform_inverse(const transform *frame)
{
    const vec3 *a = frame->axes;
    const transform inverse = {
        {{a[0].x, a[1].x, a[2].x}, {a[0].y, a[1].y, a[2].y}, {a[0].z, a[1].z, a[2].z}},
        negated(projected(frame->origin, a))};
    return inverse;
}

/* A valid pose, ready for use. */
typedef struct placement {
    transform frame;     /* Each axis is within 8 roundings of the true one. */
    carom_quat rotation; /* The exact rotation, of a length that is safe to square. */
} placement;

/* `name` is what a message calls the pose. NULL is the identity. */
SHARED_API carom_status crm_place(const carom_pose *pose, const char *name, placement *placed);

/* The unit quaternion of a right-handed frame. */
SHARED_API carom_quat crm_rotation_of(const vec3 axes[3]);

/* The same for axes that are only within CAROM_RIGID_TOLERANCE of such a frame. */
carom_quat crm_nearest_rotation(const vec3 axes[3]);

/* From `point_a` of a to `point_b` of b, in the world frame. The error is a few roundings of the
 * result plus 2^-100 of the points' and positions' lengths, however much of those cancels. */
vec3 crm_precise_offset(const placement *a, vec3 point_a, const placement *b, vec3 point_b);

#endif
