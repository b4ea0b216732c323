/* A flawed mesh may meet itself at rest, at a T-junction or where its shells overlap. As cloth that
 * is an error, but a solid is held together by its inside, so those places are left to each other.
 */
#include "sim/deformable/system.h"

/* A part of the shortest mean edge: a gap that counts as none. */
static const double NO_GAP = 1e-3;

static void mark(const carom_simulation *sim, const uint32_t *vertices, size_t count, bool *met)
{
    const uint32_t owner = sim->soft->owners[vertices[0]];
    if (owner != sim->soft->owners[vertices[count - 1]] || !sim->bodies.items[owner].soft->solid)
        return;
    for (size_t k = 0; k < count; k++) met[vertices[k]] = true;
}

static carom_status mark_meetings(const carom_simulation *sim, carom_crossings *crossings,
                                  bool *met)
{
    soft_system *system = sim->soft;
    collision_problem *problem = &system->problem;
    carom_surface_options options = {.size = sizeof options, .thickness = INFINITY};
    for (size_t i = 0; i < system->slots.count; i++)
        options.thickness = scalar_min(
            options.thickness, NO_GAP * sim->bodies.items[system->slots.items[i]].soft->scale);
    TRY(carom_surface_move(NULL, problem->surface, carom_view_f64(&system->rest->x, 3),
                           carom_view_f64(NULL, 3), problem->count));
    TRY(carom_surface_near(NULL, problem->surface, &options, &problem->found));
    TRY(carom_surface_crossings(NULL, problem->surface, NULL, crossings));
    for (size_t i = 0; i < problem->found.count; i++)
        mark(sim, problem->found.items[i].vertices, 4, met);
    for (size_t i = 0; i < crossings->count; i++) {
        const carom_crossing *own = &crossings->items[i];
        mark(sim,
             (uint32_t[]){own->edge[0], own->edge[1], own->element[0], own->element[1],
                          own->element[2]},
             5, met);
    }
    return CAROM_OK;
}

/* A pair may be named by any corner of its triangles. */
static void spread_marks(const soft_body *body, const bool *met, bool *tangled)
{
    for (size_t i = 0; i < body->element_counts[0]; i++) {
        bool any = false;
        for (int k = 0; k < 3; k++) any |= met[body->first + corner_of(body, 0, i, k)];
        for (int k = 0; k < 3; k++) tangled[body->first + corner_of(body, 0, i, k)] |= any;
    }
}

carom_status crm_find_tangles(const carom_simulation *sim)
{
    soft_system *system = sim->soft;
    carom_crossings crossings = {0};
    TRY(ALLOCATE_ZEROED(system->tangled, 2 * system->problem.count));
    bool *met = system->tangled + system->problem.count;
    const carom_status status = mark_meetings(sim, &crossings, met);
    carom_free(crossings.items);
    for (size_t i = 0; i < system->slots.count; i++)
        spread_marks(sim->bodies.items[system->slots.items[i]].soft, met, system->tangled);
    return status;
}
