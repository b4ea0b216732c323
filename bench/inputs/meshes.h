/* Meshes from the test data, and made to order. */
#ifndef BENCH_INPUTS_MESHES_H
#define BENCH_INPUTS_MESHES_H

#include "problems.h"
#include "support/random.h"

#include <string>

/* Reads meshes/`name` under CAROM_TEST_DATA, or throws Skipped. Equal vertices are merged, as the
 * peers expect, and triangles without area are dropped, since each library treats them its way. */
Mesh data_mesh(const std::string &name);

/* Centred on the origin, with bounds whose diagonal is 1. */
Mesh with_unit_diagonal(Mesh mesh);

/* A closed ring with an outer diameter of 1, and 2 * around * across triangles. */
Mesh torus(uint32_t around, uint32_t across);

/* Rolling ground about the origin, with bumps: `side` by `side` squares of half a metre. */
Mesh terrain(uint32_t side);
double terrain_height(double x, double y);

/* The screw thread of an M10 bolt, `turns` long and centred on the origin, on its shank or within a
 * hexagonal nut that has 0.1 mm of play. */
inline constexpr double thread_pitch = 0.0015;
Mesh bolt(uint32_t turns);
Mesh nut(uint32_t turns);

/* A point within `reach` of a random triangle. */
carom_vec3 random_near(generator *random, const Mesh &mesh, double reach);

carom_aabb bounds_of(const Mesh &mesh);
double diagonal_of(const carom_aabb &box);

#endif
