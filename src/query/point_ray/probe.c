#include "query/point_ray/probe.h"

#include "bounds/bvh/obb_tree.h"

carom_status crm_make_ray(vec3 origin, vec3 direction, double max_length, world_ray *ray)
{
    if (!vec3_in_range(origin))
        return FAIL(CAROM_INVALID_INPUT, "the ray's origin is not finite, or is beyond %g",
                    CAROM_MAX_LENGTH);
    if (!(max_length >= 0))
        return FAIL(CAROM_INVALID_INPUT, "the ray's maximum length is %s, but must be at least 0",
                    isnan(max_length) ? "NaN" : "negative");
    if (!(squared(direction) > 1 / PLAIN_SQUARE_LIMIT && squared(direction) < PLAIN_SQUARE_LIMIT)) {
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

/* From the shape's centre to a point, along the world's axes. */
static inline vec3 offset_of(const carom_shape *shape, const placement *at, vec3 point)
{
    if (!centre_is_far(shape))
        return sub(sub(point, at->frame.origin), transform_direction(&at->frame, shape->centre));
    const placement unmoved = {transform_identity(), {1, 0, 0, 0}};
    return crm_precise_offset(at, shape->centre, &unmoved, point);
}

void crm_posed_points(const carom_shape *shape, const placement *at, const point_probe *probes,
                      unsigned count, nearest_point *found)
{
    point_probe seen[MAX_BUNDLE];
    memcpy(seen, probes, count * sizeof *seen);
    for (unsigned i = 0; i < count; i++) {
        seen[i].point = projected(offset_of(shape, &at[i], probes[i].point), at[i].frame.axes);
    }
    crm_probe_points(shape, seen, count, found);
    for (unsigned i = 0; i < count; i++) {
        const transform *frame = &at[i].frame;
        const vec3 closest = found[i].closest;
        found[i].gradient = transform_direction(frame, found[i].gradient);
        /* Measured from whichever is nearer, the point or the shape's origin. */
        found[i].closest =
            squared(seen[i].point) < squared(shape->centre)
                ? add(probes[i].point, transform_direction(frame, sub(closest, seen[i].point)))
                : transform_point(frame, add(shape->centre, closest));
    }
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
    const double scale = norm(d), clearance = 4 * shape->radius + 4 * PRECISE_ERROR * norm(*offset);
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

/* Returns how far along the ray `seen` starts. */
static double see_ray(const carom_shape *shape, const placement *at, const world_ray *ray,
                      ray_probe *seen)
{
    vec3 offset = offset_of(shape, at, ray->origin);
    const double ahead = -dot(offset, ray->unit);
    double travelled = 0, thickness = PRECISE_ERROR * largest(magnitudes(shape->centre));
    if (shape->kind == KIND_HALFSPACE) {
        /* The height above a level one does not depend on the other coordinates. */
        if (at->rotation.x != 0 || at->rotation.y != 0) thickness = RAY_ROUNDING * norm(offset);
    } else if (ahead > PLAIN_RAY_LIMIT * shape->radius) {
        thickness += (centre_is_far(shape) ? ROUNDINGS(8) : PRECISE_ERROR) * ahead;
        travelled = draw_near(shape, at, ray, &offset);
    }
    *seen = (ray_probe){projected(offset, at->frame.axes), projected(ray->unit, at->frame.axes),
                        ray->length * (1 + ROUNDINGS(32)) - travelled, thickness};
    return travelled;
}

void crm_posed_rays(const carom_shape *shape, const placement *at, const world_ray *rays,
                    unsigned count, ray_hit *hits)
{
    ray_probe seen[MAX_RAYS];
    double travelled[MAX_RAYS];
    for (unsigned i = 0; i < count; i++) travelled[i] = see_ray(shape, &at[i], &rays[i], &seen[i]);
    crm_probe_rays(shape, seen, count, hits);
    for (unsigned i = 0; i < count; i++) {
        ray_hit *hit = &hits[i];
        hit->distance = scalar_max(hit->distance + travelled[i], 0);
        if (hit->distance > rays[i].length || hit->distance == INFINITY) {
            *hit = ray_miss();
            continue;
        }
        hit->normal = transform_direction(&at[i].frame, hit->normal);
        hit->point = hit->distance < largest(magnitudes(shape->centre))
                         ? along(rays[i].origin, rays[i].unit, hit->distance)
                         : transform_point(&at[i].frame, add(shape->centre, hit->point));
    }
}

carom_status carom_signed_distance(const carom_shape *shape, const carom_pose *pose,
                                   carom_vec3 point, carom_nearest *nearest)
{
    REQUIRE(shape);
    REQUIRE(nearest);
    placement at;
    TRY(crm_place(pose, "pose", &at));
    TRY(crm_check_point(point));
    nearest_point found;
    crm_posed_points(shape, &at, &(point_probe){point, INFINITY, PROBE_FIELD}, 1, &found);
    *nearest = public_nearest(found);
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
    ray_hit first;
    crm_posed_rays(shape, &at, &ray, 1, &first);
    *hit = public_hit(first);
    return CAROM_OK;
}
