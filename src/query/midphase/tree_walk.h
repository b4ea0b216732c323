/* Two trees of oriented boxes in one float frame, and a walk over their leaves that come close. */
#ifndef CAROM_QUERY_MIDPHASE_TREE_WALK_H
#define CAROM_QUERY_MIDPHASE_TREE_WALK_H

#include "bounds/bvh/obb_tests.h"
#include "bounds/bvh/walk.h"
#include "query/pair.h"

typedef struct float_transform {
    fvec3 axes[3], origin;
} float_transform;

LANE_INLINE float_transform float_transform_of(const transform *frame, double scale)
{
    return (float_transform){
        {fvec3_splat(frame->axes[0]), fvec3_splat(frame->axes[1]), fvec3_splat(frame->axes[2])},
        fvec3_splat(scaled(frame->origin, scale))};
}

LANE_INLINE fvec3 moved_point(const float_transform *frame, fvec3 point)
{
    return add(combined(point, frame->axes), frame->origin);
}

LANE_INLINE obb_lanes moved_box(const float_transform *frame, obb_lanes box)
{
    return (obb_lanes){moved_point(frame, box.centre),
                       box.half,
                       {combined(box.axes[0], frame->axes), combined(box.axes[1], frame->axes),
                        combined(box.axes[2], frame->axes)}};
}

typedef struct slot_pair {
    obb_slot slots[2];
    float bound;
} slot_pair;

/* Index 0 is for a and 1 for b. Lengths are in the larger of the two trees' units. */
typedef struct tree_walk {
    float_transform to_other[2];
    const obb_tree *trees[2];
    float scales[2];
    double inverse_unit;
    double reach_offset; /* Added to a true reach: the slack, less how far b was drawn in. */
    float reach;

    TREES_WALK(slot_pair, 2) pairs;
} tree_walk;

/* From farther than this many times their radii, floats could no longer tell the shapes' near sides
 * from their far sides, so b is drawn in along the line between the centres. That shortens every
 * distance by the same length, but for radii / (2 (FAR_APART - 1)) at most. */
enum { FAR_APART = 256 };

LANE_INLINE void walk_set_reach(tree_walk *walk, double reach)
{
    const double seen = (reach + walk->reach_offset) * walk->inverse_unit;
    walk->reach = (float)scalar_clamp(seen, 0, 8 * FAR_APART);
}

LANE_INLINE void walk_start(tree_walk *walk, const shape_pair *pair, const obb_tree *a,
                            const obb_tree *b, double reach)
{
    const double radii = pair->a->radius + pair->b->radius, apart = norm(pair->b_to_a.origin);
    transform b_to_a = pair->b_to_a;
    walk->reach_offset = FLOAT_SLACK * (radii + scalar_min(apart, FAR_APART * radii)) + pair->error;
    if (apart > FAR_APART * radii) {
        b_to_a.origin = scaled(b_to_a.origin, FAR_APART * radii / apart);
        walk->reach_offset += radii / FAR_APART - (apart - FAR_APART * radii) + pair->error;
    }
    const transform a_to_b = transform_inverse(&b_to_a);
    walk->inverse_unit = 1 / scalar_max(a->unit, b->unit);
    walk->trees[0] = a;
    walk->trees[1] = b;
    walk->scales[0] = (float)(a->unit * walk->inverse_unit);
    walk->scales[1] = (float)(b->unit * walk->inverse_unit);
    walk->to_other[0] = float_transform_of(&a_to_b, walk->inverse_unit);
    walk->to_other[1] = float_transform_of(&b_to_a, walk->inverse_unit);
    walk_set_reach(walk, reach);
    const slot_pair roots = {{root_slot(a), root_slot(b)}, 0};
    WALK_START(walk->pairs, roots);
}

LANE_INLINE obb_lanes walk_box(const tree_walk *walk, int side, obb_slot slot)
{
    return obb_repeat(walk->trees[side], slot, floats_splat(walk->scales[side]));
}

LANE_INLINE float walk_box_size(const tree_walk *walk, int side, obb_slot slot)
{
    const float_block *half = &walk->trees[side]->branches[slot / BLOCK].half;
    const unsigned lane = slot % BLOCK;
    return (half->x[lane] + half->y[lane] + half->z[lane]) * walk->scales[side];
}

/* Finds the next two leaves within reach. Each step opens the larger of two boxes. */
LANE_INLINE bool walk_next(tree_walk *walk, bool nearest_first, slot_pair *leaves)
{
    slot_pair next;
    while (WALK_NEXT(walk->pairs, next)) {
        if (next.bound > walk->reach) continue;
        const tree_node nodes[2] = {node_in(walk->trees[0], next.slots[0]),
                                    node_in(walk->trees[1], next.slots[1])};
        if (node_is_leaf(nodes[0] & nodes[1])) {
            *leaves = next;
            return true;
        }
        const bool b_is_larger =
            walk_box_size(walk, 1, next.slots[1]) > walk_box_size(walk, 0, next.slots[0]);
        const bool a_is_leaf = node_is_leaf(nodes[0]), b_is_leaf = node_is_leaf(nodes[1]);
        const int open = a_is_leaf | (b_is_larger & !b_is_leaf);
        const obb_slot kept = next.slots[!open], first = node_index(nodes[open]) * BLOCK;
        const obb_lanes box = moved_box(&walk->to_other[!open], walk_box(walk, !open, kept));

        float gaps[BLOCK];
        const unsigned near = children_near_obb(&walk->trees[open]->branches[first / BLOCK],
                                                floats_splat(walk->scales[open]), &box,
                                                floats_splat(walk->reach), gaps);
        if (!nearest_first) walk->pairs.floor = SIZE_MAX;
        FOR_EACH_BIT (lane, near & node_lanes(nodes[open])) {
            const slot_pair child = {{open ? kept : first + lane, open ? first + lane : kept},
                                     gaps[lane]};
            WALK_ADD_IN_ORDER(walk->pairs, child);
        }
    }
    return false;
}

#endif
