/* A crowd as a scene of carom's. */
#ifndef BENCH_CAROM_CROWD_H
#define BENCH_CAROM_CROWD_H

#include "carom_library.h"

Settings carom_crowd(const Crowd &problem, carom_context *context);

#endif
