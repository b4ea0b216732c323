/* carom at work on points and rays. */
#ifndef BENCH_CAROM_PROBES_H
#define BENCH_CAROM_PROBES_H

#include "carom_library.h"

Settings carom_closest_points(const ClosestPoints &problem, carom_context *context);
Settings carom_ray_casts(const RayCasts &problem, carom_context *context);

#endif
