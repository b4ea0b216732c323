/* A scripted deformable body is stopped by nothing, so it is warned of when it enters a rigid body
 * that has no mass either. */
#include "sim/deformable/substeps.h"

/* A part of the body's edges: an overlap at the start that is more than a touch. */
static const double INSIDE = 1e-4;

/* A part of a step. A later touch may go no further, and the next step tells. */
static const double ARRIVED = 0.9999;

static bool belongs_to(const soft_body *body, const carom_feature_pair *pair)
{
    return pair->vertices[0] - body->first < body->nodes;
}

static carom_status watch_pair(const soft_step *step, uint32_t slot, const obstacle *solid)
{
    collision_problem *problem = &step->system->problem;
    const soft_body *body = step->sim->bodies.items[slot].soft;
    const carom_feature_pairs *found = &problem->found;
    carom_feature_pair first = {.time = INFINITY};
    TRY(crm_search_obstacle(problem, solid, 1, true));
    for (size_t i = 0; i < found->count; i++)
        if (belongs_to(body, &found->items[i]) && found->items[i].time < first.time)
            first = found->items[i];
    if (first.time > ARRIVED) return CAROM_OK;
    TRY(crm_search_obstacle(problem, solid, 0, false));
    for (size_t i = 0; i < found->count; i++)
        if (belongs_to(body, &found->items[i]) && found->items[i].distance < -INSIDE * body->scale)
            return CAROM_OK;
    return crm_add_event(step->sim, slot, solid->slot,
                         (carom_event){.time = step->sim->time - (1 - first.time) * step->time,
                                       .point = first.point,
                                       .normal = first.normal,
                                       .kind = CAROM_EVENT_PASSED_THROUGH});
}

carom_status crm_warn_of_passing(const soft_step *step)
{
    const collision_problem *problem = &step->system->problem;
    for (size_t i = 0; i < step->system->slots.count; i++) {
        const uint32_t slot = step->system->slots.items[i];
        for (size_t k = 0;
             body_in_system(step, i)->material.mass == 0 && k < problem->obstacles.count; k++) {
            const obstacle *solid = &problem->obstacles.items[k];
            if (step->sim->bodies.items[solid->slot].mass == 0 &&
                !crm_rule_for(step->sim, slot, solid->slot).ignored)
                TRY(watch_pair(step, slot, solid));
        }
    }
    return CAROM_OK;
}
