/* The drape, by which the soft solid is measured too. */
#ifndef BENCH_WORKLOADS_CLOTH_H
#define BENCH_WORKLOADS_CLOTH_H

#include "carom/carom.h"

#include <memory>

constexpr double soft_step_seconds = 0.005;

using OwnedSimulation = std::unique_ptr<carom_simulation, void (*)(carom_simulation *)>;

/* It holds a fixed sphere at the origin. */
OwnedSimulation simulation_with_sphere(double radius);

carom_deformable_timings time_steps(carom_simulation *simulation, int steps);

/* The mean seconds for a step of the drape of 20k triangles. */
double drape_step_seconds();

#endif
