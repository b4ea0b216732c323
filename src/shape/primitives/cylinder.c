/* Cylinders and cones. */
#include "shape/primitives/primitive.h"

static convex_body turned_body(core_kind kind, double radius, double length)
{
    return curved_body(kind, vec3_of(radius, radius, length / 2),
                       norm(vec3_of(radius, 0, length / 2)));
}

static convex_body cylinder_of(const double *lengths)
{
    return turned_body(CORE_CYLINDER, lengths[0], lengths[1]);
}

static convex_body cone_of(const double *lengths)
{
    return turned_body(CORE_CONE, lengths[0], lengths[1]);
}

vec3 crm_axial_envelope(const carom_shape *shape, double skin)
{
    const double inverse = 1 / (shape->bounds.upper.x + skin);
    return vec3_of(inverse, inverse, 0);
}

/* In the half plane where y is zero. Each corner is judged by the offset from itself. */
static nearest_point cone_nearest(vec3 half, vec3 point)
{
    const vec3 apex = {0, 0, half.z}, rim = {half.x, 0, -half.z};
    const vec3 from_apex = sub(point, apex), from_rim = sub(point, rim);
    const vec3 down = unit_or(sub(rim, apex), vec3_of(1, 0, 0)), side = {-down.z, 0, down.x};
    const double above_side = dot(from_rim, side), below_base = -from_rim.z;
    if (from_rim.x <= 0 && below_base >= scalar_min(above_side, 0))
        return nearest_at(below_base, vec3_of(point.x, 0, rim.z), vec3_of(0, 0, -1));
    if (dot(from_apex, down) < 0)
        return nearest_at(norm(from_apex), apex, unit_or(from_apex, side));
    if (dot(from_rim, down) > 0) return nearest_at(norm(from_rim), rim, unit_or(from_rim, side));
    const double slant = scalar_min(dot(from_apex, down), norm(sub(rim, apex)));
    return nearest_at(above_side, along(apex, down, slant), side);
}

static vec3 swung(vec3 a, vec3 outward)
{
    return vec3_of(a.x * outward.x, a.x * outward.y, a.z);
}

/* Works in the half plane through the axis and the point, where a cylinder is a box. */
static nearest_point find_nearest(const carom_shape *shape, point_probe probe)
{
    const convex_body *body = body_of(shape);
    const vec3 point = probe.point;
    if (body->radius == 0) return box_nearest(body->half, 0, point);
    const vec3 flat = {point.x, point.y, 0}, outward = unit_or(flat, vec3_of(1, 0, 0));
    const vec3 seen = {norm(flat), 0, point.z}, half = {body->half.x, INFINITY, body->half.z};
    const nearest_point near =
        body->kind == CORE_CONE ? cone_nearest(half, seen) : box_nearest(half, 0, seen);
    return nearest_at(near.distance, swung(near.closest, outward), swung(near.gradient, outward));
}

static vec3 cone_farthest(const carom_shape *shape, vec3 from)
{
    const vec3 up = {0, 0, 1}, half = body_of(shape)->half;
    return farther(rim_support(half.x, -half.z, unit_or(negated(from), up)), scaled(up, half.z),
                   from);
}

static carom_status measure_cylinder(const carom_shape *shape, material *whole)
{
    const vec3 h = body_of(shape)->half;
    *whole = upright_material(2 * PI * (h.x * h.y * h.z),
                              times(times(h, h), vec3_of(0.25, 0.25, 1.0 / 3)));
    if (whole->volume == 0) whole->area = PI * flat_area(h);
    return CAROM_OK;
}

static carom_status measure_cone(const carom_shape *shape, material *whole)
{
    const vec3 h = body_of(shape)->half;
    *whole = upright_material(2 * PI / 3 * (h.x * h.y * h.z), scaled(times(h, h), 0.15));
    if (whole->volume == 0)
        whole->area = PI * flat_area(h);
    else
        whole->centre.z = -h.z / 2;
    return CAROM_OK;
}

/* The flat end or the line along the side, whichever is more nearly level. */
static void find_face(const carom_shape *shape, uint32_t piece, vec3 direction, support_face *made)
{
    (void)piece;
    const convex_body *body = body_of(shape);
    const vec3 half = body->half, foot = rim_support(half.x, -half.z, direction);
    const vec3 head =
        body->kind == CORE_CONE ? vec3_of(0, 0, half.z) : vec3_of(foot.x, foot.y, half.z);
    const double side_slope = fabs(dot(unit_or(sub(head, foot), direction), direction));
    const double end_slope = norm(vec3_of(direction.x, direction.y, 0));
    if (end_slope <= side_slope && (body->kind == CORE_CYLINDER || direction.z < 0)) {
        crm_disc_face(half.x, copysign(half.z, direction.z), made);
        return;
    }
    made->roundness[0] = half.x;
    made->roundness[1] = body->kind == CORE_CONE ? 0 : half.x;
    add_face_corner(made, foot, SIDE_NAME);
    add_face_corner(made, head, SIDE_NAME + 1);
}

static carom_status tessellate(const carom_shape *shape, tessellation *out)
{
    const convex_body *body = body_of(shape);
    return crm_draw_frustum(out, body->half.x, body->kind == CORE_CONE ? 0 : body->half.x,
                            body->half.z);
}

const shape_ops crm_cylinder_ops = {
    PRIMITIVE_OPS,
    .type = CAROM_CYLINDER,
    .name = "cylinder",
    .keyword = "cylinder",
    .primitive = &(const primitive_ops){{LENGTH("radius", radius), LENGTH("length", length)},
                                        cylinder_of,
                                        crm_axial_envelope},
    .farthest = crm_corner_farthest,
    .measure = measure_cylinder,
    .point = find_nearest,
    .face = find_face,
    .tessellate = tessellate,
};

const shape_ops crm_cone_ops = {
    PRIMITIVE_OPS,
    .type = CAROM_CONE,
    .name = "cone",
    .keyword = "cone",
    .primitive = &(const primitive_ops){{LENGTH("radius", radius), LENGTH("length", length)},
                                        cone_of,
                                        crm_axial_envelope},
    .farthest = cone_farthest,
    .measure = measure_cone,
    .point = find_nearest,
    .face = find_face,
    .tessellate = tessellate,
};

carom_status carom_cylinder_create(double radius, double length, carom_shape **cylinder)
{
    REQUIRE(cylinder);
    return carom_primitive_create(CAROM_CYLINDER, (double[]){radius, length}, 2, cylinder);
}

carom_status carom_cone_create(double radius, double length, carom_shape **cone)
{
    REQUIRE(cone);
    return carom_primitive_create(CAROM_CONE, (double[]){radius, length}, 2, cone);
}
