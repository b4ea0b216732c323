/* Two quick proofs that a moving pair stays apart, a pair in each lane. Between them they clear
 * nearly all the pairs that boxes let through.
 *
 * Each leaves a margin of 2^-38 of the extent. That is over a hundred times its rounding, and more
 * than the gap at which an impact is reported, so no such impact is ever filtered out. */
#ifndef CAROM_PRIMITIVE_IMPACT_FILTER_H
#define CAROM_PRIMITIVE_IMPACT_FILTER_H

#include "primitive/feature_pair.h"

/* What these filters may round: parts of the cube of the extent, and of the extent. */
static const double CUBIC_ERROR = 0x1p-34, LINEAR_ERROR = 0x1p-38;

/* The constants allow for squares and products that underflow. */
LANE_INLINE doubles length_above(doubles square)
{
    return lane_sqrt(square + TINY_DIVISOR);
}

/* Any direction will do. Heights along it are linear in time, so the two ends decide. */
LANE_INLINE double_mask apart_along_one_direction(pair_form form, const dvec3 start[4],
                                                  const dvec3 end[4], doubles reach)
{
    dvec3 middle[4];
    for (int k = 0; k < 4; k++) middle[k] = add(start[k], end[k]);
    const nearest_offset nearest = nearest_in_difference(form, middle);
    doubles least = doubles_splat(INFINITY);
    for (int k = 0; k < corner_count(form); k++)
        least =
            lane_min(least, lane_min(dot(nearest.offset, start[k]), dot(nearest.offset, end[k])));
    return lane_less(reach * length_above(nearest.distance_squared) + TINY_DIVISOR, least);
}

/* The volume between zero and the difference is a cubic in time, and its area vector a quadratic.
 * Each lies in the hull of its Bernstein coefficients, and their ratio is the height of the plane.
 */
LANE_INLINE double_mask never_coplanar(const dvec3 start[4], const dvec3 end[4], doubles thickness,
                                       doubles extent)
{
    const dvec3 u0 = sub(start[1], start[0]), v0 = sub(start[2], start[0]);
    const dvec3 u1 = sub(end[1], end[0]), v1 = sub(end[2], end[0]);
    const dvec3 first = cross(u0, v0), last = cross(u1, v1);
    const dvec3 twice_middle = add(cross(u0, v1), cross(u1, v0));
    const doubles c0 = dot(first, start[0]), c3 = dot(last, end[0]);
    const doubles c1 = (dot(first, end[0]) + dot(twice_middle, start[0])) * (1.0 / 3);
    const doubles c2 = (dot(twice_middle, end[0]) + dot(last, start[0])) * (1.0 / 3);
    const doubles least = lane_min(lane_min(c0, c1), lane_min(c2, c3));
    const doubles most = lane_max(lane_max(c0, c1), lane_max(c2, c3));
    const doubles area = length_above(
        lane_max(lane_max(squared(first), squared(last)), 0.25 * squared(twice_middle)));
    const doubles margin = CUBIC_ERROR * extent * extent * (extent + thickness) + TINY_DIVISOR;
    return lane_less(thickness * area + margin, lane_max(least, -most));
}

/* The lanes that stay more than `thickness` apart from time 0 to `horizon`, among those of
 * `wanted`. `before` and `after` are the four vertices at times 0 and 1. */
LANE_INLINE unsigned lanes_proved_apart(pair_form form, const dvec3 before[4], const dvec3 after[4],
                                        double thickness, double horizon, unsigned wanted)
{
    dvec3 start[4], end[4];
    difference_corners(form, before, start);
    difference_corners(form, after, end);
    const doubles extent =
        lane_max(extent_of_difference(form, start), extent_of_difference(form, end));
    for (int k = 0; k < 4 && horizon < 1; k++)
        end[k] = along(start[k], sub(end[k], start[k]), doubles_splat(horizon));
    const doubles reach = thickness + LINEAR_ERROR * (extent + thickness);
    const unsigned apart = doubles_bits(apart_along_one_direction(form, start, end, reach));
    if ((wanted & ~apart) == 0) return wanted;
    return wanted &
           (apart | doubles_bits(never_coplanar(start, end, doubles_splat(thickness), extent)));
}

#endif
