/* Shapes that move through a step. */
#ifndef CAROM_QUERY_TIME_OF_IMPACT_MOTION_H
#define CAROM_QUERY_TIME_OF_IMPACT_MOTION_H

#include "carom/impact.h"
#include "math/rotation.h"
#include "shape/shape.h"

/* A valid carom_motion, with its shape. */
typedef struct moving_shape {
    const carom_shape *shape;
    placement at;
    vec3 velocity, spin, acceleration, pivot;
} moving_shape;

/* Checks a caller's argument, which messages call `name`. The shape is left to the caller. */
carom_status crm_read_motion(const carom_motion *motion, const char *name, moving_shape *moving);

/* Checks a length that must be at least zero, and within CAROM_MAX_LENGTH. */
carom_status crm_check_clearance(double clearance, const char *name);

/* Grows a box that holds a shape at time 0, so that it does at all times. */
aabb crm_swept_box(const moving_shape *moving, aabb start);

/* How far the pivot has moved. */
static inline vec3 travel_of(vec3 velocity, vec3 acceleration, double time)
{
    return scaled(along(velocity, acceleration, time / 2), time);
}

/* The way of a frame that is fixed in a moving shape. */
typedef struct course {
    transform start;
    vec3 velocity, spin, acceleration;
    vec3 arm; /* From the pivot to the frame's origin, at time 0. */
} course;

static inline transform course_at(const course *path, double time)
{
    transform frame = path->start;
    frame.origin = add(frame.origin, travel_of(path->velocity, path->acceleration, time));
    if (time == 0 || vec3_equal(path->spin, vec3_splat(0))) return frame;
    const carom_quat turn = quat_turning(scaled(path->spin, time));
    for (int i = 0; i < 3; i++) frame.axes[i] = turned_by(turn, frame.axes[i]);
    frame.origin = add(frame.origin, shift_by_turn(turn, path->arm));
    return frame;
}

/* The course of the same axes from another origin, which is given in the first frame. */
static inline course course_from(const course *outer, vec3 origin)
{
    const vec3 offset = transform_direction(&outer->start, origin);
    course inner = *outer;
    inner.start.origin = add(inner.start.origin, offset);
    inner.arm = add(inner.arm, offset);
    return inner;
}

/* Where the pivot is. */
static inline vec3 pivot_at(const course *path, double time)
{
    return add(sub(path->start.origin, path->arm),
               travel_of(path->velocity, path->acceleration, time));
}

static inline vec3 velocity_on(const course *path, vec3 point, double time)
{
    return add(along(path->velocity, path->acceleration, time),
               cross(path->spin, sub(point, pivot_at(path, time))));
}

#endif
