/* What every shape begins with. */
#ifndef CAROM_SHAPE_SHAPE_H
#define CAROM_SHAPE_SHAPE_H

#include "bounds/aabb.h"
#include "carom/shape.h"

#include <stdatomic.h>

/* Queries measure from `centre`, so a shape far from its own origin loses no accuracy. */
struct carom_shape {
    atomic_size_t references;
    aabb bounds;
    vec3 centre;
    double radius; /* Of a sphere about the centre that holds the shape. */
};

static inline double shape_size(const carom_shape *shape)
{
    return largest(aabb_sides(shape->bounds));
}

#endif
