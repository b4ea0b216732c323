/* The substeps of the deformable bodies, in which their elements and their contacts take turns. */
#ifndef CAROM_SIM_DEFORMABLE_SUBSTEPS_H
#define CAROM_SIM_DEFORMABLE_SUBSTEPS_H

#include "sim/deformable/system.h"

/* Constraints are kept for pairs within this many thicknesses. */
#define CONSTRAINT_REACH 1.25

/* How an obstacle moves in a substep. */
typedef struct obstacle_pace {
    vec3 planned[2], rates[2], previous[2]; /* Shifts, and turns. */
    bool touched;
} obstacle_pace;

/* What a step makes of a body's own state. The body gets it once nothing can fail. */
typedef struct body_state {
    double *lags;
    double hurry;
    double stiffening; /* The most that a solid has had in the substeps. */
} body_state;

typedef struct soft_step {
    carom_simulation *sim;
    soft_system *system;
    double time; /* That the step takes. */
    int substeps, period;
    obstacle_pace *paces;
    body_state *states; /* For each of the system's slots. */
    bool safe;          /* The ends of the substeps have been proved free of crossings. */
    bool unsolved;      /* A failure has its own message, and is no pinch. */
} soft_step;

static inline soft_body *body_in_system(const soft_step *step, size_t index)
{
    return step->sim->bodies.items[step->system->slots.items[index]].soft;
}

/* Sets `substeps` and `period`, by each state's `hurry`. */
carom_status crm_choose_substeps(soft_step *step);

/* Whether a solid that is so many times stiffer than at rest is stable. */
bool crm_keeps_pace(const soft_step *step, const soft_body *body, double stiffening);

/* Whether there is a solid, or cloth that a load stretches or pinches. All its contacts then act in
 * the substeps. */
bool crm_is_stiff(const soft_step *step);

/* As in a spring_bundle. */
double crm_yielding_of(const soft_step *step, const soft_body *body);

/* Sets each `hurry` from how the substeps went. Returns whether there were enough of them. */
bool crm_review_substeps(const soft_step *step, bool finished);

/* For a stiff step, once its pinches are found and the touched obstacles marked. */
carom_status crm_find_footings(const soft_step *step);

/* Takes them from the start, as often as it needs to find how many are enough. The system's
 * velocities are those at the start, and are left so. It leaves the ends and their `previous` as of
 * the last substep, in the system and in the paces. */
carom_status crm_take_substeps(soft_step *step);

/* Then leaves the velocities at the end in the system and in the paces, and a copy of the ends in
 * their `previous`. */
void crm_end_substeps(const soft_step *step);

/* For a surface that has been moved along the step. */
carom_status crm_warn_of_passing(const soft_step *step);

#endif
