/* carom at work on pairs of posed shapes. */
#ifndef BENCH_CAROM_SHAPE_PAIRS_H
#define BENCH_CAROM_SHAPE_PAIRS_H

#include "carom_library.h"

/* With a context, there is a setting only for batches. */
Settings carom_shape_pairs(const ShapePairs &problem, carom_context *context);

Shape make_shape(const Solid &solid);

/* The signed distance of each row. */
std::vector<double> signed_distances(const ShapePairs &problem);

#endif
