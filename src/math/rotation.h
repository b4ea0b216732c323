/* Turning about an axis, and the algebra of quaternions. */
#ifndef CAROM_MATH_ROTATION_H
#define CAROM_MATH_ROTATION_H

#include "math/trigonometry.h"
#include "math/vector.h"

/* In radians: below this, the sine of an angle is the angle to the last bit. */
static const double SMALL_ANGLE = 0x1p-30;

static inline vec3 quat_vector(carom_quat q)
{
    return vec3_of(q.x, q.y, q.z);
}

static inline carom_quat quat_of(double w, vec3 v)
{
    return (carom_quat){w, v.x, v.y, v.z};
}

static inline carom_quat quat_inverse(carom_quat q)
{
    return quat_of(q.w, negated(quat_vector(q)));
}

/* The rotation `first`, followed by `second`. */
static inline carom_quat quat_after(carom_quat second, carom_quat first)
{
    const vec3 a = quat_vector(second), b = quat_vector(first);
    return quat_of(second.w * first.w - dot(a, b),
                   along(along(cross(a, b), b, second.w), a, first.w));
}

/* For a quaternion of a length that is safe to square. */
static inline carom_quat quat_unit(carom_quat q)
{
    const double scale = 1 / sqrt(q.w * q.w + squared(quat_vector(q)));
    return quat_of(q.w * scale, scaled(quat_vector(q), scale));
}

/* The unit quaternion that turns about a vector by its length. */
static inline carom_quat quat_turning(vec3 turn)
{
    const double angle = norm(turn);
    if (angle < SMALL_ANGLE) return quat_of(1, scaled(turn, 0.5));
    const circle_point half = crm_circle_point(angle / 2);
    return quat_of(half.cosine, scaled(turn, half.sine / angle));
}

/* The inverse of that, the short way round. */
static inline vec3 turn_of(carom_quat q)
{
    const double length = norm(quat_vector(q));
    if (length < TINY_LENGTH) return vec3_splat(0);
    return scaled(quat_vector(q), (q.w < 0 ? -2 : 2) * crm_angle_of(fabs(q.w), length) / length);
}

/* How far a unit quaternion moves a point. The rounding is in proportion to the angle. */
static inline vec3 shift_by_turn(carom_quat q, vec3 point)
{
    const vec3 u = quat_vector(q), once = cross(u, point);
    return scaled(along(cross(u, once), once, q.w), 2);
}

static inline vec3 turned_by(carom_quat q, vec3 point)
{
    return add(point, shift_by_turn(q, point));
}

#endif
