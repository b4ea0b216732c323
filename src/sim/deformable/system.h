/* All the deformable bodies of a simulation as one surface, and their steps among the rigid ones.
 * The system holds no state of its own, and is made afresh when the bodies change. */
#ifndef CAROM_SIM_DEFORMABLE_SYSTEM_H
#define CAROM_SIM_DEFORMABLE_SYSTEM_H

#include "sim/collision_step/collision.h"
#include "sim/deformable/pinches.h"
#include "sim/deformable/springs.h"
#include "sim/simulation.h"

typedef struct soft_system {
    collision_problem problem;
    LIST(uint32_t) slots; /* Of the deformable bodies. */
    uint32_t *owners;     /* The slot of each vertex. */
    vec3 *start, *end, *rest, *velocities, *previous, *falls, *coasted;
    double *inverse_masses;
    double *lags; /* Room for those of all the bodies. */
    bool has_solids;
    bool *tangled; /* If so, for each vertex: its solid's surface meets itself there at rest. */
    spring_bundles springs;
    pinches pinches;
    carom_deformable_timings timings;
    double force_scale; /* From a constraint's total to its mean force in the latest step. */
} soft_system;

/* Makes the system if there is none, and fills its start from the bodies. The obstacles go from
 * `before`, which has a body for each slot, to where they are now. */
carom_status crm_load_soft_system(carom_context *context, carom_simulation *sim,
                                  const sim_body *before);
void crm_drop_soft_system(carom_simulation *sim);

/* The last step of making one that has solids. */
carom_status crm_find_tangles(const carom_simulation *sim);

/* Refuses to go on from a crossing that the caller has made. */
carom_status crm_check_soft_start(carom_context *context, carom_simulation *sim);

/* Names an element of the system, with its body. */
typedef struct element_place {
    element_name element;
    body_label body;
} element_place;

element_place crm_place_element(const carom_simulation *sim, uint32_t triangle, uint32_t vertex);

/* The body on the second side of a pair or a constraint. */
static inline uint32_t second_slot(const soft_system *system, const uint32_t vertices[4],
                                   uint32_t solid)
{
    return solid == CAROM_NO_INDEX ? system->owners[vertices[3]]
                                   : system->problem.obstacles.items[solid].slot;
}

/* Moves the rigid and the deformable bodies on to a time that is at most a step away. */
carom_status crm_step_together(carom_context *context, carom_simulation *sim, double until);

carom_status crm_list_soft_contacts(const carom_simulation *sim, carom_body_contacts *contacts);

/* For when a body that they may name is removed. */
void crm_forget_soft_contacts(carom_simulation *sim);

#endif
