/* A convex body as the algorithms see it: a core that gives support points, grown by a radius.
 * It is measured from a point near its middle, and it owns nothing. */
#ifndef CAROM_CONVEX_CONVEX_H
#define CAROM_CONVEX_CONVEX_H

#include "convex/support_map.h"

typedef enum core_kind {
    CORE_BOX, /* With sides of zero, also the point in a sphere and the segment in a capsule. */
    CORE_HULL,
    CORE_TRIANGLE,
    CORE_CUSTOM,
    /* These have no finite set of corners. */
    CORE_CYLINDER,
    CORE_CONE,
    CORE_ELLIPSOID,
} core_kind;

/* What a core of CORE_BOX comes down to. */
typedef enum core_form { FORM_OTHER, FORM_POINT, FORM_SEGMENT, FORM_BOX, FORMS } core_form;

/* A part of a curved core's radius. For two shapes that adds up to under half the accuracy. */
#define CURVE_TOLERANCE 0x1p-22

typedef struct convex_body {
    core_kind kind;
    core_form form;
    vec3 half;       /* Of a box about the origin that holds the core. */
    double rounding; /* The radius by which the core is grown. */
    double radius;   /* Of a sphere about the origin that holds the core. */
    vec3 inner;      /* A point that is well inside the core. */
    /* What the bounds on a distance may differ by, because the core is curved. */
    double curve_tolerance;
    union {
        support_map hull;
        vec3 corners[3];
        struct {
            vec3 (*support)(const void *data, vec3 direction);
            const void *data;
        } custom;
    };
} convex_body;

static inline convex_body box_body(vec3 half, double rounding)
{
    const core_form form = half.x > 0 || half.y > 0 ? FORM_BOX
                           : half.z > 0             ? FORM_SEGMENT
                                                    : FORM_POINT;
    return (convex_body){.kind = CORE_BOX,
                         .form = form,
                         .half = half,
                         .rounding = rounding,
                         .radius = norm(half) * ROUND_UP};
}

/* A triangle, measured from its middle. */
static inline convex_body triangle_body(const vec3 corners[3], vec3 *middle)
{
    convex_body body = {.kind = CORE_TRIANGLE};
    *middle = combined(vec3_splat(1.0 / 3), corners);
    for (int i = 0; i < 3; i++) {
        body.corners[i] = sub(corners[i], *middle);
        body.half = highest(body.half, magnitudes(body.corners[i]));
    }
    body.radius = norm(body.half) * ROUND_UP;
    return body;
}

/* The point of a circle about the z axis that is farthest along a direction. */
LANE_INLINE vec3 rim_support(double radius, double z, vec3 direction)
{
    const double length = sqrt(direction.x * direction.x + direction.y * direction.y);
    if (length < NO_LENGTH) return vec3_of(radius, 0, z);
    const double scale = radius / length;
    return vec3_of(direction.x * scale, direction.y * scale, z);
}

LANE_INLINE vec3 ellipsoid_support(vec3 radii, vec3 direction)
{
    const vec3 stretched = times(radii, direction);
    const double length = norm(stretched);
    return length < NO_LENGTH ? vec3_splat(0) : times(radii, scaled(stretched, 1 / length));
}

/* A point of the core that is farthest along a direction, to within a few roundings of its radius.
 * The direction's length is between 1e-60 and 1e60. */
LANE_INLINE vec3 core_support(const convex_body *body, vec3 direction)
{
    const vec3 half = body->half;
    if (body->kind == CORE_HULL)
        return support_vertex(&body->hull, support_cell(&body->hull, direction), direction);
    switch (body->kind) {
    case CORE_TRIANGLE: {
        const vec3 *c = body->corners;
        const int better = dot(c[1], direction) > dot(c[0], direction);
        return c[dot(c[2], direction) > dot(c[better], direction) ? 2 : better];
    }
    case CORE_CUSTOM: return body->custom.support(body->custom.data, direction);
    case CORE_CYLINDER: return rim_support(half.x, copysign(half.z, direction.z), direction);
    case CORE_CONE: {
        const vec3 rim = rim_support(half.x, -half.z, direction);
        return dot(rim, direction) > half.z * direction.z ? rim : vec3_of(0, 0, half.z);
    }
    case CORE_ELLIPSOID: return ellipsoid_support(half, direction);
    default:
        return vec3_of(copysign(half.x, direction.x), copysign(half.y, direction.y),
                       copysign(half.z, direction.z));
    }
}

#endif
