#include "sim/deformable/system.h"

#include "deform/pairs.h"

enum { WITH_MASS = 1, WITHOUT_MASS = 2 };

void crm_drop_soft_system(carom_simulation *sim)
{
    soft_system *system = sim->soft;
    if (!system) return;
    carom_surface_destroy(system->problem.surface);
    crm_collision_free(&system->problem);
    crm_free_pinches(&system->pinches);
    void *const arrays[] = {
        system->slots.items,   system->owners, system->start,   system->inverse_masses,
        system->springs.items, system->lags,   system->tangled, system};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) carom_free(arrays[i]);
    sim->soft = NULL;
}

void crm_forget_soft_contacts(carom_simulation *sim)
{
    if (sim->soft) sim->soft->problem.constraints.count = sim->soft->pinches.footings.count = 0;
    for (size_t i = 0; i < sim->bodies.count && sim->soft_count == 0; i++) {
        sim_body *body = &sim->bodies.items[i];
        if (squared(body->carried.force) + squared(body->carried.torque) == 0) continue;
        body->carried = (load){0};
        crm_refresh_body(body, sim->options.gravity);
    }
}

static double thickness_of(const sim_body *body)
{
    return body->soft
               ? scalar_max(body->soft->material.thickness, LEAST_THICKNESS * body->soft->scale)
               : 0;
}

static bool has_mass(const sim_body *body)
{
    return body->soft ? body->soft->material.mass > 0 : body->mass > 0;
}

static pair_material material_of_bodies(const void *data, uint32_t vertex, uint32_t other,
                                        uint32_t solid)
{
    const carom_simulation *sim = data;
    const uint32_t a = sim->soft->owners[vertex],
                   b = second_slot(sim->soft, (uint32_t[4]){[3] = other}, solid);
    const sim_body *first = &sim->bodies.items[a], *second = &sim->bodies.items[b];
    const pair_rule rule = crm_rule_for(sim, a, b);
    const bool *tangled = sim->soft->tangled;
    const bool flawed = a == b && tangled && tangled[vertex] && tangled[other];
    return (pair_material){scalar_max(thickness_of(first), thickness_of(second)), rule.friction,
                           rule.ignored || flawed || !(has_mass(first) || has_mass(second)),
                           a == b};
}

/* Scripted bodies get a group that does not meet itself, which spares the search their pairs. */
static carom_status make_surface(carom_simulation *sim, uint32_t *lists[3], uint64_t **bits)
{
    soft_system *system = sim->soft;
    const size_t count = system->problem.count;
    size_t counts[3] = {0, 0, 0};
    bool scripted = false;
    for (size_t i = 0; i < system->slots.count; i++)
        for (int kind = 0; kind < 3; kind++)
            counts[kind] += sim->bodies.items[system->slots.items[i]].soft->element_counts[kind];
    for (int kind = 0; kind < 3; kind++)
        TRY(ALLOCATE(lists[kind], counts[kind] * (size_t)(3 - kind)));
    TRY(ALLOCATE(*bits, 2 * count));
    uint32_t *next[3] = {lists[0], lists[1], lists[2]};
    for (size_t i = 0; i < system->slots.count; i++) {
        const soft_body *body = sim->bodies.items[system->slots.items[i]].soft;
        for (int kind = 0; kind < 3; kind++)
            for (size_t k = 0; k < body->element_counts[kind] * (size_t)(3 - kind); k++)
                *next[kind]++ = body->first + body->twins[body->given[kind][k]];
        scripted |= body->material.mass == 0;
        for (uint32_t v = 0; v < body->nodes; v++) {
            system->owners[body->first + v] = system->slots.items[i];
            system->rest[body->first + v] = body->rest[v];
            (*bits)[body->first + v] = body->material.mass > 0 ? WITH_MASS : WITHOUT_MASS;
            (*bits)[count + body->first + v] =
                body->material.mass > 0 ? WITH_MASS | WITHOUT_MASS : WITH_MASS;
        }
    }
    const carom_elements elements = {sizeof elements,
                                     0,
                                     carom_view_u32(lists[0], 3),
                                     carom_view_u32(lists[1], 2),
                                     carom_view_u32(lists[2], 1),
                                     counts[0],
                                     counts[1],
                                     counts[2]};
    TRY(carom_surface_create(&elements, &system->problem.surface));
    return scripted ? carom_surface_set_groups(system->problem.surface, *bits, *bits + count, count)
                    : CAROM_OK;
}

