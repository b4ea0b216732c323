/* The normal of a triangle, however thin or small. */
#ifndef CAROM_MATH_NORMAL_H
#define CAROM_MATH_NORMAL_H

#include "carom/geometry.h"

/* The unit vector along (b - a) × (c - a), to within a few roundings. It is zero if the points lie
 * exactly on a line, and only then. They are within CAROM_MAX_LENGTH. */
carom_vec3 crm_triangle_normal(carom_vec3 a, carom_vec3 b, carom_vec3 c);

#endif
