/* Tests of two triangles in floats, a pair in each lane. What they leave open goes on to doubles.
 */
#ifndef CAROM_QUERY_MIDPHASE_TRIANGLE_FILTERS_H
#define CAROM_QUERY_MIDPHASE_TRIANGLE_FILTERS_H

#include "math/vector.h"

/* A part of the span of two triangles: 16 roundings of a float. */
static const float SPAN_ERROR = 0x1p-20F;

typedef struct interval {
    floats low, high;
} interval;

LANE_INLINE interval shadow(const fvec3 corners[3], fvec3 direction)
{
    const floats a = dot(corners[0], direction), b = dot(corners[1], direction);
    const floats c = dot(corners[2], direction);
    return (interval){lane_min(lane_min(a, b), c), lane_max(lane_max(a, b), c)};
}

LANE_INLINE floats gap_between(interval a, interval b)
{
    return lane_max(b.low - a.high, a.low - b.high);
}

LANE_INLINE float_mask near_across_centres(const fvec3 a[3], const fvec3 b[3], floats reach)
{
    const fvec3 towards = direction_of(add(add(sub(b[0], a[0]), sub(b[1], a[1])), sub(b[2], a[2])));
    return lane_at_most(shadow(b, towards).low - shadow(a, towards).high, reach);
}

/* Whether two unit normals are within `spread` of each other, in either sense. */
LANE_INLINE float_mask may_face(fvec3 a, fvec3 b, floats spread)
{
    return lane_at_most(2.0F - 2.0F * lane_abs(dot(a, b)), spread * spread + SPAN_ERROR);
}

/* The space above and below a triangle that it, and not a neighbour, is nearest to. It has a wall
 * on each edge, which leans outwards. */
typedef struct triangle_region {
    fvec3 outwards[3];
    floats levels[3], slopes[3];
} triangle_region;

/* `heights` are those of the corners, above or below the region's triangle. */
LANE_INLINE float_mask may_enter(const triangle_region *region, const fvec3 corners[3],
                                 const floats heights[3])
{
    floats worst = floats_splat(-1);
    for (int wall = 0; wall < 3; wall++) {
        floats beyond[3];
        for (int i = 0; i < 3; i++)
            beyond[i] = lane_mul_add(-region->slopes[wall], heights[i],
                                     dot(corners[i], region->outwards[wall]));
        worst = lane_max(worst, lane_min(lane_min(beyond[0], beyond[1]), beyond[2]) -
                                    region->levels[wall]);
    }
    return lane_at_most(worst, floats_splat(0));
}

/* Triangles that cut each other's planes meet only if they overlap along the planes' common line.
 * If they do not, the cross product of some edge of each separates them. */
LANE_INLINE float_mask near_across_edges(const fvec3 a[3], const fvec3 b[3], floats reach)
{
    floats worst = floats_splat(-1);
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            const fvec3 axis = cross(sub(a[(i + 1) % 3], a[i]), sub(b[(j + 1) % 3], b[j]));
            const floats gap = gap_between(shadow(a, axis), shadow(b, axis));
            worst = lane_max(worst, gap * lane_abs(gap) - reach * reach * squared(axis));
        }
    }
    return lane_at_most(worst, floats_splat(TINY_FLOAT_SQUARE));
}

/* The edges on which a triangle goes down through the plane of another, and comes back up. */
typedef struct plane_cut {
    fvec3 down[2], up[2];
    unsigned sure; /* The lanes that do pass through, with no corner's side in doubt. */
} plane_cut;

LANE_INLINE plane_cut cut_by_plane(const fvec3 corners[3], const fvec3 plane[3], floats doubt)
{
    const fvec3 normal = cross(sub(plane[1], plane[0]), sub(plane[2], plane[0]));
    floats h[3];
    for (int i = 0; i < 3; i++) h[i] = dot(sub(corners[i], plane[0]), normal);
    const floats zero = floats_splat(0);
    const floats nearest = lane_min(lane_min(lane_abs(h[0]), lane_abs(h[1])), lane_abs(h[2]));
    const floats lesser_side =
        lane_min(lane_max(lane_max(h[0], h[1]), h[2]), -lane_min(lane_min(h[0], h[1]), h[2]));
    const float_mask falls[2] = {lane_less(zero, lane_min(h[0], -h[1])),
                                 lane_less(zero, lane_min(h[1], -h[2]))};
    const float_mask rises[2] = {lane_less(lane_max(h[0], -h[1]), zero),
                                 lane_less(lane_max(h[1], -h[2]), zero)};
    plane_cut cut;
    for (int end = 0; end < 2; end++) {
        const fvec3 first = corners[end], second = corners[end + 1], third = corners[(end + 2) % 3];
        cut.down[end] = choose(falls[0], first, choose(falls[1], second, third));
        cut.up[end] = choose(rises[0], first, choose(rises[1], second, third));
    }
    cut.sure = floats_bits(lane_less(doubt, lane_min(nearest, lesser_side)));
    return cut;
}

LANE_INLINE floats twist_of(const fvec3 a[2], const fvec3 b[2])
{
    return dot(cross(sub(a[1], a[0]), sub(b[0], a[0])), sub(b[1], b[0]));
}

typedef struct crossing_verdict {
    unsigned crossing, apart;
} crossing_verdict;

/* Decides the lanes in which triangles cross cleanly or clearly miss, by the two orientations of
 * Guigue and Devillers (2003). A verdict holds however the difference of any two corners is moved
 * by up to `blur`. The lengths bound each triangle's edges, and include the blur. */
LANE_INLINE crossing_verdict judge_crossing(const fvec3 a[3], floats length_a, const fvec3 b[3],
                                            floats length_b, floats blur)
{
    /* Each determinant has two edges and one difference between the triangles. */
    const fvec3 between = magnitudes(sub(b[0], a[0]));
    const floats span = between.x + between.y + between.z + length_a + length_b;
    const floats error = blur + SPAN_ERROR * span;
    const plane_cut cut_a = cut_by_plane(a, b, error * length_b * (length_b + 2.0F * span));
    const plane_cut cut_b = cut_by_plane(b, a, error * length_a * (length_a + 2.0F * span));
    const floats doubt = error * (length_a * length_b + (length_a + length_b) * span);
    const floats miss = lane_max(twist_of(cut_a.down, cut_b.down), -twist_of(cut_a.up, cut_b.up));
    const unsigned sure = cut_a.sure & cut_b.sure;
    return (crossing_verdict){sure & floats_bits(lane_less(miss, -doubt)),
                              sure & floats_bits(lane_less(doubt, miss))};
}

#endif
