/* Boxes, and the rounded ones that are spheres and capsules. */
#include "shape/primitives/primitive.h"

static convex_body box_of(const double *size)
{
    return box_body(vec3_of(size[0] / 2, size[1] / 2, size[2] / 2), 0);
}

/* A sphere is a capsule whose length is left at zero. */
static convex_body capsule_of(const double *lengths)
{
    return box_body(vec3_of(0, 0, lengths[1] / 2), lengths[0]);
}

static vec3 sphere_envelope(const carom_shape *shape, double skin)
{
    return vec3_splat(1 / (shape->bounds.upper.x + skin));
}

static nearest_point find_nearest(const carom_shape *shape, point_probe probe)
{
    return box_nearest(body_of(shape)->half, body_of(shape)->rounding, probe.point);
}

vec3 crm_corner_farthest(const carom_shape *shape, vec3 from)
{
    const vec3 up = {0, 0, 1}, corner = core_support(body_of(shape), unit_or(negated(from), up));
    return along(corner, unit_or(sub(corner, from), up), body_of(shape)->rounding);
}

static carom_status measure_box(const carom_shape *shape, material *whole)
{
    const vec3 h = body_of(shape)->half;
    *whole = upright_material(8 * (h.x * h.y * h.z), scaled(times(h, h), 1.0 / 3));
    if (whole->volume == 0) whole->area = 4 * flat_area(h);
    return CAROM_OK;
}

static carom_status measure_capsule(const carom_shape *shape, material *whole)
{
    const double r = body_of(shape)->rounding, h = body_of(shape)->half.z;
    const double tube = 2 * PI * r * r * h, caps = 4 * PI / 3 * r * r * r;
    const double across = tube * r * r / 4 + caps * r * r / 5;
    const double lengthwise = tube * h * h / 3 + caps * (r * r / 5 + 0.75 * r * h + h * h);
    *whole = (material){.volume = tube + caps,
                        .spread = {{across, 0, 0}, {0, across, 0}, {0, 0, lengthwise}}};
    return CAROM_OK;
}

static void box_face(vec3 half, vec3 direction, support_face *made)
{
    const vec3 size = magnitudes(without_ties(direction));
    const int axis = size.z == largest(size) ? 2 : size.y == largest(size);
    const uint32_t first = 1U << (axis + 1) % 3, second = 1U << (axis + 2) % 3;
    const uint32_t around[4] = {0, first, first | second, second};
    for (int i = 0; i < 4; i++) {
        const uint32_t name = around[i] | (uint32_t)(coordinate(direction, axis) > 0) << axis;
        add_face_corner(
            made, times(half, vec3_of(name & 1 ? 1 : -1, name & 2 ? 1 : -1, name & 4 ? 1 : -1)),
            name);
    }
}

/* The line along the side, unless the capsule stands more nearly on end. */
static void capsule_face(const convex_body *body, vec3 direction, support_face *made)
{
    if (body->form == FORM_POINT || fabs(direction.z) > sqrt(0.5)) {
        add_face_corner(made, along(core_support(body, direction), direction, body->rounding),
                        body->form == FORM_SEGMENT && direction.z < 0);
        return;
    }
    made->roundness[0] = made->roundness[1] = body->rounding;
    add_face_corner(made, rim_support(body->rounding, body->half.z, direction), 0);
    add_face_corner(made, rim_support(body->rounding, -body->half.z, direction), 1);
}

static void find_face(const carom_shape *shape, uint32_t piece, vec3 direction, support_face *made)
{
    (void)piece;
    if (body_of(shape)->form == FORM_BOX)
        box_face(body_of(shape)->half, direction, made);
    else
        capsule_face(body_of(shape), direction, made);
}

static carom_status tessellate_box(const carom_shape *shape, tessellation *out)
{
    const vec3 half = body_of(shape)->half;
    const vec3 axes[3] = {{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}};
    for (int i = 0; i < 6; i++) {
        const double side = i < 3 ? 1 : -1;
        TRY(crm_draw_quad(out, scaled(axes[i % 3], side), scaled(axes[(i + 1) % 3], side),
                          axes[(i + 2) % 3]));
    }
    return CAROM_OK;
}

static carom_status tessellate_capsule(const carom_shape *shape, tessellation *out)
{
    const convex_body *body = body_of(shape);
    return crm_draw_ovoid(out, vec3_splat(0), vec3_splat(body->rounding), body->half.z);
}

const shape_ops crm_box_ops = {
    PRIMITIVE_OPS,
    .type = CAROM_BOX,
    .name = "box",
    .keyword = "box",
    .primitive =
        &(const primitive_ops){{LENGTH("size along x", size.x), LENGTH("size along y", size.y),
                                LENGTH("size along z", size.z)},
                               box_of,
                               NULL},
    .farthest = crm_corner_farthest,
    .measure = measure_box,
    .point = find_nearest,
    .face = find_face,
    .tessellate = tessellate_box,
};

const shape_ops crm_sphere_ops = {
    PRIMITIVE_OPS,
    .type = CAROM_SPHERE,
    .name = "sphere",
    .keyword = "sphere",
    .primitive = &(const primitive_ops){{LENGTH("radius", radius)}, capsule_of, sphere_envelope},
    .farthest = crm_corner_farthest,
    .measure = measure_capsule,
    .point = find_nearest,
    .face = find_face,
    .tessellate = tessellate_capsule,
};

const shape_ops crm_capsule_ops = {
    PRIMITIVE_OPS,
    .type = CAROM_CAPSULE,
    .name = "capsule",
    .keyword = "capsule",
    .primitive = &(const primitive_ops){{LENGTH("radius", radius), LENGTH("length", length)},
                                        capsule_of,
                                        crm_axial_envelope},
    .farthest = crm_corner_farthest,
    .measure = measure_capsule,
    .point = find_nearest,
    .face = find_face,
    .tessellate = tessellate_capsule,
};

carom_status carom_box_create(carom_vec3 size, carom_shape **box)
{
    REQUIRE(box);
    return carom_primitive_create(CAROM_BOX, (double[]){size.x, size.y, size.z}, 3, box);
}

carom_status carom_sphere_create(double radius, carom_shape **sphere)
{
    REQUIRE(sphere);
    return carom_primitive_create(CAROM_SPHERE, (double[]){radius}, 1, sphere);
}

carom_status carom_capsule_create(double radius, double length, carom_shape **capsule)
{
    REQUIRE(capsule);
    return carom_primitive_create(CAROM_CAPSULE, (double[]){radius, length}, 2, capsule);
}
