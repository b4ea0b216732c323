#include "primitive/triangle.h"

#include "math/double_double.h"
#include "primitive/closest.h"

vec3 crm_nearest_on_triangle(const vec3 corners[3], vec3 point)
{
    const dvec3 c[3] = {dvec3_splat(corners[0]), dvec3_splat(corners[1]), dvec3_splat(corners[2])};
    const dvec3 from = dvec3_splat(point);
    const face plane = face_of(c);
    closest_points best = closest_none();
    keep_closer(&best, face_foot(&plane, from), from);
    for (int i = 0; i < 3; i++) {
        const segment edge = segment_between(c[i], c[(i + 1) % 3]);
        keep_closer(&best, segment_nearest(&edge, from), from);
    }
    return dvec3_lane(best.a, 0);
}

double crm_distance_to_triangle(const vec3 corners[3], vec3 point)
{
    return norm(sub(crm_nearest_on_triangle(corners, point), point));
}

vec3 crm_unit_normal(const vec3 corners[3])
{
    return unit_or(accurate_area_vector(corners[0], corners[1], corners[2]), vec3_splat(0));
}
