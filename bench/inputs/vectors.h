/* The little arithmetic and chance that making the inputs needs. */
#ifndef BENCH_INPUTS_VECTORS_H
#define BENCH_INPUTS_VECTORS_H

#include "support/random.h"

#include <cmath>

inline carom_vec3 operator+(carom_vec3 a, carom_vec3 b)
{
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

inline carom_vec3 operator*(double factor, carom_vec3 v)
{
    return {factor * v.x, factor * v.y, factor * v.z};
}

inline carom_vec3 operator-(carom_vec3 a, carom_vec3 b)
{
    return a + -1 * b;
}

inline double dot(carom_vec3 a, carom_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

inline carom_vec3 cross(carom_vec3 a, carom_vec3 b)
{
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

inline double length(carom_vec3 v)
{
    return std::hypot(v.x, v.y, v.z);
}

inline carom_vec3 random_within(generator *random, const carom_aabb &box)
{
    return {random_between(random, box.lower.x, box.upper.x),
            random_between(random, box.lower.y, box.upper.y),
            random_between(random, box.lower.z, box.upper.z)};
}

/* Uniform on the unit sphere. */
inline carom_vec3 random_direction(generator *random)
{
    for (;;) {
        const carom_vec3 v = random_point(random, 1);
        if (const double norm = length(v); norm > 0.1 && norm <= 1) return 1 / norm * v;
    }
}

/* Uniform over all rotations, and of unit length. */
inline carom_quat random_rotation(generator *random)
{
    for (;;) {
        const carom_vec3 v = random_point(random, 1);
        const double w = random_between(random, -1, 1), norm = std::hypot(w, length(v));
        if (norm > 0.1 && norm <= 1) return {w / norm, v.x / norm, v.y / norm, v.z / norm};
    }
}

#endif
