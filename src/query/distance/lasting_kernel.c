#include "convex/minkowski.h"
#include "query/distance/lasting.h"
#include "shape/convex_shape.h"

/* 0 for a shape that is no box or hull, with or without rounding. */
LANE_INLINE uint32_t corner_count(const carom_shape *shape)
{
    if (shape->type == CAROM_CONVEX) return as_convex_hull(shape)->outline.vertex_count;
    return shape->kind == KIND_CONVEX && body_of(shape)->kind == CORE_BOX ? 8 : 0;
}

LANE_INLINE vec3 corner_of(const carom_shape *shape, uint32_t number)
{
    if (shape->type == CAROM_CONVEX) return as_convex_hull(shape)->centred[number];
    return times(body_of(shape)->half,
                 vec3_of(number & 1 ? 1 : -1, number & 2 ? 1 : -1, number & 4 ? 1 : -1));
}

static uint32_t leading_corner(const carom_shape *shape, vec3 direction)
{
    if (shape->type == CAROM_CONVEX) return support_index(&body_of(shape)->hull, direction);
    return (signbit(direction.x) ? 0U : 1U) | (signbit(direction.y) ? 0U : 2U) |
           (signbit(direction.z) ? 0U : 4U);
}

void KERNEL(crm_note_simplex)(const shape_pair *pair, const warm_start *warm,
                              const convex_distance *gap, lasting_simplex *simplex)
{
    *simplex = (lasting_simplex){0};
    if (warm->count > 3 || !corner_count(pair->a) || !corner_count(pair->b) ||
        !(gap->lower + body_of(pair->a)->rounding + body_of(pair->b)->rounding > 0))
        return;
    simplex->count = warm->count;
    for (uint32_t i = 0; i < warm->count; i++) {
        const vec3 direction = warm->directions[i];
        simplex->of_a[i] = leading_corner(pair->a, direction);
        simplex->of_b[i] =
            leading_corner(pair->b, negated(projected(direction, pair->b_to_a.axes)));
    }
}

LANE_INLINE corner corner_in(const shape_pair *pair, const lasting_simplex *simplex, int i,
                             double scale)
{
    const vec3 on_a = corner_of(pair->a, simplex->of_a[i]);
    const vec3 on_b = transform_point(&pair->b_to_a, corner_of(pair->b, simplex->of_b[i]));
    return (corner){scaled(sub(on_b, on_a), scale), on_a};
}

LANE_INLINE corner moved_along(corner start, corner edge, double part)
{
    return (corner){along(start.point, edge.point, part), along(start.on_a, edge.on_a, part)};
}

LANE_INLINE corner edge_between(corner from, corner to)
{
    return (corner){sub(to.point, from.point), sub(to.on_a, from.on_a)};
}

/* As in gjk.h: the weights are clamped, and the direction comes from cross products. */
LANE_INLINE corner nearest_in(const shape_pair *pair, const lasting_simplex *simplex, double scale,
                              vec3 *direction)
{
    corner base = corner_in(pair, simplex, 0, scale);
    *direction = base.point;
    if (simplex->count == 1) return base;
    const corner u = edge_between(base, corner_in(pair, simplex, 1, scale));
    double second = 0;
    if (simplex->count == 2) {
        *direction = cross(cross(u.point, base.point), u.point);
    } else {
        const corner v = edge_between(base, corner_in(pair, simplex, 2, scale));
        const vec3 normal = cross(u.point, v.point), across_u = cross(normal, u.point);
        *direction = scaled(normal, copysign(1, dot(normal, base.point)));
        second = scalar_clamp(
            -dot(base.point, across_u) / scalar_max(dot(v.point, across_u), NO_SQUARE), 0, 1);
        base = moved_along(base, v, second);
    }
    const double first = -dot(base.point, u.point) / scalar_max(squared(u.point), NO_SQUARE);
    return moved_along(base, u, scalar_clamp(first, 0, 1 - second));
}

bool KERNEL(crm_lasting_distance)(const shape_pair *pair, const lasting_simplex *simplex,
                                  convex_distance *gap)
{
    const uint32_t corners_a = corner_count(pair->a), corners_b = corner_count(pair->b);
    bool valid = simplex->count - 1 < 3;
    for (int i = 0; i < 3; i++)
        valid &= (simplex->of_a[i] < corners_a) & (simplex->of_b[i] < corners_b);
    if (!valid) return false;
    const difference d = difference_of(
        &(convex_pair){body_of(pair->a), body_of(pair->b), &pair->b_to_a, pair->error});
    vec3 direction;
    const corner nearest = nearest_in(pair, simplex, d.scale, &direction);
    if (!(squared(direction) > TINY_SCALE)) return false;

    core_distance cores;
    cores.normal = scaled(direction, 1 / norm(direction));
    cores.lower = dot(lowest_corner(&d, direction).point, cores.normal);
    cores.distance = cores.upper = norm(nearest.point);
    cores.on_a = nearest.on_a;
    *gap = distance_of_bodies(&d, &cores);
    return cores.lower > d.touching &&
           squared(along(nearest.point, cores.normal, -cores.lower)) <= d.touching * d.touching;
}
