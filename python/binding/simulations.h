/* What the files that bind a simulation share. */
#ifndef PYTHON_SIMULATIONS_H
#define PYTHON_SIMULATIONS_H

#include "lent.h"

#define SIMULATION_KIND "simulation"
#define SIMULATION(name) LOAN(name, SIMULATION_KIND)

/* Takes over `made`, and gives its capsule if `ok`. */
PyObject *take_simulation(bool ok, carom_simulation *made);

#endif
