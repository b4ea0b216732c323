/* Convex shapes, and pairs of them. */
#ifndef BENCH_INPUTS_SOLIDS_H
#define BENCH_INPUTS_SOLIDS_H

#include "shape_pairs.h"
#include "support/random.h"

/* Its corners lie at random on the ellipsoid of `radii`. */
Solid random_hull(generator *random, uint32_t corners, carom_vec3 radii);

/* The 16 shapes that a workload draws from. Each is about 2 x 1.4 x 1, or smaller. */
std::vector<Solid> hulls(uint32_t corners);
std::vector<Solid> primitives(Solid::Kind kind);

/* Random pairs of the shapes at random rotations, of which about half overlap. */
std::vector<ShapePairs::Row> random_rows(const std::vector<Solid> &shapes, size_t count);

/* Follows each row for some steps, in which its second shape moves and turns by about 0.002. */
std::vector<ShapePairs::Row> in_slow_motion(const std::vector<ShapePairs::Row> &starts, int steps);

#endif