static carom_status make_system(carom_simulation *sim)
{
    TRY(ALLOCATE_ZEROED(sim->soft, 1));
    soft_system *system = sim->soft;
    collision_problem *problem = &system->problem;
    size_t count = 0, lag_count = 0;
    for (uint32_t slot = 0; slot < sim->bodies.count; slot++) {
        soft_body *body = sim->bodies.items[slot].soft;
        if (!body) continue;
        TRY(LIST_PUSH(&system->slots, slot));
        body->first = (uint32_t)count;
        count += body->nodes;
        lag_count += body->lag_count;
        system->has_solids |= body->solid != NULL;
        if (count > CAROM_MAX_SURFACE_COUNT)
            return FAIL(CAROM_INVALID_INPUT, "the deformable bodies have more than %d vertices",
                        CAROM_MAX_SURFACE_COUNT);
        problem->thickness = scalar_max(problem->thickness, thickness_of(&sim->bodies.items[slot]));
    }
    TRY(ALLOCATE(system->owners, count));
    TRY(ALLOCATE(system->inverse_masses, count));
    TRY(ALLOCATE(system->lags, lag_count));
    TRY(ALLOCATE(system->start, 7 * count));
    problem->end = system->end = system->start + count;
    problem->rest = system->rest = system->start + 2 * count;
    system->velocities = system->start + 3 * count;
    system->previous = system->start + 4 * count;
    system->falls = system->start + 5 * count;
    system->coasted = system->start + 6 * count;
    problem->count = count;
    problem->start = system->start;
    problem->inverse_masses = system->inverse_masses;
    problem->material_of = material_of_bodies;
    problem->data = sim;
    uint32_t *lists[3] = {NULL, NULL, NULL};
    uint64_t *bits = NULL;
    const carom_status status = make_surface(sim, lists, &bits);
    for (int kind = 0; kind < 3; kind++) carom_free(lists[kind]);
    carom_free(bits);
    return status == CAROM_OK && system->has_solids ? crm_find_tangles(sim) : status;
}

static obstacle obstacle_of(const sim_body *before, const sim_body *after, uint32_t slot)
{
    const bool turns = memcmp(&before->now.rotation, &after->now.rotation, sizeof(carom_quat)) != 0;
    return (obstacle){
        after->shape,
        after->centre,
        before->now.position,
        before->now.rotation,
        sub(after->now.position, before->now.position),
        turns ? turn_of(quat_after(after->now.rotation, quat_inverse(before->now.rotation)))
              : vec3_splat(0),
        after->inverse_mass,
        after->inverse_inertia,
        after->filter.padding,
        slot};
}

carom_status crm_load_soft_system(carom_context *context, carom_simulation *sim,
                                  const sim_body *before)
{
    const carom_status status = sim->soft ? CAROM_OK : make_system(sim);
    if (status != CAROM_OK) crm_drop_soft_system(sim);
    TRY(status);
    soft_system *system = sim->soft;
    collision_problem *problem = &system->problem;
    problem->context = context;
    problem->report = (carom_collision_report){.conflict = no_feature_pair()};
    system->pinches.paths.count = system->pinches.footings.count = 0;
    problem->constraints.count = problem->obstacles.count = problem->passes = 0;
    for (uint32_t slot = 0; slot < sim->bodies.count; slot++) {
        const sim_body *own = &sim->bodies.items[slot];
        const soft_body *body = own->soft;
        if (own->shape) TRY(LIST_PUSH(&problem->obstacles, obstacle_of(&before[slot], own, slot)));
        for (uint32_t v = 0; body && v < body->nodes; v++) {
            system->start[body->first + v] = body->positions[v];
            system->velocities[body->first + v] = body->velocities[v];
            system->inverse_masses[body->first + v] = is_held(body, v) ? 0 : 1 / body->masses[v];
        }
    }
    return CAROM_OK;
}

