/* Screens a block of configurations at once, one in each lane, in floats and on balls. Balls around
 * two things prove them apart, and balls within them prove a collision. What is left is a *doubt*,
 * for the true shapes to settle. Lengths are in units of the robot's `size`. */
#ifndef CAROM_ROBOT_SCREEN_H
#define CAROM_ROBOT_SCREEN_H

#include "base/kernel.h"
#include "robot/robot.h"

/* A box or a cylinder about z, grown by `rounding`, that holds a body of the world. */
typedef struct obstacle_outline {
    float axes[3][3], centre[3], half[3], rounding;
    bool round;
    bool exact;             /* It is that body. */
    const scene_body *body; /* NULL for a whole world of too many bodies, which it then bounds. */
} obstacle_outline;

typedef struct doubt {
    uint32_t first;    /* A limb or, without an obstacle, one of the robot's pairs. */
    uint32_t obstacle; /* Or CAROM_NO_INDEX. */
    unsigned lanes;
} doubt;

typedef LIST(doubt) doubt_list;

typedef struct doubt_range {
    size_t begin, end;
    unsigned lanes;
} doubt_range;

typedef struct lane_frame {
    float_block axes[3], origin;
} lane_frame;

typedef struct screen {
    const carom_robot *robot;
    const robot_cover *cover;
    const obstacle_outline *obstacles;
    uint32_t obstacle_count;
    float margin;
    float slack; /* More than floats may be off by. */
    bool proves; /* Whether to look for collisions, whose lanes then need no doubts, */
    bool stops;  /* and whether the first of them makes all the rest needless. */

    /* For each frame, its joint's value in each lane: a length, or an angle from -pi to pi. */
    float (*values)[BLOCK];
    /* A doubt must be cleared for this much of a motion on either side, at these speeds. They are
     * as from crm_bound_speeds(), and NULL for no motion. The span is divided by the `size`. */
    double half_span;
    const double *speeds;

    /* If it has lanes, only the earlier doubts that share one with it are looked into. */
    doubt_range suspects;

    lane_frame *frames; /* Scratch: for each frame, */
    float_block *roots; /* limb, */
    float_block *balls; /* and ball. */
    bool *placed; /* At a set's first ball, for its groups; and at a group, for its members. */
} screen;

/* For the lanes whose bits are set. Returns those that collide, and appends the doubts, for which
 * there is room: each limb's with each obstacle, and each pair's, for every FLOAT_LANES lanes. */
DECLARE_KERNEL(unsigned, crm_screen, const screen *own, unsigned lanes, doubt_list *doubts);

#endif
