/* The point of a shape that is farthest along a direction. A GPU asks only of convex shapes. */
#include "shape/convex_shape.h"
#include "shape/mesh.h"

#if !ON_GPU
#include "shape/compound.h"
#include "shape/tube.h"
#endif

HOST_DEVICE shape_point crm_shape_support(const carom_shape *shape, vec3 direction)
{
#if !ON_GPU
    if (shape->kind == KIND_MESH) return ACTIVE_KERNEL(crm_mesh_support)(as_mesh(shape), direction);
    if (shape->kind == KIND_COMPOUND) return crm_compound_support(as_compound(shape), direction);
    if (shape->kind == KIND_TUBE) {
        const curve *chain = &as_tube(shape)->body;
        const arc whole = crm_arc_of(chain, CAROM_NO_INDEX);
        return (shape_point){crm_arc_support(chain, &whole, direction), CAROM_NO_INDEX,
                             CAROM_NO_INDEX};
    }
#endif
    const convex_body *body = body_of(shape);
    return (shape_point){
        along(core_support(body, direction), direction, body->rounding / norm(direction)),
        CAROM_NO_INDEX, CAROM_NO_INDEX};
}
