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

/* A point within `reach` of a random triangle. */
carom_vec3 random_near(generator *random, const Mesh &mesh, double reach);

carom_aabb bounds_of(const Mesh &mesh);
double diagonal_of(const carom_aabb &box);

#endif
