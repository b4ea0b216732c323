/* The distance algorithm of Gilbert, Johnson and Keerthi (GJK; 1988), with a pair in each lane.
 *
 * The caller supplies the support points, so that it can find them in whatever way suits its
 * bodies. The simplex step has no branch: only the edges and faces at the new corner can hold the
 * nearest point, and signs choose among them. Directions come from cross products, and not from the
 * nearest point, so they stay accurate as the gap closes. A lane that stops making progress is left
 * for crm_gjk_precise(). Lengths are scaled as in difference.h. */
#ifndef CAROM_CONVEX_GJK_H
#define CAROM_CONVEX_GJK_H

#include "math/vector.h"

/* Curved bodies take about 20. */
enum { MAX_GJK_ROUNDS = 64 };

typedef struct gjk_lanes {
    /* The caller sets these, and `live`. */
    dvec3 direction; /* Of unit length; where the next support points are wanted. */
    doubles cutoff, enough, tolerance;

    dvec3 corners[4], on_a[4]; /* The newest is first. The last counts only where `enclosed`. */
    dvec3 nearest;
    doubles weights[2], length; /* Of corners 1 and 2 in `nearest`, and its length. */

    /* As they stood when each lane ended. All but `lower` are kept only on request. */
    dvec3 normal, point_a;
    doubles lower, upper;

    double_mask live;
    double_mask kept[2]; /* Whether corners 1 and 2 count. */
    /* How the lanes ended; in none of these ways if they were stuck. */
    unsigned beyond, converged, near, enclosed;
} gjk_lanes;

LANE_INLINE dvec3 zero_unless(double_mask chosen, dvec3 a)
{
    return choose(chosen, a, dvec3_splat(vec3_splat(0)));
}

LANE_INLINE double_mask is_positive(doubles a)
{
    return lane_less(doubles_splat(0), a);
}

/* Which old corners stay, given the edges to them from the new one. An absent corner's edge is
 * zero, which makes every term that it enters zero too. Returns the lanes that surely hold the
 * origin. */
LANE_INLINE double_mask choose_corners(dvec3 apex, const dvec3 edges[3], double_mask stays[3])
{
    doubles pull[3], square[3], volumes[3], whole = doubles_splat(0);
    for (int i = 0; i < 3; i++) {
        pull[i] = -dot(apex, edges[i]);
        square[i] = squared(edges[i]);
    }
    double_mask first_pulls[3], second_pulls[3], on_face[3]; /* For the face without edge k. */
    for (int k = 0; k < 3; k++) {
        const int i = (k + 1) % 3, j = (k + 2) % 3;
        const doubles lean = dot(edges[i], edges[j]);
        first_pulls[k] = lane_less(pull[j] * lean, pull[i] * square[j]);
        second_pulls[k] = lane_less(pull[i] * lean, pull[j] * square[i]);
        const dvec3 normal = cross(edges[i], edges[j]);
        volumes[k] = -dot(apex, normal);
        if (k == 0) whole = dot(edges[0], normal);
    }
    double_mask behind[3];
    for (int k = 0; k < 3; k++) {
        volumes[k] *= whole;
        behind[k] = is_positive(volumes[k]);
        on_face[k] = doubles_unless(first_pulls[k] & second_pulls[k], behind[k]);
    }
    const double_mask inside = behind[0] & behind[1] & behind[2];
    for (int i = 0; i < 3; i++) {
        const int next = (i + 1) % 3, last = (i + 2) % 3;
        const double_mask on_edge =
            doubles_unless(is_positive(pull[i]), first_pulls[next] | second_pulls[last]);
        stays[i] = inside | on_edge | on_face[next] | on_face[last];
    }
    /* No coordinate is above 2, so each volume is good to a few hundred roundings of 1. */
    const doubles rest = whole * whole - volumes[0] - volumes[1] - volumes[2];
    const doubles least = lane_min(lane_min(volumes[0], volumes[1]), lane_min(volumes[2], rest));
    return lane_less(ROUNDINGS(256) * lane_abs(whole), least);
}

/* Finds the nearest point of the corners that are kept. Returns its direction, of any length. */
LANE_INLINE dvec3 find_nearest(gjk_lanes *g)
{
    const dvec3 apex = g->corners[0];
    const dvec3 u = sub(g->corners[1], apex), v = sub(g->corners[2], apex);
    const double_mask flat = g->kept[1];
    const dvec3 normal = cross(u, choose(flat, v, apex));
    const dvec3 across_u = cross(normal, u);

    /* The weights are clamped, so that `nearest` is in the simplex whatever they are. */
    const doubles zero = doubles_splat(0), one = doubles_splat(1), tiny = doubles_splat(NO_SQUARE);
    const doubles rise = -dot(apex, across_u) / lane_max(dot(v, across_u), tiny);
    const doubles second = lane_select(flat, lane_min(lane_max(rise, zero), one), zero);
    const dvec3 base = along(apex, v, second);
    const doubles run = -dot(base, u) / lane_max(squared(u), tiny);
    const doubles first =
        lane_select(g->kept[0], lane_min(lane_max(run, zero), one - second), zero);
    g->weights[0] = first;
    g->weights[1] = second;
    g->nearest = along(base, u, first);
    const doubles side = lane_select(is_positive(dot(normal, apex)), one, -one);
    return choose(flat, scaled(normal, side), choose(g->kept[0], across_u, apex));
}

