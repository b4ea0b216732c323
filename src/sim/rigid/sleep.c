/* Bodies that touch make an *island*. One that has rested on something fixed for a while sleeps,
 * and costs nothing until it is touched. */
#include "base/disjoint_sets.h"
#include "sim/simulation.h"

/* A body rests while it stays within this part of its radius. */
static const double RESTING_DRIFT = 2e-3;

static void start_rest(const carom_simulation *sim, sim_body *body)
{
    body->rest_position = body->now.position;
    body->rest_rotation = body->now.rotation;
    body->rest_time = sim->time;
}

void crm_wake(carom_simulation *sim, sim_body *body)
{
    start_rest(sim, body);
    if (!body->asleep) return;
    const uint32_t island = body->island;
    for (uint32_t slot = island; slot != CAROM_NO_INDEX;) {
        sim_body *own = &sim->bodies.items[slot];
        slot = own->next_asleep;
        own->asleep = false;
        start_rest(sim, own);
        crm_refresh_body(own, sim->options.gravity);
    }
}

static bool is_touched(const carom_simulation *sim, const body_pair *pair, double span)
{
    const sim_body *a = &sim->bodies.items[pair->a], *b = &sim->bodies.items[pair->b];
    if (pair->due || pair->pressing) return true;
    const double touch =
        sim->options.response == CAROM_RESPONSE_PENALTY ? crm_proximity_of(sim, pair) : pair->slop;
    FOR_EACH_POINT (own, point, pair)
        if (point->gap <=
            touch + span * scalar_max(closing_at(a, b, own->normal, point) +
                                          span * fabs(dot(sub(a->acceleration, b->acceleration),
                                                          own->normal)),
                                      0))
            return true;
    return false;
}

void crm_wake_touched(carom_simulation *sim)
{
    for (size_t i = 0; i < sim->engaged.count; i++) {
        const body_pair *pair = engaged_pair(sim, i);
        if (pair->patches.count == 0 && !pair->pressing) continue;
        sim_body *a = &sim->bodies.items[pair->a], *b = &sim->bodies.items[pair->b];
        neighbourhood *around = around_pair(sim, pair);
        if (!(a->asleep || b->asleep) || !is_touched(sim, pair, around->span)) continue;
        crm_wake(sim, a->asleep ? a : b);
        around->stirred = true;
    }
}

/* A few times what the body would take to fall by its own radius. */
static bool has_rested(carom_simulation *sim, sim_body *body)
{
    const double angle =
        2 * norm(quat_vector(quat_after(body->now.rotation, quat_inverse(body->rest_rotation))));
    if (norm(sub(body->now.position, body->rest_position)) + angle * body->radius >
            RESTING_DRIFT * body->radius ||
        squared(body->carried.force) > 0)
        start_rest(sim, body);
    const double pull = norm(body->acceleration);
    return sim->time - body->rest_time >
           10 * sim->options.step + (pull > 0 ? 3 * sqrt(body->radius / pull) : INFINITY);
}

enum { RESTLESS = 1, SUPPORTED = 2 };

static void put_to_sleep(carom_simulation *sim, disjoint_sets islands, uint8_t *marks)
{
    sim_body *bodies = sim->bodies.items;
    for (size_t i = 0; i < sim->pairs.count; i++) {
        const body_pair *pair = &sim->pairs.items[i];
        const sim_body *a = &bodies[pair->a], *b = &bodies[pair->b];
        if (!pair->active || !pair->touching || pair->watched) continue;
        if (a->inverse_mass > 0 && b->inverse_mass > 0)
            (void)sets_join(islands, pair->a, pair->b, false);
        else
            marks[a->inverse_mass > 0 ? pair->a : pair->b] |=
                is_active(a) && is_active(b) ? RESTLESS : SUPPORTED;
    }
    for (uint32_t slot = 0; slot < sim->bodies.count; slot++)
        marks[sets_find(islands, slot).root] |= marks[slot];
    /* A root is the lowest slot of its island, so it comes first. */
    for (uint32_t slot = 0; slot < sim->bodies.count; slot++) {
        sim_body *body = &bodies[slot];
        const uint32_t root = sets_find(islands, slot).root;
        if (body->inverse_mass == 0 || marks[root] != SUPPORTED) continue;
        body->asleep = true;
        body->island = root;
        body->next_asleep = slot == root ? CAROM_NO_INDEX : bodies[root].next_asleep;
        if (slot != root) bodies[root].next_asleep = slot;
        body->now.velocity = body->now.spin = vec3_splat(0);
        crm_refresh_body(body, sim->options.gravity);
    }
}

carom_status crm_let_sleep(carom_simulation *sim)
{
    if (sim->options.keep_awake) return CAROM_OK;
    uint8_t *marks = NULL;
    TRY(ALLOCATE_ZEROED(marks, sim->bodies.count));
    bool any = false;
    for (size_t slot = 0; slot < sim->bodies.count; slot++) {
        if (sim->bodies.items[slot].inverse_mass == 0) continue;
        marks[slot] = has_rested(sim, &sim->bodies.items[slot]) ? 0 : RESTLESS;
        any |= marks[slot] == 0;
    }
    disjoint_sets islands = {0};
    const carom_status status = any ? sets_create(&islands, (uint32_t)sim->bodies.count) : CAROM_OK;
    if (islands.links) put_to_sleep(sim, islands, marks);
    carom_free(islands.links);
    carom_free(marks);
    return status;
}
