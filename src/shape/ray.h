/* The first point at which a ray meets a shape's surface. Points are measured from the shape's
 * centre. Nothing here allocates or fails.
 *
 * A ray has a thickness that exceeds all rounding. So it cannot slip between triangles, faces or
 * parts that touch, and no test needs exact arithmetic. */
#ifndef CAROM_SHAPE_RAY_H
#define CAROM_SHAPE_RAY_H

#include "shape/shape.h"

typedef struct ray_probe {
    vec3 start, direction; /* The direction is a unit. */
    double length;         /* A hit beyond it may or may not be found. If negative, none is. */
    double thickness;      /* What the start may be off by. */
} ray_probe;

typedef struct ray_hit {
    double distance; /* Infinite if there is no hit. */
    vec3 point;
    vec3 normal; /* A unit vector: out of a solid, and otherwise on the side of the start. */
    uint32_t part, triangle;
} ray_hit;

static inline ray_hit ray_miss(void)
{
    return (ray_hit){INFINITY, {0, 0, 0}, {0, 0, 0}, CAROM_NO_INDEX, CAROM_NO_INDEX};
}

/* 32 roundings of the largest coordinate. */
#define RAY_ROUNDING 0x1p-48

/* The most rays that are cast together. */
enum { MAX_RAYS = 64 };

/* Casts up to MAX_RAYS rays, and overwrites them. A ray's hit does not depend on the others. */
void crm_probe_rays(const carom_shape *shape, ray_probe *rays, unsigned count, ray_hit *hits);

/* Its second half, for rays that it would have thickened and moved up to the shape. */
void crm_cast_near_rays(const carom_shape *shape, const ray_probe *rays, unsigned count,
                        ray_hit *hits);

#endif
