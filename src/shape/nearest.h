/* The point of a shape's surface that is nearest to a given one. Points are measured from the
 * shape's centre. Nothing here allocates or fails. */
#ifndef CAROM_SHAPE_NEAREST_H
#define CAROM_SHAPE_NEAREST_H

#include "shape/shape.h"

typedef struct nearest_point {
    /* Negative inside a solid, and within 2^-44 of the radius plus the point's length, plus the
     * shape's slack. In a union with curved parts, a depth may be short by its boundary's blur. */
    double distance;
    vec3 closest;
    vec3 gradient; /* A unit vector out of the shape, wherever the point is. */
    uint32_t part, triangle;
} nearest_point;

nearest_point crm_shape_nearest(const carom_shape *shape, vec3 point);

typedef enum probe_manner {
    PROBE_SIGNED = 0,
    PROBE_UNSIGNED = 1, /* Lets the distance and the gradient both come back negated. */
    PROBE_FIELD = 2,    /* Reads a level set's grid, and not the mesh that other shapes meet. */
} probe_manner;

typedef struct point_probe {
    vec3 point;
    double reach;    /* At least 0. A distance beyond it may come back as infinite. */
    unsigned manner; /* Of probe_manner; the same for all points of a call. */
} point_probe;

/* For up to MAX_BUNDLE points. A point's answer does not depend on the others. */
void crm_probe_points(const carom_shape *shape, const point_probe *probes, unsigned count,
                      nearest_point *found);

static inline nearest_point crm_probe_point(const carom_shape *shape, point_probe probe)
{
    nearest_point found;
    crm_probe_points(shape, &probe, 1, &found);
    return found;
}

static inline bool may_be_inside(const carom_shape *shape, vec3 point)
{
    return squared(point) <= shape->radius * shape->radius;
}

/* For a shape without parts or triangles. */
static inline nearest_point nearest_at(double distance, vec3 closest, vec3 gradient)
{
    return (nearest_point){distance, closest, gradient, CAROM_NO_INDEX, CAROM_NO_INDEX};
}

static inline nearest_point nearest_none(void)
{
    return (nearest_point){INFINITY, {0, 0, 0}, {0, 0, 1}, CAROM_NO_INDEX, CAROM_NO_INDEX};
}

#endif
