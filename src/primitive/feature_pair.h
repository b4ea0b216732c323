/* A vertex with a triangle, or an edge with an edge, a pair in each lane. A repeated vertex makes
 * any simpler pair out of these two.
 *
 * All that matters of a pair is its *difference*, the vectors from a point of the first feature to
 * a point of the second. That is a triangle or a parallelogram, whose corners each take one
 * subtraction. So errors follow the pair's own extent, and not its distance from the origin. */
#ifndef CAROM_PRIMITIVE_FEATURE_PAIR_H
#define CAROM_PRIMITIVE_FEATURE_PAIR_H

#include "primitive/closest.h"

/* How many of a pair's four vertices belong to its first feature. */
typedef enum pair_form { VERTEX_FACE = 1, EDGE_EDGE = 2 } pair_form;

LANE_INLINE int corner_count(pair_form form)
{
    return form == VERTEX_FACE ? 3 : 4;
}

/* Corners 1 and 2 are the neighbours of corner 0. */
LANE_INLINE void difference_corners(pair_form form, const dvec3 p[4], dvec3 corners[4])
{
    corners[0] = sub(p[form], p[0]);
    corners[1] = form == VERTEX_FACE ? sub(p[2], p[0]) : sub(p[2], p[1]);
    corners[2] = sub(p[3], p[0]);
    corners[3] = form == VERTEX_FACE ? corners[2] : sub(p[3], p[1]);
}

/* The point of a difference that is nearest to zero, which lies `s` of the way from corner 0 to
 * corner 1, and `t` of the way to corner 2. On the boundary, 0, 1 and s + t = 1 hold exactly. */
typedef struct nearest_offset {
    dvec3 offset;
    doubles distance_squared, s, t;
} nearest_offset;

LANE_INLINE doubles share_nearest_to_zero(const segment *line, dvec3 start)
{
    return clamp_unit(-dot(start, line->span) * line->inverse);
}

LANE_INLINE void keep_nearer_offset(nearest_offset *best, dvec3 offset, doubles s, doubles t)
{
    const doubles distance_squared = squared(offset);
    const double_mask nearer = lane_less(distance_squared, best->distance_squared);
    best->offset = choose(nearer, offset, best->offset);
    best->distance_squared = lane_select(nearer, distance_squared, best->distance_squared);
    best->s = lane_select(nearer, s, best->s);
    best->t = lane_select(nearer, t, best->t);
}

LANE_INLINE nearest_offset nearest_in_parallelogram(const dvec3 c[4])
{
    const segment first = segment_between(c[0], c[1]), second = segment_between(c[0], c[2]);
    const dvec3 span = across(&first, second.span);
    const doubles guess = clamp_unit(-dot(across(&first, c[0]), span) * inverse_square(span));
    const doubles s = share_nearest_to_zero(&first, along(c[0], second.span, guess));
    const dvec3 start = along(c[0], first.span, s);
    const doubles t = share_nearest_to_zero(&second, start);
    const dvec3 offset = along(start, second.span, t);
    const nearest_offset found = {offset, squared(offset), s, t};
    return found;
}

LANE_INLINE nearest_offset nearest_in_triangle(const dvec3 c[3])
{
    const doubles zero = doubles_splat(0);
    const face plane = face_of(c);
    const doubles forward = share_nearest_to_zero(&plane.base, c[0]);
    const dvec3 on_base = along(c[0], plane.base.span, forward);
    nearest_offset best = {on_base, squared(on_base), forward, zero};

    const segment side = segment_between(c[0], c[2]), far = segment_between(c[1], c[2]);
    const doubles up = share_nearest_to_zero(&side, c[0]), over = share_nearest_to_zero(&far, c[1]);
    keep_nearer_offset(&best, along(c[0], side.span, up), zero, up);
    keep_nearer_offset(&best, along(c[1], far.span, over), 1.0 - over, over);

    const doubles t = clamp_unit(-dot(across(&plane.base, c[0]), plane.rise) * plane.inverse_rise);
    const dvec3 start = along(c[0], plane.side, t);
    const doubles s = lane_min(share_nearest_to_zero(&plane.base, start), 1.0 - t);
    keep_nearer_offset(&best, along(start, plane.base.span, s), s, t);
    return best;
}

LANE_INLINE nearest_offset nearest_in_difference(pair_form form, const dvec3 corners[4])
{
    return form == VERTEX_FACE ? nearest_in_triangle(corners) : nearest_in_parallelogram(corners);
}

/* The largest coordinate of any corner. */
LANE_INLINE doubles extent_of_difference(pair_form form, const dvec3 c[4])
{
    dvec3 most = magnitudes(c[0]);
    for (int k = 1; k < corner_count(form); k++) most = highest(most, magnitudes(c[k]));
    return largest(most);
}

#endif
