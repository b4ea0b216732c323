#include "sim/inertia.h"

#include "math/eigenvectors.h"
#include "math/pose.h"

enum { MOST_SPLITS = 4096 };

/* The most radians in one piece of the splitting, whose energy then wobbles by under 0.1%. */
static const double SPLIT_ANGLE = 0.05;

inertia crm_principal_inertia(const symmetric *matrix)
{
    const vec3 x = matrix->rows[0], y = matrix->rows[1], z = matrix->rows[2];
    vec3 axes[3];
    eigenvectors(vec3_of(x.x, y.y, z.z), vec3_of(y.z, z.x, x.y), axes);
    double moments[3];
    for (int i = 0; i < 3; i++) moments[i] = dot(axes[i], applied(matrix, axes[i]));
    for (int step = 0; step < 3; step++) {
        const int i = step % 2;
        if (moments[i] <= moments[i + 1]) continue;
        const double moment = moments[i];
        const vec3 axis = axes[i];
        moments[i] = moments[i + 1];
        moments[i + 1] = moment;
        axes[i] = axes[i + 1];
        axes[i + 1] = negated(axis);
    }
    return (inertia){{moments[0], moments[1], moments[2]}, crm_rotation_of(axes)};
}

symmetric crm_symmetric_from(vec3 values, carom_quat frame)
{
    const transform unturned = transform_identity();
    symmetric made = {0};
    for (int i = 0; i < 3; i++) {
        const vec3 axis = turned_by(frame, unturned.axes[i]);
        for (int row = 0; row < 3; row++)
            made.rows[row] =
                along(made.rows[row], axis, coordinate(values, i) * coordinate(axis, row));
    }
    return made;
}

/* The energy is that of a ball with the middle moment, plus a term for each of the other two axes.
 * Each of the three alone is a turn at a constant rate, and the first commutes with the others
 * (McLachlan, 1993; Reich, 1994). So the momentum is kept exactly, a symmetric top is exact, and
 * the error in the energy does not grow. */
carom_quat crm_turn_freely(const inertia *own, carom_quat rotation, vec3 momentum, double time)
{
    const vec3 moments = own->moments;
    const carom_quat about_momentum = quat_turning(scaled(momentum, time / moments.y));
    if (is_isotropic(own)) return quat_unit(quat_after(about_momentum, rotation));

    carom_quat frame = quat_after(rotation, own->frame);
    vec3 seen = turned_by(quat_inverse(frame), momentum);
    const double rates[2] = {1 / moments.x - 1 / moments.y, 1 / moments.z - 1 / moments.y};
    const double angle = time * (fabs(rates[0] * seen.x) + sqrt(-rates[0] * rates[1]) * norm(seen));
    const bool symmetric_top = scalar_min(rates[0], -rates[1]) <= AMPLE_ERROR / moments.y;
    const int pieces = symmetric_top ? 1 : 1 + (int)scalar_min(angle / SPLIT_ANGLE, MOST_SPLITS);
    for (int i = 0; i <= 2 * pieces; i++) {
        const double share = (i == 0 || i == 2 * pieces ? 0.5 : 1) * time / pieces;
        const carom_quat turn = quat_turning(i % 2 ? vec3_of(share * rates[0] * seen.x, 0, 0)
                                                   : vec3_of(0, 0, share * rates[1] * seen.z));
        frame = quat_after(frame, turn);
        seen = turned_by(quat_inverse(turn), seen);
    }
    return quat_unit(quat_after(quat_after(about_momentum, frame), quat_inverse(own->frame)));
}