element_place crm_place_element(const carom_simulation *sim, uint32_t triangle, uint32_t vertex)
{
    const soft_system *system = sim->soft;
    const uint32_t owner = system->owners[vertex];
    for (size_t i = 0; triangle != CAROM_NO_INDEX && system->slots.items[i] != owner; i++)
        triangle -= sim->bodies.items[system->slots.items[i]].soft->element_counts[0];
    const sim_body *body = &sim->bodies.items[owner];
    return (element_place){crm_name_element(triangle, vertex - body->soft->first),
                           crm_label_body(body)};
}

carom_status crm_check_soft_start(carom_context *context, carom_simulation *sim)
{
    bool placed = false;
    for (size_t i = 0; i < sim->bodies.count; i++) placed |= sim->bodies.items[i].placed;
    if (!placed || sim->soft_count == 0) return CAROM_OK;
    TRY(crm_load_soft_system(context, sim, sim->bodies.items));
    size_t count = 0;
    carom_feature_pair first;
    uint32_t solid = 0;
    TRY(crm_count_crossings(&sim->soft->problem, sim->soft->start, 0, &count, &first, &solid));
    /* The penalty response may have left crossings of its own. */
    if (count == 0 || (sim->options.response == CAROM_RESPONSE_PENALTY && sim->time > 0))
        return CAROM_OK;
    const element_place own = crm_place_element(sim, first.triangle_a, first.vertices[0]);
    const body_label other =
        crm_label_body(&sim->bodies.items[second_slot(sim->soft, first.vertices, solid)]);
    return FAIL(CAROM_INVALID_INPUT,
                "the start has %zu crossing%s: %s of %s %s%s%s %s, near (%g, %g, %g)", count,
                count == 1 ? "" : "s", own.element.text, own.body.text,
                solid == CAROM_NO_INDEX ? "meets " : "is in",
                solid == CAROM_NO_INDEX
                    ? crm_place_element(sim, first.triangle_b, first.vertices[3]).element.text
                    : "",
                solid == CAROM_NO_INDEX ? " of" : "", other.text, first.point.x, first.point.y,
                first.point.z);
}

carom_status carom_simulation_timings(const carom_simulation *simulation,
                                      carom_deformable_timings *timings)
{
    REQUIRE(simulation);
    REQUIRE(timings);
    *timings = simulation->soft ? simulation->soft->timings : (carom_deformable_timings){0};
    return CAROM_OK;
}

static carom_status list_footings(const carom_simulation *sim, carom_body_contacts *contacts)
{
    const soft_system *system = sim->soft;
    for (size_t i = 0; i < system->pinches.footings.count; i++) {
        const footing *own = &system->pinches.footings.items[i];
        if (own->total <= 0) continue;
        const obstacle *a = &system->problem.obstacles.items[own->obstacles[0]],
                       *b = &system->problem.obstacles.items[own->obstacles[1]];
        const carom_body_contact made = {
            .point = add(add(b->position, own->arms[1]), obstacle_moved(b, own->arms[1])),
            .normal = own->normal,
            .force = scaled(own->normal, own->total * system->force_scale)};
        TRY(crm_add_body_contact(sim, a->slot, b->slot, made, contacts));
    }
    return CAROM_OK;
}

carom_status crm_list_soft_contacts(const carom_simulation *sim, carom_body_contacts *contacts)
{
    const soft_system *system = sim->soft;
    for (size_t i = 0; system && i < system->problem.constraints.count; i++) {
        const constraint *own = &system->problem.constraints.items[i];
        if (own->total <= 0) continue;
        carom_body_contact made = {
            .normal = own->normal,
            .force = scaled(own->normal, own->total * system->force_scale),
            .distance = own->gap + dot(moved_apart(&system->problem, own), own->normal)};
        for (int k = 0; k < 4; k++)
            made.point =
                along(made.point, system->end[own->vertices[k]], scalar_max(-own->weights[k], 0));
        TRY(crm_add_body_contact(sim, system->owners[own->vertices[0]],
                                 second_slot(system, own->vertices, own->obstacle), made,
                                 contacts));
    }
    return system ? list_footings(sim, contacts) : CAROM_OK;
}
