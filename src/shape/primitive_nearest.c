/* Nearest points of primitives. Each gradient is the normal of a plane that touches the shape, to
 * within a few roundings however near the point is. Ray casts rely on that. */
#include "shape/convex_shape.h"
#include "shape/nearest.h"

static nearest_point found(double distance, vec3 closest, vec3 gradient)
{
    return (nearest_point){distance, closest, gradient, CAROM_NO_INDEX, CAROM_NO_INDEX};
}

static vec3 with_signs_of(vec3 sizes, vec3 signs)
{
    return vec3_of(copysign(sizes.x, signs.x), copysign(sizes.y, signs.y),
                   copysign(sizes.z, signs.z));
}

static nearest_point box_nearest(vec3 half, double rounding, vec3 point)
{
    const vec3 gaps = sub(magnitudes(point), half), outside = highest(gaps, vec3_splat(0));
    double distance = largest(gaps);
    vec3 gradient = gaps.x == distance   ? vec3_of(1, 0, 0)
                    : gaps.y == distance ? vec3_of(0, 1, 0)
                                         : vec3_of(0, 0, 1);
    const vec3 closest = along(lowest(magnitudes(point), half), gradient, -scalar_min(distance, 0));
    if ((gaps.x > 0) + (gaps.y > 0) + (gaps.z > 0) > 1) {
        distance = norm(outside);
        gradient = unit_or(outside, gradient);
    }
    return found(distance - rounding, with_signs_of(along(closest, gradient, rounding), point),
                 with_signs_of(gradient, point));
}

/* In the half plane where y is zero. Each corner is judged by the offset from itself. */
static nearest_point cone_nearest(vec3 half, vec3 point)
{
    const vec3 apex = {0, 0, half.z}, rim = {half.x, 0, -half.z};
    const vec3 from_apex = sub(point, apex), from_rim = sub(point, rim);
    const vec3 down = unit_or(sub(rim, apex), vec3_of(1, 0, 0)), side = {-down.z, 0, down.x};
    const double above_side = dot(from_rim, side), below_base = -from_rim.z;
    if (from_rim.x <= 0 && below_base >= scalar_min(above_side, 0))
        return found(below_base, vec3_of(point.x, 0, rim.z), vec3_of(0, 0, -1));
    if (dot(from_apex, down) < 0) return found(norm(from_apex), apex, unit_or(from_apex, side));
    if (dot(from_rim, down) > 0) return found(norm(from_rim), rim, unit_or(from_rim, side));
    const double slant = scalar_min(dot(from_apex, down), norm(sub(rim, apex)));
    return found(above_side, along(apex, down, slant), side);
}

static vec3 swung(vec3 a, vec3 outward)
{
    return vec3_of(a.x * outward.x, a.x * outward.y, a.z);
}

/* Works in the half plane through the axis and the point, where a cylinder is a box. */
static nearest_point revolved_nearest(const convex_body *body, vec3 point)
{
    const vec3 flat = {point.x, point.y, 0}, outward = unit_or(flat, vec3_of(1, 0, 0));
    const vec3 seen = {norm(flat), 0, point.z}, half = {body->half.x, INFINITY, body->half.z};
    const nearest_point near =
        body->kind == CORE_CONE ? cone_nearest(half, seen) : box_nearest(half, 0, seen);
    return found(near.distance, swung(near.closest, outward), swung(near.gradient, outward));
}

static vec3 over(vec3 a, vec3 b)
{
    return vec3_of(a.x / b.x, a.y / b.y, a.z / b.z);
}

/* With radii a, the nearest point is a u, where u = a p / (s + a² - least a²) and s > 0 makes |u|
 * equal to 1 (Eberly, "Distance from a Point to an Ellipse, an Ellipsoid, or a Hyperellipsoid").
 * Instead of his cases and bisection, we raise the radii and coordinates to a fraction of a
 * rounding, so that none is zero, and use Newton's method on 1 / |u| (Moré and Sorensen, 1983).
 * That is concave, so s rises steadily to the root; at its slowest, by half at each of 50 steps. */
static nearest_point ellipsoid_nearest(vec3 true_radii, vec3 point)
{
    enum { MAX_STEPS = 256 };
    const vec3 trace = vec3_splat(0x1p-56 * largest(true_radii));
    const vec3 radii = highest(true_radii, trace), least = vec3_splat(-largest(negated(radii)));
    const vec3 weights = times(radii, highest(magnitudes(point), trace));
    const vec3 excess = times(sub(radii, least), add(radii, least));

    double s = largest(sub(weights, excess));
    vec3 u = vec3_splat(0);
    for (int step = 0; step < MAX_STEPS; step++) {
        const vec3 inverse = over(vec3_splat(1), add(excess, vec3_splat(s)));
        u = times(weights, inverse);
        const double length = norm(u);
        if (length <= 1 + 0x1p-50) break;
        s += (length - 1) * squared(u) / dot(times(u, u), inverse);
    }
    const vec3 normal = over(u, radii);
    const double distance = (s - least.x * least.x) * norm(normal);
    return found(scalar_max(distance, largest(negated(true_radii))),
                 with_signs_of(times(true_radii, u), point),
                 with_signs_of(scaled(normal, 1 / norm(normal)), point));
}

nearest_point crm_primitive_nearest(const carom_shape *primitive, vec3 point)
{
    if (primitive->kind == KIND_HALFSPACE)
        return found(point.z, vec3_of(point.x, point.y, 0), vec3_of(0, 0, 1));
    const convex_body *body = body_of(primitive);
    if (body->kind == CORE_BOX || body->radius == 0)
        return box_nearest(body->half, body->rounding, point);
    if (body->kind == CORE_ELLIPSOID) return ellipsoid_nearest(body->half, point);
    return revolved_nearest(body, point);
}
