/* All the lasting contacts of a step, solved together. */
#ifndef CAROM_SIM_RIGID_SOLVER_H
#define CAROM_SIM_RIGID_SOLVER_H

#include "base/kernel.h"
#include "sim/simulation.h"

typedef struct patch_place {
    body_pair *pair;
    patch *own;
} patch_place;

/* No two patches of a colour share a body that they can move. Those of the last may. */
enum { COLOURS = 64 };

typedef struct contact_problem {
    carom_simulation *sim;
    const rigid_substep *ahead;
    patch_place *patches; /* By colour, and then with the most points first. */
    size_t starts[COLOURS + 1];
    uint32_t iterations;
    double tolerance; /* A sweep that changes no speed by more than this is the last. */
    bool overlaps;    /* Whether any is deep enough to be eased. */
} contact_problem;

DECLARE_KERNEL(carom_status, crm_solve_patches, const contact_problem *problem);

#endif
