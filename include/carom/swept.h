/** @file
 * Smooth shapes along a curve: a sphere that is swept along one, and a profile that is revolved.
 *
 * Both are solids that keep the coordinates they are given. Queries treat them as they are, and not
 * as facets, to an accuracy of 1e-6 of their size. */
#ifndef CAROM_SWEPT_H
#define CAROM_SWEPT_H

#include "carom/bounds.h"

CAROM_BEGIN_DECLARATIONS

/** The most Bézier pieces of a swept shape, and the most rows of a profile. */
#define CAROM_MAX_CURVE_PIECES 1000000

/** Makes the union of the spheres with centre C(u) and radius r(u), for u from 0 to k.
 *
 * @param control_points  3k + 1 rows of x y z radius, with k at least 1 and no radius negative.
 *                        Rows 3i to 3i + 3 are the cubic Bézier piece for u from i to i + 1.
 * @param[out] swept      A new reference, for carom_shape_release(); NULL after a failure.
 */
CAROM_API carom_status carom_swept_create(carom_view control_points, size_t count,
                                          carom_shape **swept);

/** Makes a smooth swept shape that has the given sphere `i` at u = i. Between two spheres, the
 * radius stays between theirs.
 *
 * @param spheres  At least two rows of x y z radius.
 */
CAROM_API carom_status carom_swept_through(carom_view spheres, size_t count, carom_shape **swept);

/** Reads back the control points, which live as long as the shape. */
CAROM_API carom_status carom_swept_control_points(const carom_shape *swept,
                                                  const carom_ball **control_points, size_t *count);

/** Finds C(u) and r(u), for a `u` from 0 to the number of pieces. */
CAROM_API carom_status carom_swept_sphere_at(const carom_shape *swept, double u,
                                             carom_ball *sphere);

typedef struct carom_profile_row {
    double z, radius;
} carom_profile_row;

/** Makes a solid of revolution about the z axis, with flat ends.
 *
 * The radius passes through every row, as a monotone cubic of z (Fritsch and Butland, 1984). So it
 * is smooth, and never leaves the range of the two rows beside it. Two rows with the same z make a
 * flat step, and a repeated row makes a sharp corner.
 *
 * @param rows  At least two rows of z and radius. z never falls, and no radius is negative.
 */
CAROM_API carom_status carom_revolved_create(carom_view rows, size_t count, carom_shape **revolved);

/** Reads back the profile, which lives as long as the shape. */
CAROM_API carom_status carom_revolved_profile(const carom_shape *revolved,
                                              const carom_profile_row **rows, size_t *count);

CAROM_END_DECLARATIONS

#endif
