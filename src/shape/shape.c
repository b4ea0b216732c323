#include "shape/shape.h"

#include "shape/mesh.h"

carom_shape *carom_shape_retain(const carom_shape *shape)
{
    /* The count is no part of a shape's value. */
    carom_shape *counted = (carom_shape *)shape;
    if (counted) atomic_fetch_add_explicit(&counted->references, 1, memory_order_relaxed);
    return counted;
}

void carom_shape_release(carom_shape *shape)
{
    if (shape && atomic_fetch_sub_explicit(&shape->references, 1, memory_order_acq_rel) == 1)
        crm_mesh_free((triangle_mesh *)shape);
}

carom_aabb carom_shape_bounds(const carom_shape *shape)
{
    return shape ? shape->bounds : aabb_empty();
}

size_t carom_shape_memory(const carom_shape *shape)
{
    return shape ? crm_mesh_memory(as_mesh(shape)) : 0;
}
