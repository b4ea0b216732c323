/* The exact solution of one island, for where sweeps converge too slowly: tall stacks, chains, and
 * light bodies under heavy ones. */
#ifndef CAROM_SIM_RIGID_NEWTON_H
#define CAROM_SIM_RIGID_NEWTON_H

#include "sim/rigid/contact_rows.h"

/* One lane of a patch's rows. */
typedef struct lone_patch {
    uint32_t slots[2], count;
    bool wedged; /* It presses on something that cannot give way. */
    double numbers[sizeof(patch_rows) / sizeof(doubles)];
} lone_patch;

typedef struct island_problem {
    lone_patch *patches;
    size_t count;
    body_rates *rates; /* By slot. The patches' impulses are in them. */
    double mass;       /* Of all its bodies. */
    double tolerance;  /* Of speeds. */
    /* In products of two blocks, of which the rest of the work is an estimate. */
    double most_work, work;
} island_problem;

/* Improves the impulses and the rates, or leaves them if it cannot with that much work. */
carom_status crm_solve_island(island_problem *problem);

#endif