LANE_INLINE void shift_in(dvec3 corners[4], dvec3 newest, const double_mask stays[3])
{
    const dvec3 first = choose(stays[0], corners[0], choose(stays[1], corners[1], corners[2]));
    corners[3] = corners[1];
    corners[2] = choose(stays[2], corners[2], corners[1]);
    corners[1] = first;
    corners[0] = newest;
}

/* Takes in a corner. Returns the lanes whose simplex surely holds the origin. */
LANE_INLINE double_mask add_corner(gjk_lanes *g, dvec3 corner, dvec3 on_a, int round,
                                   bool with_points)
{
    const double_mask none = is_positive(doubles_splat(0));
    const dvec3 edges[3] = {sub(g->corners[0], corner),
                            zero_unless(g->kept[0], sub(g->corners[1], corner)),
                            zero_unless(g->kept[1], sub(g->corners[2], corner))};
    double_mask stays[3] = {is_positive(-dot(corner, edges[0])), none, none}, enclosed = none;
    if (round > 1) enclosed = choose_corners(corner, edges, stays);
    shift_in(g->corners, corner, stays);
    if (with_points) shift_in(g->on_a, on_a, stays);
    g->kept[0] = stays[0] | stays[1] | stays[2];
    g->kept[1] = (stays[0] & stays[1]) | ((stays[0] | stays[1]) & stays[2]);
    return enclosed;
}

LANE_INLINE dvec3 gjk_point_a(const gjk_lanes *g)
{
    return along(along(g->on_a[0], sub(g->on_a[1], g->on_a[0]), g->weights[0]),
                 sub(g->on_a[2], g->on_a[0]), g->weights[1]);
}

/* Ends the lanes whose support plane is beyond the cutoff. */
LANE_INLINE void take_plane(gjk_lanes *g, doubles height, bool with_points)
{
    const double_mask beyond = g->live & lane_less(g->cutoff, height);
    g->lower = lane_select(g->live, with_points ? height : lane_max(height, g->lower), g->lower);
    if (with_points) g->normal = choose(g->live, g->direction, g->normal);
    g->beyond |= doubles_bits(beyond);
    g->live = doubles_unless(g->live, beyond);
}

/* Ends the lanes that are near enough or stuck, and aims the others. */
LANE_INLINE void take_nearest(gjk_lanes *g, dvec3 direction, double_mask enclosed)
{
    const doubles length = norm(g->nearest), size = squared(direction);
    const double_mask near = enclosed | (g->live & lane_at_most(length, g->enough));
    const double_mask advancing =
        lane_less(length, g->length) & lane_less(doubles_splat(TINY_SQUARE), size);
    g->enclosed |= doubles_bits(enclosed);
    g->near |= doubles_bits(near);
    g->live = doubles_unless(g->live & advancing, near);
    g->length = length;
    g->direction = scaled(direction, 1.0 / lane_sqrt(size + NO_SQUARE));
}

/* Round 0, given the corner that is least far along each live lane's direction. */
LANE_INLINE void gjk_begin(gjk_lanes *g, dvec3 corner, dvec3 on_a, bool with_points)
{
    const double_mask none = is_positive(doubles_splat(0));
    g->beyond = g->converged = g->near = g->enclosed = 0;
    g->upper = g->length = doubles_splat(INFINITY);
    g->lower = -g->upper;
    g->weights[0] = g->weights[1] = doubles_splat(0);
    g->kept[0] = g->kept[1] = none;
    g->nearest = corner;
    for (int i = 0; i < 4; i++) g->corners[i] = corner;
    if (with_points) {
        for (int i = 0; i < 4; i++) g->on_a[i] = on_a;
        g->normal = g->direction;
        g->point_a = on_a;
    }
    take_plane(g, dot(corner, g->direction), with_points);
    take_nearest(g, corner, none);
}

/* A later round. The simplex of a lane that ends `near` lasts until the next. */
LANE_INLINE void gjk_advance(gjk_lanes *g, dvec3 corner, dvec3 on_a, int round, bool with_points)
{
    const doubles height = dot(corner, g->direction);
    take_plane(g, height, with_points);
    if (with_points) {
        g->upper = lane_select(g->live, g->length, g->upper);
        g->point_a = choose(g->live, gjk_point_a(g), g->point_a);
    }
    /* The bounds have met once the nearest point is the foot of a support plane that faces the
     * origin. A direction that the caller chose may find the same foot from behind. */
    const doubles miss = squared(along(g->nearest, g->direction, -height));
    const double_mask converged = g->live & lane_at_most(miss, g->tolerance * g->tolerance) &
                                  lane_at_most(-g->tolerance, height);
    g->converged |= doubles_bits(converged);
    g->live = doubles_unless(g->live, converged);
    if (doubles_bits(g->live) == 0) return;

    const double_mask enclosed = g->live & add_corner(g, corner, on_a, round, with_points);
    take_nearest(g, find_nearest(g), enclosed);
}

/* The corner of a box about the origin that is farthest along a direction. */
LANE_INLINE dvec3 box_support(dvec3 half, dvec3 direction)
{
    return (dvec3){lane_select(is_positive(direction.x), half.x, -half.x),
                   lane_select(is_positive(direction.y), half.y, -half.y),
                   lane_select(is_positive(direction.z), half.z, -half.z)};
}

/* A unit vector along `a`, or along z if it is too short to have a direction. */
LANE_INLINE dvec3 unit_or_up(dvec3 a)
{
    const doubles size = squared(a);
    return choose(lane_less(doubles_splat(NO_SQUARE), size), scaled(a, 1.0 / lane_sqrt(size)),
                  dvec3_splat(vec3_of(0, 0, 1)));
}

#endif
