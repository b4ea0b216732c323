/* Points about a mesh of the test data, in no order that a cache could use. */
#ifndef BENCH_INPUTS_POINTS_H
#define BENCH_INPUTS_POINTS_H

#include "probes.h"

#include <string>

/* The peers work in floats, so that is all that anyone is given. */
carom_vec3 as_floats(carom_vec3 v);
Mesh float_mesh(const std::string &file);

/* Throughout the mesh's bounds and a tenth beyond; and within 1% of its diagonal from its surface.
 */
ClosestPoints far_points(const std::string &file, size_t count);
ClosestPoints near_points(const std::string &file, size_t count);

#endif
