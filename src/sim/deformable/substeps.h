/* The substeps of the deformable bodies, in which springs, hinges and constraints take turns. */
#ifndef CAROM_SIM_DEFORMABLE_SUBSTEPS_H
#define CAROM_SIM_DEFORMABLE_SUBSTEPS_H

#include "sim/deformable/system.h"

/* Constraints are kept for pairs within this many thicknesses. */
#define CONSTRAINT_REACH 1.25

/* How an obstacle moves in a substep. */
typedef struct obstacle_pace {
    vec3 planned[2], rates[2], previous[2]; /* Shifts, and turns. */
} obstacle_pace;

typedef struct soft_step {
    carom_simulation *sim;
    soft_system *system;
    double time; /* That the step takes. */
    int substeps, period;
    obstacle_pace *paces;
} soft_step;

/* Sets `substeps` and `period`, and bundles the springs for them. */
carom_status crm_plan_substeps(soft_step *step);

/* Leaves the velocities at the end in the system and in the paces, and a copy of the ends in their
 * `previous`. */
void crm_take_substeps(const soft_step *step);

#endif
