/* Some of a scene's bodies at other poses, with the scene left as it is. */
#ifndef CAROM_SCENE_ARRANGEMENT_H
#define CAROM_SCENE_ARRANGEMENT_H

#include "carom/arrangements.h"
#include "scene/matching.h"

/* What all the arrangements of a batch share. A *mover* is an index into `given.bodies`. */
typedef struct arrangement_plan {
    const carom_scene *scene;
    carom_arrangements given;
    uint32_t *movers; /* For each slot, its mover, or CAROM_NO_INDEX. */
    /* Few movers are paired from this list of those that pass the filters; many through a tree. */
    carom_index_pairs pairs;
} arrangement_plan;

/* Checks a caller's arguments; NULL moves nothing. Free the plan even on failure. */
carom_status crm_plan_arrangements(const carom_scene *scene, const carom_arrangements *given,
                                   size_t count, arrangement_plan *plan);
/* Readies a plan for crm_visit_arranged(). */
carom_status crm_plan_search(arrangement_plan *plan);
void crm_arrangement_plan_free(arrangement_plan *plan);

typedef struct near_movers {
    double gap;
    carom_index_pair pair;
} near_movers;

/* One thread's copies of the movers. */
typedef struct arrangement {
    const arrangement_plan *plan;
    scene_body *bodies;
    aabb *boxes;
    near_movers *near;
} arrangement;

/* Free it even on failure. */
carom_status crm_arrangement_create(const arrangement_plan *plan, arrangement *made);
void crm_arrangement_free(arrangement *own);

/* Puts the movers where one of the plan's arrangements has them. */
carom_status crm_arrange(arrangement *own, size_t index);

static inline const scene_body *arranged_body(const arrangement *own, carom_body handle)
{
    const uint32_t mover = own->plan->movers[slot_of(handle)];
    return mover == CAROM_NO_INDEX ? &own->plan->scene->bodies.items[slot_of(handle)]
                                   : &own->bodies[mover];
}

/* crm_visit_matches() for the pairs with a mover. */
carom_status crm_visit_arranged(arrangement *own, double *reach, match_visitor *visit, void *data);

#endif
