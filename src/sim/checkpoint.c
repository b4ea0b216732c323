#include "sim/checkpoint.h"

#include <string.h>

#define COPY(to, from, count) ((count) > 0 ? memcpy((to), (from), (count) * sizeof *(to)) : NULL)

carom_status crm_take_checkpoint(const carom_simulation *sim, checkpoint *saved)
{
    *saved = (checkpoint){.time = sim->time,
                          .pair_count = sim->pairs.count,
                          .event_count = sim->events.count,
                          .pairs_are_stale = sim->pairs_are_stale};
    TRY(ALLOCATE(saved->bodies, sim->bodies.count));
    TRY(ALLOCATE(saved->boxes, sim->boxes.count));
    TRY(ALLOCATE(saved->pairs, sim->pairs.count));
    COPY(saved->bodies, sim->bodies.items, sim->bodies.count);
    COPY(saved->boxes, sim->boxes.items, sim->boxes.count);
    COPY(saved->pairs, sim->pairs.items, sim->pairs.count);
    return CAROM_OK;
}

/* A pair that has lasted keeps its newer patches. They say where they were measured, so they are
 * found again if the bodies are no longer there. */
static void hand_over_patches(carom_simulation *sim, checkpoint *saved)
{
    size_t newer = 0;
    for (size_t i = 0; i < saved->pair_count; i++) {
        body_pair *old = &saved->pairs[i];
        while (newer < sim->pairs.count && key_of_pair(&sim->pairs.items[newer]) < key_of_pair(old))
            newer++;
        body_pair none = {.measured = old->measured, .covered = -1}, *now = &none;
        if (newer < sim->pairs.count && key_of_pair(&sim->pairs.items[newer]) == key_of_pair(old))
            now = &sim->pairs.items[newer];
        old->patches = now->patches;
        old->measured = now->measured;
        old->covered = now->covered;
        old->uneven = now->uneven;
        old->carried = -INFINITY;
        now->patches.items = NULL;
    }
    for (size_t i = 0; i < sim->pairs.count; i++) carom_free(sim->pairs.items[i].patches.items);
}

void crm_return_to_checkpoint(carom_simulation *sim, checkpoint *saved)
{
    hand_over_patches(sim, saved);
    COPY(sim->bodies.items, saved->bodies, sim->bodies.count);
    COPY(sim->boxes.items, saved->boxes, sim->boxes.count);
    COPY(sim->pairs.items, saved->pairs, saved->pair_count); /* A list never shrinks its room. */
    sim->time = saved->time;
    sim->pairs.count = saved->pair_count;
    sim->events.count = saved->event_count;
    sim->pairs_are_stale = saved->pairs_are_stale;
}

void crm_free_checkpoint(checkpoint *saved)
{
    carom_free(saved->bodies);
    carom_free(saved->boxes);
    carom_free(saved->pairs);
}
