/* Geometry in rational numbers: slow, plain and free of rounding. */
#ifndef TESTS_SUPPORT_EXACT_H
#define TESTS_SUPPORT_EXACT_H

#include "carom/geometry.h"

#include <stdbool.h>

/* The sign of (b - a) × (c - a) · (d - a). */
int exact_orientation(carom_vec3 a, carom_vec3 b, carom_vec3 c, carom_vec3 d);

/* The distance between two posed triangles, to within a rounding. A pose may be NULL. */
double exact_triangle_distance(const carom_vec3 a[3], const carom_pose *pose_a,
                               const carom_vec3 b[3], const carom_pose *pose_b);

/* Whether two triangles share a point that is not between two of their equal corners. */
bool exact_triangles_meet_elsewhere(const carom_vec3 a[3], const carom_vec3 b[3]);

#endif
