/* Loose points, as something to put a bounding volume around. */
#ifndef CAROM_BOUNDS_VOLUMES_POINT_SET_H
#define CAROM_BOUNDS_VOLUMES_POINT_SET_H

#include "base/status.h"
#include "bounds/volumes/aabb.h"

/* Searches measure from `origin`, so the points' distance from zero costs no accuracy. */
typedef struct point_set {
    vec3 *points;
    size_t count;
    vec3 origin;
} point_set;

/* Checks and copies a caller's points. Free `points`, even on failure. */
carom_status crm_point_set_read(carom_view view, size_t count, point_set *set);

/* The point of a point_set that is farthest along a direction, measured from its origin. */
vec3 crm_point_set_support(const void *data, vec3 direction);

/* The point that is farthest from `from`. Both are measured from the origin. */
vec3 crm_point_set_farthest(const point_set *set, vec3 from);

/* How far rounding to floats can have moved a coordinate, if all are floats; otherwise 0. */
double crm_float_rounding(carom_view points, size_t count);

#endif
