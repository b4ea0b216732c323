#include "shape/shape.h"

#include "shape/convex_shape.h"
#include "shape/level_set/level_set.h"
#include "shape/sphere_tree/sphere_tree.h"
#include "shape/curve/tube.h"

static const char *const TYPE_NAMES[] = {[CAROM_SPHERE] = "sphere",
                                         [CAROM_BOX] = "box",
                                         [CAROM_CAPSULE] = "capsule",
                                         [CAROM_CYLINDER] = "cylinder",
                                         [CAROM_CONE] = "cone",
                                         [CAROM_ELLIPSOID] = "ellipsoid",
                                         [CAROM_HALFSPACE] = "half-space",
                                         [CAROM_CONVEX] = "convex hull",
                                         [CAROM_MESH] = "mesh",
                                         [CAROM_COMPOUND] = "compound",
                                         [CAROM_SWEPT] = "swept shape",
                                         [CAROM_REVOLVED] = "revolved shape",
                                         [CAROM_LEVEL_SET] = "level set",
                                         [CAROM_SPHERE_TREE] = "sphere tree"};

carom_status crm_shape_create(carom_shape_type type, shape_kind kind, size_t bytes,
                              carom_shape **shape)
{
    *shape = crm_allocate_zeroed(1, bytes);
    if (!*shape) return CAROM_OUT_OF_MEMORY;
    (*shape)->type = type;
    (*shape)->kind = kind;
    atomic_init(&(*shape)->references, 1);
    return CAROM_OK;
}

carom_status crm_shape_finish(carom_status status, carom_shape **shape)
{
    if (status == CAROM_OK) return status;
    carom_shape_release(*shape);
    *shape = NULL;
    return status;
}

carom_status crm_shape_set_bounds(carom_shape *shape, aabb bounds)
{
    shape->bounds = bounds;
    shape->centre = aabb_centre(bounds);
    if (shape_size(shape) > 0 && shape_size(shape) < CAROM_MIN_SIZE)
        return FAIL(CAROM_INVALID_INPUT, "the %s is smaller than the least size, %g",
                    TYPE_NAMES[shape->type], CAROM_MIN_SIZE);
    return CAROM_OK;
}

carom_status crm_expect_type(const carom_shape *shape, carom_shape_type type)
{
    if (!shape) return FAIL(CAROM_INVALID_INPUT, "the %s is NULL", TYPE_NAMES[type]);
    if (shape->type == type) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "expected a %s, but the shape's type is %s", TYPE_NAMES[type],
                TYPE_NAMES[shape->type]);
}

carom_status crm_expect_finite(const carom_shape *shape)
{
    if (!shape) return FAIL(CAROM_INVALID_INPUT, "the shape is NULL");
    if (shape->kind != KIND_HALFSPACE) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "expected a finite shape, but this is a half-space");
}

shape_point crm_shape_support(const carom_shape *shape, vec3 direction)
{
    if (shape->kind == KIND_MESH) return ACTIVE_KERNEL(crm_mesh_support)(as_mesh(shape), direction);
    if (shape->kind == KIND_COMPOUND) return crm_compound_support(as_compound(shape), direction);
    if (shape->kind == KIND_TUBE) {
        const curve *chain = &as_tube(shape)->body;
        const arc whole = crm_arc_of(chain, CAROM_NO_INDEX);
        return (shape_point){crm_arc_support(chain, &whole, direction), CAROM_NO_INDEX,
                             CAROM_NO_INDEX};
    }
    const convex_body *body = body_of(shape);
    return (shape_point){
        along(core_support(body, direction), direction, body->rounding / norm(direction)),
        CAROM_NO_INDEX, CAROM_NO_INDEX};
}

static vec3 support_of_shape(const void *shape, vec3 direction)
{
    return crm_shape_support(shape, direction).point;
}

/* A hull may be rounded without being curved, if it holds a sphere or a capsule. */
static const double ROUNDED_TOLERANCE = 0x1p-32;

