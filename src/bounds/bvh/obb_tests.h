/* Tests of oriented boxes in lanes, in floats. The caller allows for FLOAT_SLACK. */
#ifndef CAROM_BOUNDS_BVH_OBB_TESTS_H
#define CAROM_BOUNDS_BVH_OBB_TESTS_H

#include "bounds/bvh/obb_tree.h"

/* A ray along a face is tilted by this, far less than the slack, to keep the inverse finite. */
static const float LEAST_SLOPE = 1e-12F;

typedef struct obb_lanes {
    fvec3 centre, half;
    fvec3 axes[3];
} obb_lanes;

/* A branch's boxes from lane `at` on, with lengths multiplied by `scale`. */
LANE_INLINE obb_lanes obb_load(const obb_branch *branch, unsigned at, floats scale)
{
    return (obb_lanes){scaled(fvec3_load(&branch->centre, at), scale),
                       scaled(fvec3_load(&branch->half, at), scale),
                       {fvec3_load(&branch->axes[0], at), fvec3_load(&branch->axes[1], at),
                        fvec3_load(&branch->axes[2], at)}};
}

/* One box of a tree, in every lane. */
LANE_INLINE obb_lanes obb_repeat(const obb_tree *tree, obb_slot slot, floats scale)
{
    const obb_branch *branch = &tree->branches[slot / BLOCK];
    const unsigned lane = slot % BLOCK;
    return (obb_lanes){scaled(fvec3_repeat(&branch->centre, lane), scale),
                       scaled(fvec3_repeat(&branch->half, lane), scale),
                       {fvec3_repeat(&branch->axes[0], lane), fvec3_repeat(&branch->axes[1], lane),
                        fvec3_repeat(&branch->axes[2], lane)}};
}

LANE_INLINE floats positive_square(fvec3 gaps)
{
    return squared(highest(gaps, fvec3_splat(vec3_splat(0))));
}

/* A lower bound on the distance between boxes. Where it finds no gap it is negative, the more so
 * the deeper they seem to overlap.
 *
 * The gaps along one box's three axes are perpendicular, so they add as a vector. The line between
 * the centres is a seventh direction, and the best one for small boxes that are far apart. The nine
 * edge directions of the full separating-axis test would cost more than they cull. */
LANE_INLINE floats obb_gap(const obb_lanes *a, const obb_lanes *b)
{
    const fvec3 between = sub(b->centre, a->centre);
    const fvec3 seen_by_a = magnitudes(projected(between, a->axes));
    const fvec3 seen_by_b = magnitudes(projected(between, b->axes));
    const fvec3 turn[3] = {magnitudes(projected(b->axes[0], a->axes)),
                           magnitudes(projected(b->axes[1], a->axes)),
                           magnitudes(projected(b->axes[2], a->axes))};
    const fvec3 gaps_a = sub(sub(seen_by_a, a->half), combined(b->half, turn));
    const fvec3 gaps_b = sub(sub(seen_by_b, b->half), projected(a->half, turn));
    const floats by_axes = lane_sqrt(lane_max(positive_square(gaps_a), positive_square(gaps_b)));

    const floats apart = squared(between);
    const floats by_centres = (apart - dot(seen_by_a, a->half) - dot(seen_by_b, b->half)) /
                              lane_sqrt(apart + TINY_FLOAT_SQUARE);
    return lane_select(lane_less(floats_splat(0), by_axes), lane_max(by_axes, by_centres),
                       by_centres);
}

/* The children of a branch, scaled by `scale`, that may be within `reach` of a box. */
LANE_INLINE unsigned children_near_obb(const obb_branch *branch, floats scale, const obb_lanes *box,
                                       floats reach, float gaps[BLOCK])
{
    unsigned bits = 0;
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
        const obb_lanes children = obb_load(branch, at, scale);
        const floats gap = obb_gap(box, &children);
        floats_store(gaps + at, gap);
        bits |= floats_bits(lane_at_most(gap, reach)) << at;
    }
    return bits;
}

/* The triangles of a block that may be within `reach` of a box. */
LANE_INLINE unsigned triangles_near_obb(const float_block corners[3], const obb_lanes *box,
                                        floats reach)
{
    const fvec3 centre = projected(box->centre, box->axes);
    unsigned bits = 0;
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
        const fvec3 a = projected(fvec3_load(&corners[0], at), box->axes);
        const fvec3 b = projected(fvec3_load(&corners[1], at), box->axes);
        const fvec3 c = projected(fvec3_load(&corners[2], at), box->axes);
        const fvec3 above = sub(lowest(lowest(a, b), c), centre);
        const fvec3 below = sub(centre, highest(highest(a, b), c));
        const floats gap_squared = positive_square(sub(highest(above, below), box->half));
        bits |= floats_bits(lane_at_most(gap_squared, reach * reach)) << at;
    }
    return bits;
}

/* Where a ray enters boxes grown by `thickness`; `*meets` says which it enters before `length`. */
LANE_INLINE floats obb_ray_entry(const obb_lanes *box, fvec3 start, fvec3 direction,
                                 floats thickness, floats length, float_mask *meets)
{
    floats enters = floats_splat(0), leaves = length;
    const fvec3 offset = sub(box->centre, start);
    const floats half[3] = {box->half.x, box->half.y, box->half.z};
    for (int i = 0; i < 3; i++) {
        const floats slope = dot(direction, box->axes[i]), least = floats_splat(LEAST_SLOPE);
        const floats inverse = 1.0F / lane_select(lane_less(lane_abs(slope), least), least, slope);
        const floats middle = dot(offset, box->axes[i]) * inverse;
        const floats grown = half[i] + thickness;
        enters = lane_max(enters, lane_mul_add(-grown, lane_abs(inverse), middle));
        leaves = lane_min(leaves, lane_mul_add(grown, lane_abs(inverse), middle));
    }
    *meets = lane_at_most(enters, leaves);
    return enters;
}

#endif
