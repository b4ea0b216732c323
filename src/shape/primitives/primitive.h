/* What the shapes share that a few lengths describe. */
#ifndef CAROM_SHAPE_PRIMITIVES_PRIMITIVE_H
#define CAROM_SHAPE_PRIMITIVES_PRIMITIVE_H

#include "carom/primitives.h"
#include "shape/convex_shape.h"
#include "shape/ops.h"

#include <stddef.h>

enum { MOST_LENGTHS = 3 };

typedef struct primitive_length {
    const char *name; /* NULL after the last. */
    size_t field;     /* Its offset in carom_primitive_info. */
} primitive_length;

#define LENGTH(name, field)                                                                        \
    {                                                                                              \
        name, offsetof(carom_primitive_info, field)                                                \
    }

typedef struct primitive_ops {
    primitive_length lengths[MOST_LENGTHS];
    /* For a finite type. The box of the body's `half` must be the smallest around its core. */
    convex_body (*body)(const double *lengths);
    /* Optional, to speed up rays: the inverse radii of an ellipsoid, perhaps an endless one, that
     * holds all points within `skin` of the shape. */
    vec3 (*envelope)(const carom_shape *shape, double skin);
} primitive_ops;

typedef struct primitive_shape {
    convex_shape base;
    double lengths[MOST_LENGTHS];
} primitive_shape;

void crm_primitive_save(const carom_shape *shape, record_writer *out);
carom_status crm_primitive_load(record_reader *in, carom_shape **shape);

/* It steps along by the type's nearest points. So each of their gradients must be the normal of a
 * plane that touches the shape, to within a few roundings however near the point is. */
ray_hit crm_primitive_ray(const carom_shape *primitive, const ray_probe *ray);

#define PRIMITIVE_OPS                                                                              \
    CONVEX_OPS, .ray = crm_primitive_ray, .save = crm_primitive_save, .load = crm_primitive_load

/* `radius` is that of the smallest sphere about the origin that holds it. */
static inline convex_body curved_body(core_kind kind, vec3 half, double radius)
{
    return (convex_body){.kind = kind,
                         .half = half,
                         .radius = radius * ROUND_UP,
                         .curve_tolerance = CURVE_TOLERANCE * radius};
}

static inline vec3 with_signs_of(vec3 sizes, vec3 signs)
{
    return vec3_of(copysign(sizes.x, signs.x), copysign(sizes.y, signs.y),
                   copysign(sizes.z, signs.z));
}

static inline nearest_point box_nearest(vec3 half, double rounding, vec3 point)
{
    const vec3 gaps = sub(magnitudes(point), half), outside = highest(gaps, vec3_splat(0));
    double distance = largest(gaps);
    vec3 gradient = gaps.x == distance   ? vec3_of(1, 0, 0)
                    : gaps.y == distance ? vec3_of(0, 1, 0)
                                         : vec3_of(0, 0, 1);
    const vec3 closest = along(lowest(magnitudes(point), half), gradient, -scalar_min(distance, 0));
    if ((gaps.x > 0) + (gaps.y > 0) + (gaps.z > 0) > 1) {
        distance = norm(outside);
        gradient = unit_or(outside, gradient);
    }
    return nearest_at(distance - rounding, with_signs_of(along(closest, gradient, rounding), point),
                      with_signs_of(gradient, point));
}

/* The area of the rectangle of a box's half sides, if one of those is zero. */
static inline double flat_area(vec3 half)
{
    return half.x * half.y + half.y * half.z + half.z * half.x;
}

/* For a core whose corners or rims are all equally far from its centre. */
vec3 crm_corner_farthest(const carom_shape *shape, vec3 from);

/* The envelope of a shape that is round about z. */
vec3 crm_axial_envelope(const carom_shape *shape, double skin);

#endif
