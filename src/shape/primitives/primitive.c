/* Makes, describes and saves any primitive, from the list of its lengths. */
#include "shape/primitives/primitive.h"

static size_t count_lengths(const primitive_ops *own)
{
    size_t count = 0;
    while (count < MOST_LENGTHS && own->lengths[count].name) count++;
    return count;
}

static carom_status check_lengths(const shape_ops *ops, const double *lengths, size_t count)
{
    if (count != count_lengths(ops->primitive))
        return FAIL(CAROM_INVALID_INPUT, "the %s takes %zu lengths, but there are %zu", ops->name,
                    count_lengths(ops->primitive), count);
    if (count > 0) REQUIRE(lengths);
    for (size_t i = 0; i < count; i++) {
        const char *name = ops->primitive->lengths[i].name;
        if (lengths[i] < 0)
            return FAIL(CAROM_INVALID_INPUT, "the %s's %s is negative", ops->name, name);
        if (!(lengths[i] <= CAROM_MAX_LENGTH))
            return FAIL(CAROM_INVALID_INPUT, "the %s's %s is not finite, or is beyond %g",
                        ops->name, name, CAROM_MAX_LENGTH);
    }
    return CAROM_OK;
}

static carom_status build(primitive_shape *made)
{
    carom_shape *shape = &made->base.shape;
    if (!shape_is_finite(shape)) {
        shape->bounds = (aabb){vec3_splat(-INFINITY), {INFINITY, INFINITY, 0}};
        return CAROM_OK;
    }
    const convex_body body = made->base.body = shape->ops->primitive->body(made->lengths);
    shape->radius = (body.radius + body.rounding) * ROUND_UP;
    shape->curved = body.kind != CORE_BOX;
    shape->rounded = body.rounding > 0;
    return crm_shape_set_bounds(
        shape, aabb_grown((aabb){sub(vec3_splat(0), body.half), body.half}, body.rounding));
}

carom_status carom_primitive_create(carom_shape_type type, const double *lengths, size_t count,
                                    carom_shape **primitive)
{
    REQUIRE(primitive);
    *primitive = NULL;
    const shape_ops *ops = crm_ops_of(type);
    if (!ops || !ops->primitive)
        return FAIL(CAROM_INVALID_INPUT, "the type %u is not that of a primitive", (unsigned)type);
    TRY(check_lengths(ops, lengths, count));
    TRY(crm_shape_create(ops, sizeof(primitive_shape), primitive));
    primitive_shape *made = (primitive_shape *)*primitive;
    for (size_t i = 0; i < count; i++) made->lengths[i] = lengths[i];
    return crm_shape_finish(build(made), primitive);
}

carom_status carom_primitive_describe(const carom_shape *primitive, carom_primitive_info *info)
{
    REQUIRE(primitive);
    REQUIRE(info);
    *info = (carom_primitive_info){0};
    const primitive_ops *own = primitive->ops->primitive;
    if (!own) return FAIL(CAROM_INVALID_INPUT, "the shape is not a primitive");
    for (size_t i = 0; i < count_lengths(own); i++)
        memcpy((char *)info + own->lengths[i].field,
               &((const primitive_shape *)primitive)->lengths[i], sizeof(double));
    return CAROM_OK;
}

void crm_primitive_save(const carom_shape *shape, record_writer *out)
{
    put_doubles(out, ((const primitive_shape *)shape)->lengths,
                count_lengths(shape->ops->primitive));
}

carom_status crm_primitive_load(record_reader *in, carom_shape **shape)
{
    double lengths[MOST_LENGTHS] = {0};
    const size_t count = count_lengths(crm_ops_of(in->type)->primitive);
    TRY(take(in, lengths, count, sizeof *lengths));
    return carom_primitive_create(in->type, lengths, count, shape);
}
