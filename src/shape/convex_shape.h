/* The inside of the shapes of KIND_CONVEX. */
#ifndef CAROM_SHAPE_CONVEX_SHAPE_H
#define CAROM_SHAPE_CONVEX_SHAPE_H

#include "bounds/hull/hull.h"
#include "convex/convex.h"
#include "shape/face.h"

#include <assert.h>

typedef struct convex_shape {
    carom_shape shape;
    convex_body body;
} convex_shape;

typedef struct convex_hull {
    convex_shape base;
    hull outline;
    vec3 *centred;              /* The outline's vertices, measured from the centre. */
    struct triangle_mesh *skin; /* Only triangles and their tree; the vertices are the outline's. */
    /* The outline as it was meant, if some of its faces are coplanar but for rounding; else zeroed.
     * Only contacts and descriptions go by it. */
    hull flattened;
    support_map flattened_map; /* Zeroed too if it has all of the outline's vertices. */
} convex_hull;

static inline const hull *faces_of(const convex_hull *solid)
{
    return solid->flattened.vertices ? &solid->flattened : &solid->outline;
}

static inline const convex_body *body_of(const carom_shape *shape)
{
    assert(shape->kind == KIND_CONVEX);
    return &((const convex_shape *)shape)->body;
}

static inline const convex_hull *as_convex_hull(const carom_shape *shape)
{
    assert(shape->type == CAROM_CONVEX);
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

/* The radius of all that turning moves, which leaves out a rounding. */
static inline double turning_radius(const carom_shape *shape)
{
    return shape->kind == KIND_CONVEX ? body_of(shape)->radius : shape->radius;
}

/* The operations that follow from the body alone. */
shape_point crm_convex_support(const carom_shape *shape, vec3 direction);
double crm_convex_depth(const carom_shape *shape);

#define CONVEX_OPS                                                                                 \
    .kind = KIND_CONVEX, .support = crm_convex_support, .core_depth = crm_convex_depth

extern const shape_ops crm_box_ops, crm_hull_ops;

void crm_hull_face(const carom_shape *shape, uint32_t piece, vec3 direction, support_face *made);

carom_status crm_hull_skin_build(carom_context *context, convex_hull *made);
void crm_hull_skin_free(struct triangle_mesh *skin);
size_t crm_hull_skin_memory(const struct triangle_mesh *skin);

#endif
