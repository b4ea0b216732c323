/* One triangle, in scalars. */
#ifndef CAROM_PRIMITIVE_TRIANGLE_H
#define CAROM_PRIMITIVE_TRIANGLE_H

#include "math/vector.h"

/* Within a few roundings of the coordinates, even if the triangle has no area. */
double crm_distance_to_triangle(const vec3 corners[3], vec3 point);
vec3 crm_nearest_on_triangle(const vec3 corners[3], vec3 point);

/* Within 2^-40 radians however thin the triangle is; zero if it has no area. */
vec3 crm_unit_normal(const vec3 corners[3]);

#endif
