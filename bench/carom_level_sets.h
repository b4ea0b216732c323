/* carom at work on level sets. */
#ifndef BENCH_CAROM_LEVEL_SETS_H
#define BENCH_CAROM_LEVEL_SETS_H

#include "carom_library.h"

Settings carom_level_sets(const LevelSet &problem, carom_context *context);

#endif
