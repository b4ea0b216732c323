/* The separating axis test (SAT) of two boxes, with one of their fifteen axes in each lane. */
#ifndef CAROM_CONVEX_SAT_H
#define CAROM_CONVEX_SAT_H

#include "convex/distance.h"

/* Edges within this many radians of parallel give no axis. The faces are then as good, to within
 * that part of the radii. */
#define PARALLEL_EDGES 0x1p-40

/* The faces of a and b take turns in the first places, and the rest cross an edge of each. */
enum { FACE_AXES = 6 };

typedef struct box_axis {
    double gap;  /* Along the normal. It is within the pair's error of the widest. */
    vec3 normal; /* From a towards b. */
    unsigned place;
} box_axis;

LANE_INLINE void list_axes(const vec3 of_b[3], double_block *axes)
{
    const transform own = transform_identity();
#pragma GCC unroll 3
    for (unsigned k = 0; k < 3; k++) {
        const vec3 b = of_b[k];
        double_block_set(axes, 2 * k, own.axes[k]);
        double_block_set(axes, 2 * k + 1, b);
        double_block_set(axes, FACE_AXES + k, vec3_of(0, -b.z, b.y));
        double_block_set(axes, FACE_AXES + 3 + k, vec3_of(b.z, 0, -b.x));
        double_block_set(axes, FACE_AXES + 6 + k, vec3_of(-b.y, b.x, 0));
    }
    double_block_set(axes, BLOCK - 1, own.axes[0]);
}

/* Returns false if some gap is above `cutoff`, which is at least 0.
 *
 * A cross product with an axis of a is exact, so its gap is as good as a face's however short it
 * is. The earliest place wins a tie, since a face's points are the easier to find. */
LANE_INLINE bool widest_axis(const convex_pair *pair, double cutoff, box_axis *widest)
{
    enum { VECTORS = BLOCK / DOUBLE_LANES };
    const transform *frame = pair->b_to_a;
    double_block axes;
    list_axes(frame->axes, &axes);
    const dvec3 of_b[3] = {dvec3_splat(frame->axes[0]), dvec3_splat(frame->axes[1]),
                           dvec3_splat(frame->axes[2])};
    doubles gaps[VECTORS], most = doubles_splat(-INFINITY);
    for (unsigned i = 0; i < VECTORS; i++) {
        const dvec3 axis = dvec3_load(&axes, i * DOUBLE_LANES);
        gaps[i] = lane_abs(dot(dvec3_splat(frame->origin), axis)) -
                  dot(dvec3_splat(pair->a->half), magnitudes(axis)) -
                  dot(dvec3_splat(pair->b->half), magnitudes(projected(axis, of_b)));
        most = lane_max(most, gaps[i]);
    }
    if (doubles_bits(lane_less(doubles_splat(cutoff), most))) return false;

    double inverses[BLOCK];
    most = doubles_splat(-INFINITY);
    for (unsigned i = 0; i < VECTORS; i++) {
        const doubles square = squared(dvec3_load(&axes, i * DOUBLE_LANES));
        const doubles inverse = 1.0 / lane_sqrt(square + TINY_SQUARE);
        doubles_store(inverses + i * DOUBLE_LANES, inverse);
        gaps[i] = lane_select(lane_less(doubles_splat(PARALLEL_EDGES * PARALLEL_EDGES), square),
                              gaps[i] * inverse, doubles_splat(-INFINITY));
        most = lane_max(most, gaps[i]);
    }
    const doubles tied = doubles_all_greatest(most) - pair->error;
    double widths[BLOCK];
    unsigned places = 0;
    for (unsigned i = 0; i < VECTORS; i++) {
        doubles_store(widths + i * DOUBLE_LANES, gaps[i]);
        places |= doubles_bits(lane_at_most(tied, gaps[i])) << i * DOUBLE_LANES;
    }
    const unsigned place = (unsigned)__builtin_ctz(places);
    const vec3 axis = double_block_get(&axes, place);
    *widest = (box_axis){widths[place],
                         scaled(axis, copysign(inverses[place], dot(frame->origin, axis))), place};
    return widest->gap <= cutoff;
}

#endif
