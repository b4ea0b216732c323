/* carom's entry for casts. */
#ifndef BENCH_CAROM_CASTS_H
#define BENCH_CAROM_CASTS_H

#include "carom_library.h"

/* The answer to one row. */
double cast_length(const Shape &a, const Shape &b, const Casts::Row &row);

Settings carom_casts(const Casts &problem);

#endif
