/* Closest points of segments and triangles, a pair in each lane and with no branch.
 *
 * Every candidate is a real point on each primitive, so a distance is never too small by more than
 * the rounding of those points. Nor is it too large by more than a few roundings of the
 * coordinates: each least-squares problem is solved by modified Gram-Schmidt, which is backward
 * stable (Björck, 1967). Slivers and parallel edges can therefore move the points, but only along
 * directions in which the distance hardly changes, and no case needs a threshold. */
#ifndef CAROM_PRIMITIVE_CLOSEST_H
#define CAROM_PRIMITIVE_CLOSEST_H

#include "math/vector.h"

/* The least squared length that is divided by. */
static const double LEAST_SQUARE = 1e-180;

typedef struct closest_points {
    dvec3 a, b;
    doubles distance_squared;
} closest_points;

LANE_INLINE closest_points closest_none(void)
{
    const dvec3 zero = dvec3_splat(vec3_splat(0));
    const closest_points none = {zero, zero, doubles_splat(INFINITY)};
    return none;
}

LANE_INLINE void keep_closer(closest_points *best, dvec3 a, dvec3 b)
{
    const doubles distance_squared = squared(sub(b, a));
    const double_mask closer = lane_less(distance_squared, best->distance_squared);
    best->a = choose(closer, a, best->a);
    best->b = choose(closer, b, best->b);
    best->distance_squared = lane_select(closer, distance_squared, best->distance_squared);
}

/* Divides by a square. One that has underflowed gives a finite result, which any caller clamps. */
LANE_INLINE doubles inverse_square(dvec3 a)
{
    return 1.0 / lane_max(squared(a), doubles_splat(LEAST_SQUARE));
}

LANE_INLINE doubles clamp_between(doubles a, doubles low, doubles high)
{
    return lane_min(lane_max(a, low), high);
}

LANE_INLINE doubles clamp_unit(doubles a)
{
    return clamp_between(a, doubles_splat(0), doubles_splat(1));
}

typedef struct segment {
    dvec3 start, span;
    doubles inverse; /* Of the span's square. */
} segment;

LANE_INLINE segment segment_between(dvec3 start, dvec3 end)
{
    const dvec3 span = sub(end, start);
    const segment made = {start, span, inverse_square(span)};
    return made;
}

/* What is left of `a` without its part along the segment. */
LANE_INLINE dvec3 across(const segment *line, dvec3 a)
{
    return along(a, line->span, -(dot(a, line->span) * line->inverse));
}

LANE_INLINE dvec3 segment_nearest(const segment *line, dvec3 point)
{
    const doubles t = dot(sub(point, line->start), line->span) * line->inverse;
    return along(line->start, line->span, clamp_unit(t));
}

LANE_INLINE void keep_closer_on_segments(closest_points *best, const segment *a, const segment *b)
{
    /* Looking along a, it is a point and b is still a segment. */
    const dvec3 span = across(a, b->span), offset = across(a, sub(a->start, b->start));
    const doubles t = clamp_unit(dot(offset, span) * inverse_square(span));
    const dvec3 on_a = segment_nearest(a, along(b->start, b->span, t));
    keep_closer(best, on_a, segment_nearest(b, on_a));
}

/* A triangle with two perpendicular directions in its plane: the first edge, and the rise from that
 * edge to the third corner. */
typedef struct face {
    segment base;
    dvec3 side, rise;
    doubles lean; /* side = rise + lean * base.span */
    doubles inverse_rise;
} face;

LANE_INLINE face face_of(const dvec3 corners[3])
{
    face made;
    made.base = segment_between(corners[0], corners[1]);
    made.side = sub(corners[2], corners[0]);
    made.lean = dot(made.side, made.base.span) * made.base.inverse;
    made.rise = along(made.side, made.base.span, -made.lean);
    made.inverse_rise = inverse_square(made.rise);
    return made;
}

/* The foot of `point`, if that is in the triangle; otherwise some point of its boundary. */
LANE_INLINE dvec3 face_foot(const face *plane, dvec3 point)
{
    const dvec3 offset = sub(point, plane->base.start);
    const doubles forward = dot(offset, plane->base.span) * plane->base.inverse;
    const dvec3 rest = along(offset, plane->base.span, -forward);
    const doubles t = clamp_unit(dot(rest, plane->rise) * plane->inverse_rise);
    const doubles s = clamp_between(forward - t * plane->lean, doubles_splat(0), 1.0 - t);
    return along(along(plane->base.start, plane->base.span, s), plane->side, t);
}

/* For each edge of a triangle, its point in the plane of a face, if it has one. */
LANE_INLINE void plane_crossings(const face *plane, const dvec3 corners[3], dvec3 crossings[3])
{
    const dvec3 normal = cross(plane->base.span, plane->rise);
    doubles heights[3];
    for (int i = 0; i < 3; i++) heights[i] = dot(sub(corners[i], plane->base.start), normal);
    for (int i = 0; i < 3; i++) {
        const int next = (i + 1) % 3;
        const doubles here = lane_abs(heights[i]);
        const doubles both = lane_max(here + lane_abs(heights[next]), doubles_splat(TINY_DIVISOR));
        crossings[i] = along(corners[i], sub(corners[next], corners[i]), here / both);
    }
}

/* The first half of the distance between two triangles: it finds the places where an edge of one
 * passes cleanly through the other. If an edge lies so nearly in the plane that its crossing is
 * misplaced, then it passes as near to an edge or ends as near to the face, and the second half
 * finds that. */
LANE_INLINE closest_points triangles_piercing(const dvec3 a[3], const dvec3 b[3])
{
    const face face_a = face_of(a), face_b = face_of(b);
    dvec3 on_a[3], on_b[3];
    plane_crossings(&face_b, a, on_a);
    plane_crossings(&face_a, b, on_b);
    closest_points best = closest_none();
    for (int i = 0; i < 3; i++) {
        keep_closer(&best, on_a[i], face_foot(&face_b, on_a[i]));
        keep_closer(&best, face_foot(&face_a, on_b[i]), on_b[i]);
    }
    return best;
}

/* The second half: corners against faces, and edges against edges. */
LANE_INLINE void keep_closer_on_features(closest_points *best, const dvec3 a[3], const dvec3 b[3])
{
    const face face_a = face_of(a), face_b = face_of(b);
    segment edges_a[3], edges_b[3];
    for (int i = 0; i < 3; i++) {
        keep_closer(best, a[i], face_foot(&face_b, a[i]));
        keep_closer(best, face_foot(&face_a, b[i]), b[i]);
        edges_a[i] = segment_between(a[i], a[(i + 1) % 3]);
        edges_b[i] = segment_between(b[i], b[(i + 1) % 3]);
    }
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) keep_closer_on_segments(best, &edges_a[i], &edges_b[j]);
}

#endif
