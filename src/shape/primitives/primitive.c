/* Shapes that a few lengths describe. */
#include "carom/primitives.h"

#include "shape/convex_shape.h"

static carom_status check_length(double length, const char *name)
{
    if (length >= 0 && length <= CAROM_MAX_LENGTH) return CAROM_OK;
    if (length < 0) return FAIL(CAROM_INVALID_INPUT, "the %s is negative", name);
    return FAIL(CAROM_INVALID_INPUT, "the %s is not finite, or is beyond %g", name,
                CAROM_MAX_LENGTH);
}

static convex_body curved_body(core_kind kind, vec3 half)
{
    const double radius = kind == CORE_ELLIPSOID ? largest(half) : norm(vec3_of(half.x, 0, half.z));
    return (convex_body){.kind = kind,
                         .half = half,
                         .radius = radius * (1 + 0x1p-50),
                         .curve_tolerance = CURVE_TOLERANCE * radius};
}

static carom_status create(carom_shape_type type, core_kind kind, vec3 half, double rounding,
                           carom_shape **shape)
{
    TRY(crm_shape_create(type, KIND_CONVEX, sizeof(convex_shape), shape));
    convex_body *body = &((convex_shape *)*shape)->body;
    *body = kind == CORE_BOX ? box_body(half, rounding) : curved_body(kind, half);
    (*shape)->radius = (body->radius + rounding) * (1 + 0x1p-50);
    (*shape)->curved = kind != CORE_BOX;
    const aabb bounds = aabb_grown((aabb){sub(vec3_splat(0), half), half}, rounding);
    return crm_shape_finish(crm_shape_set_bounds(*shape, bounds), shape);
}

carom_status carom_sphere_create(double radius, carom_shape **sphere)
{
    REQUIRE(sphere);
    *sphere = NULL;
    TRY(check_length(radius, "sphere's radius"));
    return create(CAROM_SPHERE, CORE_BOX, vec3_splat(0), radius, sphere);
}

carom_status carom_box_create(carom_vec3 size, carom_shape **box)
{
    REQUIRE(box);
    *box = NULL;
    TRY(check_length(size.x, "box's size along x"));
    TRY(check_length(size.y, "box's size along y"));
    TRY(check_length(size.z, "box's size along z"));
    return create(CAROM_BOX, CORE_BOX, scaled(size, 0.5), 0, box);
}

carom_status carom_capsule_create(double radius, double length, carom_shape **capsule)
{
    REQUIRE(capsule);
    *capsule = NULL;
    TRY(check_length(radius, "capsule's radius"));
    TRY(check_length(length, "capsule's length"));
    return create(CAROM_CAPSULE, CORE_BOX, vec3_of(0, 0, length / 2), radius, capsule);
}

carom_status carom_cylinder_create(double radius, double length, carom_shape **cylinder)
{
    REQUIRE(cylinder);
    *cylinder = NULL;
    TRY(check_length(radius, "cylinder's radius"));
    TRY(check_length(length, "cylinder's length"));
    return create(CAROM_CYLINDER, CORE_CYLINDER, vec3_of(radius, radius, length / 2), 0, cylinder);
}

carom_status carom_cone_create(double radius, double length, carom_shape **cone)
{
    REQUIRE(cone);
    *cone = NULL;
    TRY(check_length(radius, "cone's radius"));
    TRY(check_length(length, "cone's length"));
    return create(CAROM_CONE, CORE_CONE, vec3_of(radius, radius, length / 2), 0, cone);
}

carom_status carom_ellipsoid_create(carom_vec3 radii, carom_shape **ellipsoid)
{
    REQUIRE(ellipsoid);
    *ellipsoid = NULL;
    TRY(check_length(radii.x, "ellipsoid's radius along x"));
    TRY(check_length(radii.y, "ellipsoid's radius along y"));
    TRY(check_length(radii.z, "ellipsoid's radius along z"));
    return create(CAROM_ELLIPSOID, CORE_ELLIPSOID, radii, 0, ellipsoid);
}

carom_status carom_halfspace_create(carom_shape **halfspace)
{
    REQUIRE(halfspace);
    TRY(crm_shape_create(CAROM_HALFSPACE, KIND_HALFSPACE, sizeof **halfspace, halfspace));
    (*halfspace)->bounds = (aabb){vec3_splat(-INFINITY), {INFINITY, INFINITY, 0}};
    return CAROM_OK;
}

carom_status carom_primitive_describe(const carom_shape *primitive, carom_primitive_info *info)
{
    REQUIRE(primitive);
    REQUIRE(info);
    *info = (carom_primitive_info){0};
    if (primitive->kind == KIND_HALFSPACE) return CAROM_OK;
    if (primitive->kind != KIND_CONVEX || primitive->type == CAROM_CONVEX)
        return FAIL(CAROM_INVALID_INPUT, "the shape is not a primitive");
    const convex_body *body = body_of(primitive);
    if (primitive->type == CAROM_BOX) {
        info->size = scaled(body->half, 2);
    } else if (primitive->type == CAROM_ELLIPSOID) {
        info->radii = body->half;
    } else {
        info->radius = body->half.x + body->rounding;
        info->length = 2 * body->half.z;
    }
    return CAROM_OK;
}
