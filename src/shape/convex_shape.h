/* The inside of the shapes of KIND_CONVEX. */
#ifndef CAROM_SHAPE_CONVEX_SHAPE_H
#define CAROM_SHAPE_CONVEX_SHAPE_H

#include "bounds/hull.h"
#include "convex/convex.h"
#include "shape/shape.h"

typedef struct convex_shape {
    carom_shape shape;
    convex_body body;
} convex_shape;

typedef struct convex_hull {
    convex_shape base;
    hull outline;
    vec3 *centred; /* The outline's vertices, measured from the centre. */
} convex_hull;

static inline const convex_body *body_of(const carom_shape *shape)
{
    return &((const convex_shape *)shape)->body;
}

static inline const convex_hull *as_convex_hull(const carom_shape *shape)
{
    return (const convex_hull *)shape;
}

void crm_convex_hull_clear(convex_hull *made);
size_t crm_convex_hull_memory(const convex_hull *made);

#endif
