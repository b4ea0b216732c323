/** @file
 * Points, poses and boxes. */
#ifndef CAROM_GEOMETRY_H
#define CAROM_GEOMETRY_H

/** The largest magnitude of a coordinate, a position or a length. */
#define CAROM_MAX_LENGTH 1e50

/** The smallest size of a shape, other than a single point. */
#define CAROM_MIN_SIZE 1e-50

typedef struct carom_vec3 {
    double x, y, z;
} carom_vec3;

/** Stands for the exact rotation q / |q|, so it need not be of unit length. Zero is an error. */
typedef struct carom_quat {
    double w, x, y, z;
} carom_quat;

/** Places a shape: it is rotated about its origin, which then moves to `position`.
 * Wherever a pose is taken by pointer, NULL means the identity. */
typedef struct carom_pose {
    carom_vec3 position;
    carom_quat rotation;
} carom_pose;

/** An axis-aligned box, its faces included. */
typedef struct carom_aabb {
    carom_vec3 lower, upper;
} carom_aabb;

#endif