convex_body crm_hull_of(const carom_shape *shape)
{
    return (convex_body){
        .kind = CORE_CUSTOM,
        .half = turned_half(shape, &(transform){.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}),
        .radius = shape->radius,
        .curve_tolerance = (shape->curved ? CURVE_TOLERANCE : ROUNDED_TOLERANCE) * shape->radius,
        .custom = {support_of_shape, shape}};
}

aabb crm_posed_box(const carom_shape *shape, const placement *at, double padding)
{
    const transform *frame = &at->frame;
    if (shape->kind == KIND_HALFSPACE) {
        const double height = frame->origin.z;
        const double top = height + padding + 0x1p-46 * (fabs(height) + padding);
        const bool level = at->rotation.x == 0 && at->rotation.y == 0;
        return (aabb){vec3_splat(-INFINITY), {INFINITY, INFINITY, level ? top : INFINITY}};
    }
    const vec3 half = turned_half(shape, frame);
    const vec3 centre = transform_point(frame, shape->centre);
    const double far = largest(magnitudes(frame->origin)) + largest(magnitudes(shape->centre));
    const double slack =
        0x1p-40 * (shape->radius + padding) + 0x1p-46 * far + 4 * shape->slack + shape->blur;
    return aabb_grown((aabb){sub(centre, half), add(centre, half)}, padding + slack);
}

aabb crm_shape_tight_box(const carom_shape *shape, const transform *frame)
{
    const transform back = transform_inverse(frame);
    double lower[3], upper[3];
    for (int i = 0; i < 3; i++) {
        const vec3 axis = back.axes[i];
        lower[i] = dot(crm_shape_support(shape, negated(axis)).point, axis);
        upper[i] = dot(crm_shape_support(shape, axis).point, axis);
    }
    return (aabb){add(frame->origin, vec3_of(lower[0], lower[1], lower[2])),
                  add(frame->origin, vec3_of(upper[0], upper[1], upper[2]))};
}

carom_shape *carom_shape_retain(const carom_shape *shape)
{
    /* The count is no part of a shape's value. */
    carom_shape *counted = (carom_shape *)shape;
    if (counted) atomic_fetch_add_explicit(&counted->references, 1, memory_order_relaxed);
    return counted;
}

void carom_shape_release(carom_shape *shape)
{
    if (!shape || atomic_fetch_sub_explicit(&shape->references, 1, memory_order_acq_rel) > 1)
        return;
    if (shape->type == CAROM_CONVEX) crm_convex_hull_clear((convex_hull *)shape);
    if (shape->type == CAROM_LEVEL_SET)
        crm_level_set_parts_free(&((level_set_shape *)shape)->parts);
    if (shape->type == CAROM_SPHERE_TREE) crm_sphere_tree_clear((sphere_tree *)shape);
    if (shape->kind == KIND_MESH) crm_mesh_clear((triangle_mesh *)shape);
    if (shape->kind == KIND_COMPOUND) crm_compound_clear((compound_shape *)shape);
    if (shape->kind == KIND_TUBE) crm_tube_clear((tube_shape *)shape);
    carom_free(shape);
}

carom_shape_type carom_shape_type_of(const carom_shape *shape)
{
    return shape ? shape->type : CAROM_NO_SHAPE;
}

carom_aabb carom_shape_bounds(const carom_shape *shape)
{
    return shape ? shape->bounds : aabb_empty();
}

size_t carom_shape_memory(const carom_shape *shape)
{
    switch (carom_shape_type_of(shape)) {
    case CAROM_CONVEX: return crm_convex_hull_memory(as_convex_hull(shape));
    case CAROM_MESH: return crm_mesh_memory(as_mesh(shape));
    case CAROM_COMPOUND: return crm_compound_memory(as_compound(shape));
    case CAROM_SWEPT:
    case CAROM_REVOLVED: return crm_tube_memory(as_tube(shape));
    case CAROM_LEVEL_SET: return crm_level_set_memory(as_level_set(shape));
    case CAROM_SPHERE_TREE: return crm_sphere_tree_memory(as_sphere_tree(shape));
    default: return crm_block_bytes(shape);
    }
}
