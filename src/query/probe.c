#include "query/probe.h"

/* A centre this many radii from its origin can be posed in plain doubles, at a few roundings. */
static const double PLAIN_CENTRE_LIMIT = 2;

/* From farther than this many radii, a ray is first moved along its exact line. */
static const double PLAIN_RAY_LIMIT = 16;

carom_status crm_check_point(vec3 point)
{
    if (vec3_in_range(point)) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "the point is not finite, or is beyond %g", CAROM_MAX_LENGTH);
}

carom_status crm_make_ray(vec3 origin, vec3 direction, double max_length, world_ray *ray)
{
    if (!vec3_in_range(origin))
        return FAIL(CAROM_INVALID_INPUT, "the ray's origin is not finite, or is beyond %g",
                    CAROM_MAX_LENGTH);
    if (!(max_length >= 0))
        return FAIL(CAROM_INVALID_INPUT, "the ray's maximum length is %s, but must be at least 0",
                    isnan(max_length) ? "NaN" : "negative");
    if (!(squared(direction) > 0x1p-80 && squared(direction) < 0x1p80)) {
        if (!isfinite(direction.x) || !isfinite(direction.y) || !isfinite(direction.z))
            return FAIL(CAROM_INVALID_INPUT, "the ray's direction is not finite");
        const double most = largest(magnitudes(direction));
        if (most == 0) return FAIL(CAROM_INVALID_INPUT, "the ray's direction is zero");
        const int shift = -ilogb(most);
        direction = vec3_of(ldexp(direction.x, shift), ldexp(direction.y, shift),
                            ldexp(direction.z, shift));
    }
    const double length = norm(direction);
    *ray = (world_ray){origin,
                       {direction.x / length, direction.y / length, direction.z / length},
                       direction,
                       max_length};
    return CAROM_OK;
}

static bool centre_is_far(const carom_shape *shape)
{
    return largest(magnitudes(shape->centre)) > PLAIN_CENTRE_LIMIT * shape->radius;
}

/* From the shape's centre to a point, along the world's axes. */
static vec3 offset_of(const carom_shape *shape, const placement *at, vec3 point)
{
    if (!centre_is_far(shape))
        return sub(sub(point, at->frame.origin), transform_direction(&at->frame, shape->centre));
    const placement unmoved = {transform_identity(), {1, 0, 0, 0}};
    return crm_precise_offset(at, shape->centre, &unmoved, point);
}

nearest_point crm_posed_nearest(const carom_shape *shape, const placement *at, point_probe probe)
{
    const transform *frame = &at->frame;
    const vec3 point = probe.point, offset = offset_of(shape, at, point);
    probe.point = projected(offset, frame->axes);
    nearest_point found = crm_probe_point(shape, probe);
    found.gradient = transform_direction(frame, found.gradient);
    /* Each sum begins with what is large, where the other would cancel digits. */
    found.closest = squared(offset) < squared(shape->centre)
                        ? add(point, transform_direction(frame, sub(found.closest, probe.point)))
                        : transform_point(frame, add(shape->centre, found.closest));
    return found;
}

/* What rounding drops from a - b (Knuth). */
static vec3 lost_in_difference(vec3 a, vec3 b)
{
    const vec3 difference = sub(a, b), from_b = sub(a, difference);
    return add(sub(a, add(difference, from_b)), sub(from_b, b));
}

/* Moves `*offset` along the ray until it is near the shape, and returns by what length. A fused
 * step rounds only its small result, so the ray keeps its line to 2^-100 of the length. */
static double draw_near(const carom_shape *shape, const placement *at, const world_ray *ray,
                        vec3 *offset)
{
    const vec3 d = ray->direction;
    vec3 rest = vec3_splat(0);
    if (!centre_is_far(shape)) {
        *offset = sub(ray->origin, at->frame.origin);
        rest = sub(lost_in_difference(ray->origin, at->frame.origin),
                   transform_direction(&at->frame, shape->centre));
    }
    const double scale = norm(d), clearance = 4 * shape->radius + 0x1p-96 * norm(*offset);
    double travelled = 0;
    for (int pass = 0; pass < 2; pass++) {
        const double t = (-dot(*offset, ray->unit) - clearance) / scale;
        *offset = add(
            vec3_of(fma(t, d.x, offset->x), fma(t, d.y, offset->y), fma(t, d.z, offset->z)), rest);
        rest = vec3_splat(0);
        travelled += t * scale;
    }
    return travelled;
}

ray_hit crm_posed_ray(const carom_shape *shape, const placement *at, const world_ray *ray)
{
    const transform *frame = &at->frame;
    vec3 offset = offset_of(shape, at, ray->origin);
    const double ahead = -dot(offset, ray->unit);
    double travelled = 0, thickness = 0x1p-98 * largest(magnitudes(shape->centre));
    if (shape->kind != KIND_HALFSPACE && ahead > PLAIN_RAY_LIMIT * shape->radius) {
        thickness += (centre_is_far(shape) ? 0x1p-50 : 0x1p-98) * ahead;
        travelled = draw_near(shape, at, ray, &offset);
    }
    const double length = ray->length * (1 + 0x1p-48) - travelled;
    if (length < 0) return ray_miss();
    const ray_probe seen = {projected(offset, frame->axes), projected(ray->unit, frame->axes),
                            length, thickness};
    ray_hit hit = crm_probe_ray(shape, seen);
    hit.distance = scalar_max(hit.distance + travelled, 0);
    if (hit.distance > ray->length || hit.distance == INFINITY) return ray_miss();
    hit.normal = transform_direction(frame, hit.normal);
    hit.point = hit.distance < largest(magnitudes(shape->centre))
                    ? along(ray->origin, ray->unit, hit.distance)
                    : transform_point(frame, add(shape->centre, hit.point));
    return hit;
}

carom_status carom_signed_distance(const carom_shape *shape, const carom_pose *pose,
                                   carom_vec3 point, carom_nearest *nearest)
{
    REQUIRE(shape);
    REQUIRE(nearest);
    placement at;
    TRY(crm_place(pose, "pose", &at));
    TRY(crm_check_point(point));
    *nearest = public_nearest(crm_posed_nearest(shape, &at, (point_probe){point, INFINITY, false}));
    return CAROM_OK;
}

carom_status carom_raycast(const carom_shape *shape, const carom_pose *pose, carom_vec3 origin,
                           carom_vec3 direction, double max_length, carom_ray_hit *hit)
{
    REQUIRE(shape);
    REQUIRE(hit);
    placement at;
    world_ray ray;
    TRY(crm_place(pose, "pose", &at));
    TRY(crm_make_ray(origin, direction, max_length, &ray));
    *hit = public_hit(crm_posed_ray(shape, &at, &ray));
    return CAROM_OK;
}
