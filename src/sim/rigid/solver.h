/* The lasting contacts of a substep, solved island by island. */
#ifndef CAROM_SIM_RIGID_SOLVER_H
#define CAROM_SIM_RIGID_SOLVER_H

#include "base/kernel.h"
#include "sim/simulation.h"

#include <stdatomic.h>

/* Dynamic bodies that have contacts with each other. Nothing outside it changes a bit of its
 * solution, although its patches share bundles with those of others. */
typedef struct island {
    const neighbourhood *around;
    uint32_t bodies, patches;
    uint32_t supports; /* Its pairs with bodies that cannot move. */
    double mass, lightest, heaviest;
    double fastest;        /* The speed at which any two of its bodies pass each other. */
    double repaid;         /* See sim_body. */
    double tolerance;      /* A sweep that changes no speed by more than this is the last. */
    double last_tolerance; /* More change than this in the last calls for an exact solution. */
    uint32_t sweeps, sweeps_taken;
    uint8_t grade;     /* See sim_body. */
    double share;      /* Of a whole substep, for which its weight acts in this one. */
    bool wedged;       /* In the last substep. */
    bool eases_freely; /* Without friction, which is quicker, but cannot tell that it is wedged. */
    bool overlaps;     /* Whether any patch is deep enough to be eased. */

    uint32_t sweeps_left;  /* In the current stage. */
    double allowed;        /* The square of the tolerance of the next; 0 if there is none. */
    atomic_bool unsettled; /* After its latest sweep. */
} island;

typedef struct patch_place {
    body_pair *pair;
    patch *own;
    island *home;
    uint32_t count; /* Of its points. */
} patch_place;

/* No two patches of a colour share a body that they can move. Those of the last may. */
enum { COLOURS = 64 };

typedef struct contact_problem {
    carom_simulation *sim;
    const rigid_substep *ahead;
    LIST(island) islands;
    patch_place *patches; /* By colour. */
    size_t starts[COLOURS + 1];
} contact_problem;

DECLARE_KERNEL(carom_status, crm_solve_patches, const contact_problem *problem);

/* The work that an island may now spend on an exact solution, and the charge for some of that. */
double crm_exact_credit(const contact_problem *problem, const island *own);
void crm_charge_island(const contact_problem *problem, island *own, double work);

#endif
