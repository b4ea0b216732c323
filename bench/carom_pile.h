/* carom at work on a pile of rigid bodies. */
#ifndef BENCH_CAROM_PILE_H
#define BENCH_CAROM_PILE_H

#include "carom_library.h"

using Simulation = Owned<carom_simulation, carom_simulation_destroy>;

Simulation make_simulation(const Pile &problem);

Settings carom_pile(const Pile &problem, carom_context *context);

#endif
