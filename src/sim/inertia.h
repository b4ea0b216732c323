/* The inertia of a rigid body, and its free rotation. */
#ifndef CAROM_SIM_INERTIA_H
#define CAROM_SIM_INERTIA_H

#include "math/rotation.h"

/* By its rows, which are its columns too. */
typedef struct symmetric {
    vec3 rows[3];
} symmetric;

static inline vec3 applied(const symmetric *matrix, vec3 a)
{
    return projected(a, matrix->rows);
}

static inline void add_point_inertia(symmetric *sum, vec3 point, double mass)
{
    const vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int row = 0; row < 3; row++)
        sum->rows[row] = along(along(sum->rows[row], axes[row], mass * squared(point)), point,
                               -mass * coordinate(point, row));
}

typedef struct inertia {
    vec3 moments;     /* Rising. */
    carom_quat frame; /* Turns the coordinate axes into the principal ones. */
} inertia;

/* The moments may come out negative. */
inertia crm_principal_inertia(const symmetric *matrix);

/* The matrix with those values along the axes that a unit quaternion gives. */
symmetric crm_symmetric_from(vec3 values, carom_quat frame);

/* Where a body without torque turns to, from a rotation and with an angular momentum. */
carom_quat crm_turn_freely(const inertia *own, carom_quat rotation, vec3 momentum, double time);

static inline bool is_isotropic(const inertia *own)
{
    return own->moments.z - own->moments.x <= AMPLE_ERROR * own->moments.z;
}

#endif
