#include "shape/primitives/primitive.h"

static double core_depth(const carom_shape *shape)
{
    (void)shape;
    return INFINITY;
}

static nearest_point find_nearest(const carom_shape *shape, point_probe probe)
{
    (void)shape;
    return nearest_at(probe.point.z, vec3_of(probe.point.x, probe.point.y, 0), vec3_of(0, 0, 1));
}

static ray_hit cast_ray(const carom_shape *shape, const ray_probe *ray)
{
    (void)shape;
    const double distance =
        fabs(ray->start.z) <= ray->thickness ? 0 : -ray->start.z / ray->direction.z;
    /* Far beyond where anything can be, and still short of overflow. */
    if (!(distance >= 0 && distance < 1e200)) return ray_miss();
    const vec3 point = along(ray->start, ray->direction, distance);
    return (ray_hit){distance, {point.x, point.y, 0}, {0, 0, 1}, CAROM_NO_INDEX, CAROM_NO_INDEX};
}

static carom_status tessellate(const carom_shape *shape, tessellation *out)
{
    (void)shape;
    return crm_draw_quad(out, vec3_splat(0), vec3_of(1, 0, 0), vec3_of(0, 1, 0));
}

const shape_ops crm_halfspace_ops = {
    .type = CAROM_HALFSPACE,
    .kind = KIND_HALFSPACE,
    .name = "half-space",
    .keyword = "halfspace",
    .primitive = &(const primitive_ops){.body = NULL},
    .core_depth = core_depth,
    .point = find_nearest,
    .ray = cast_ray,
    .tessellate = tessellate,
    .save = crm_primitive_save,
    .load = crm_primitive_load,
};

carom_status carom_halfspace_create(carom_shape **halfspace)
{
    REQUIRE(halfspace);
    return carom_primitive_create(CAROM_HALFSPACE, NULL, 0, halfspace);
}
