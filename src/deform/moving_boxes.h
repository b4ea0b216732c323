/* Tests of one moving box against a block of them. With `ends` at 1, only time 0 counts. */
#ifndef CAROM_DEFORM_MOVING_BOXES_H
#define CAROM_DEFORM_MOVING_BOXES_H

#include "deform/feature_tree.h"

typedef struct moving_box {
    floats lower[2][3], upper[2][3];
} moving_box;

LANE_INLINE moving_box box_in_lane(const moving_boxes *boxes, unsigned lane, int ends)
{
    moving_box box;
    for (int i = 0; i < 3 * ends; i++) {
        box.lower[i / 3][i % 3] = floats_splat(boxes->lower[i / 3][i % 3][lane]);
        box.upper[i / 3][i % 3] = floats_splat(boxes->upper[i / 3][i % 3][lane]);
    }
    return box;
}

LANE_INLINE moving_box boxes_from(const moving_boxes *boxes, unsigned at, int ends)
{
    moving_box box;
    for (int i = 0; i < 3 * ends; i++) {
        box.lower[i / 3][i % 3] = floats_load(boxes->lower[i / 3][i % 3] + at);
        box.upper[i / 3][i % 3] = floats_load(boxes->upper[i / 3][i % 3] + at);
    }
    return box;
}

LANE_INLINE void store_boxes(moving_boxes *boxes, unsigned at, const moving_box *box, int ends)
{
    for (int i = 0; i < 3 * ends; i++) {
        floats_store(boxes->lower[i / 3][i % 3] + at, box->lower[i / 3][i % 3]);
        floats_store(boxes->upper[i / 3][i % 3] + at, box->upper[i / 3][i % 3]);
    }
}

/* Ends the step at `horizon`. The rounding is in proportion to each end's share, as its slack is.
 */
LANE_INLINE void cut_short(moving_box *box, float horizon)
{
    for (int axis = 0; axis < 3; axis++) {
        box->lower[1][axis] = box->lower[0][axis] * (1 - horizon) + box->lower[1][axis] * horizon;
        box->upper[1][axis] = box->upper[0][axis] * (1 - horizon) + box->upper[1][axis] * horizon;
    }
}

LANE_INLINE void grow_box(moving_box *box, float reach, int ends)
{
    for (int i = 0; i < 3 * ends; i++) {
        box->lower[i / 3][i % 3] -= reach;
        box->upper[i / 3][i % 3] += reach;
    }
}

LANE_INLINE unsigned lanes_apart(const moving_box *a, const moving_box *b, int ends)
{
    floats widest = floats_splat(0);
    for (int axis = 0; axis < 3; axis++) {
        floats above = b->lower[0][axis] - a->upper[0][axis];
        floats below = a->lower[0][axis] - b->upper[0][axis];
        if (ends == 2) {
            above = lane_min(above, b->lower[1][axis] - a->upper[1][axis]);
            below = lane_min(below, a->lower[1][axis] - b->upper[1][axis]);
        }
        widest = axis == 0 ? lane_max(above, below) : lane_max(widest, lane_max(above, below));
    }
    return floats_bits(lane_less(floats_splat(0), widest));
}

/* The lanes of a block whose boxes may meet `box`. */
LANE_INLINE unsigned boxes_meeting(const moving_boxes *boxes, const moving_box *box, int ends)
{
    unsigned apart = 0;
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
        const moving_box own = boxes_from(boxes, at, ends);
        apart |= lanes_apart(&own, box, ends) << at;
    }
    return first_bits(BLOCK) & ~apart;
}

#endif
