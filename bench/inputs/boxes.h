/* Seeded sets of axis-aligned boxes. */
#ifndef BENCH_INPUTS_BOXES_H
#define BENCH_INPUTS_BOXES_H

#include "problems.h"

/* The most that anything moves along an axis in one step. */
inline constexpr double step_length = 0.02;

/* Sides uniform in [0.5, 1.5], and one centre for each unit of volume: about 3.9 pairs a box. */
Boxes similar_boxes(size_t count);

/* Sides log-uniform over 1:1000, in clusters, above one huge floor. */
Boxes mixed_boxes(size_t count);

Boxes after_one_step(Boxes boxes);

#endif
