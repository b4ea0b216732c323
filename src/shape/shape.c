#include "shape/shape.h"

#include "shape/convex_shape.h"
#include "shape/ops.h"

#include <assert.h>

carom_status crm_shape_create(const shape_ops *ops, size_t bytes, carom_shape **shape)
{
    assert(ops->core_depth && ops->tessellate && ops->save && ops->load);
    assert(!ops->point != !ops->points && !ops->ray != !ops->rays);
    assert(ops->kind == KIND_HALFSPACE || (ops->support && ops->farthest && ops->measure));
    assert(ops->kind == KIND_HALFSPACE || ops->kind == KIND_COMPOUND || ops->face);
    *shape = crm_allocate_zeroed(1, bytes);
    if (!*shape) return CAROM_OUT_OF_MEMORY;
    (*shape)->ops = ops;
    (*shape)->type = ops->type;
    (*shape)->kind = ops->kind;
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
                    shape->ops->name, CAROM_MIN_SIZE);
    return CAROM_OK;
}

carom_status crm_expect_type(const carom_shape *shape, carom_shape_type type)
{
    if (!shape) return FAIL(CAROM_INVALID_INPUT, "the %s is NULL", crm_ops_of(type)->name);
    if (shape->type == type) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "expected a %s, but the shape's type is %s",
                crm_ops_of(type)->name, shape->ops->name);
}

carom_status crm_expect_finite(const carom_shape *shape)
{
    if (!shape) return FAIL(CAROM_INVALID_INPUT, "the shape is NULL");
    if (shape->kind != KIND_HALFSPACE) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "expected a finite shape, but this is a half-space");
}

shape_point crm_shape_support(const carom_shape *shape, vec3 direction)
{
    return shape->ops->support(shape, direction);
}

double crm_core_depth(const carom_shape *shape)
{
    return shape->ops->core_depth(shape);
}

shape_point crm_convex_support(const carom_shape *shape, vec3 direction)
{
    const convex_body *body = body_of(shape);
    return (shape_point){
        along(core_support(body, direction), direction, body->rounding / norm(direction)),
        CAROM_NO_INDEX, CAROM_NO_INDEX};
}

double crm_convex_depth(const carom_shape *shape)
{
    return scalar_max(-crm_shape_nearest(shape, body_of(shape)->inner).distance, 0);
}

double crm_inner_radius(const carom_shape *shape)
{
    if (shape->kind != KIND_CONVEX) return -INFINITY;
    const convex_body *body = body_of(shape);
    const bool centred =
        body->kind == CORE_BOX || body->kind == CORE_CYLINDER || body->kind == CORE_ELLIPSOID;
    return centred ? body->rounding - largest(negated(body->half)) : -INFINITY;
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
        const double top = height + padding + ROUNDINGS(128) * (fabs(height) + padding);
        const bool level = at->rotation.x == 0 && at->rotation.y == 0;
        return (aabb){vec3_splat(-INFINITY), {INFINITY, INFINITY, level ? top : INFINITY}};
    }
    const vec3 half = turned_half(shape, frame);
    const vec3 centre = transform_point(frame, shape->centre);
    return aabb_grown((aabb){sub(centre, half), add(centre, half)},
                      padding + posed_slack(shape, at, padding));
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
    if (shape->ops->clear) shape->ops->clear(shape);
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
    return shape && shape->ops->memory ? shape->ops->memory(shape) : crm_block_bytes(shape);
}
