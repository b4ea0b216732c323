/* The inside of the shapes of KIND_CONVEX. */
#ifndef CAROM_SHAPE_CONVEX_SHAPE_H
#define CAROM_SHAPE_CONVEX_SHAPE_H

#include "bounds/hull/hull.h"
#include "convex/convex.h"
#include "shape/shape.h"

typedef struct convex_shape {
    carom_shape shape;
    convex_body body;
} convex_shape;

typedef struct convex_hull {
    convex_shape base;
    hull outline;
    vec3 *centred;              /* The outline's vertices, measured from the centre. */
    struct triangle_mesh *skin; /* Only triangles and their tree; the vertices are the outline's. */
} convex_hull;

static inline const convex_body *body_of(const carom_shape *shape)
{
    return &((const convex_shape *)shape)->body;
}

static inline const convex_hull *as_convex_hull(const carom_shape *shape)
{
    return (const convex_hull *)shape;
}

/* The hull of any finite shape. It refers to the shape. */
convex_body crm_hull_of(const carom_shape *shape);

/* The same in `room`, or a convex shape's own body. */
static inline const convex_body *hull_body(const carom_shape *shape, convex_body *room)
{
    if (shape->kind == KIND_CONVEX) return body_of(shape);
    *room = crm_hull_of(shape);
    return room;
}

void crm_convex_hull_clear(convex_hull *made);
size_t crm_convex_hull_memory(const convex_hull *made);

carom_status crm_hull_skin_build(convex_hull *made);
void crm_hull_skin_free(struct triangle_mesh *skin);
size_t crm_hull_skin_memory(const struct triangle_mesh *skin);

#endif
