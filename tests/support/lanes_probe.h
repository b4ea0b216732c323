/* Runs the lane operations of the active instruction set on one block. */
#ifndef TESTS_SUPPORT_LANES_PROBE_H
#define TESTS_SUPPORT_LANES_PROBE_H

#include "base/kernel.h"
#include "base/lanes.h"

typedef struct lane_results {
    double min[BLOCK], max[BLOCK], root_of_abs[BLOCK], mul_add[BLOCK], selected[BLOCK];
    double least, greatest, sum; /* Of `a`. */
    unsigned less, at_most;
} lane_results;

DECLARE_KERNEL(lane_results, probe_floats, const float a[BLOCK], const float b[BLOCK]);
DECLARE_KERNEL(lane_results, probe_doubles, const double a[BLOCK], const double b[BLOCK]);
DECLARE_KERNEL(unsigned, probe_pack, uint32_t *to, unsigned bits, const uint32_t block[BLOCK]);

#endif
