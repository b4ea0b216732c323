/* The rigid contacts that a dynamic obstacle stands on, for use in the substeps.
 *
 * The rigid step knows only a part of the load that a deformable body last put on the obstacle. A
 * *footing* bears the rest, which would otherwise push a light part into its floor. */
#ifndef CAROM_SIM_DEFORMABLE_FOOTINGS_H
#define CAROM_SIM_DEFORMABLE_FOOTINGS_H

#include "sim/collision_step/collision.h"

/* Those fields that a constraint has mean the same here. */
typedef struct footing {
    uint32_t obstacles[2];
    vec3 arms[2], normal;
    vec3 belt;     /* Over the step. */
    double wanted; /* How far its sides must have moved apart by the end. */
    double mass, friction;
    double impulse, total;
    vec3 traction, slid;
} footing;

typedef LIST(footing) footing_list;

/* Starts a substep of a part of the step from the impulses of the one before. */
void crm_resume_footings(collision_problem *problem, const footing_list *all, double share);

/* One sweep. Returns the most that it moved any. */
double crm_press_footings(collision_problem *problem, const footing_list *all, double elapsed);

void crm_finish_footings(const collision_problem *problem, const footing_list *all);

#endif
