/* Poses at which a query has the most to do. */
#ifndef BENCH_INPUTS_POSES_H
#define BENCH_INPUTS_POSES_H

#include "carom_library.h"

bool touches(const Shape &fixed, const Shape &moving, const carom_pose &pose);

/* For each pose, `moving` is turned at random, brought in along a random direction until it first
 * touches, and then moved back out by between `least` and `most`. Both have diagonals up to 1. */
Poses near_first_contact(const Shape &fixed, const Shape &moving, size_t count, double least,
                         double most);

#endif
