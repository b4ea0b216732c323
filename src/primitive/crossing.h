/* Exact tests of whether points, segments and triangles meet. Touching counts. */
#ifndef CAROM_PRIMITIVE_CROSSING_H
#define CAROM_PRIMITIVE_CROSSING_H

#include "math/vector.h"

/* Whether two triangles have a point in common besides their equal corners and what lies between
 * those. A triangle with no area is the segment or point that it covers. Two proper triangles with
 * the same three corners do meet. */
bool crm_triangles_meet_elsewhere(const vec3 a[3], const vec3 b[3]);

/* The segment may be a point, and the triangle may have no area. */
bool crm_segment_meets_triangle(vec3 start, vec3 end, const vec3 corners[3]);

typedef enum ray_passage {
    RAY_MISSES,
    RAY_ENTERS, /* Through the side from which the corners turn anticlockwise. */
    RAY_LEAVES,
    RAY_GRAZES /* Its line touches an edge, or it starts in the face. */
} ray_passage;

/* How the ray from `start` through `towards` passes a triangle. */
ray_passage crm_ray_passage(vec3 start, vec3 towards, const vec3 corners[3]);

#endif
