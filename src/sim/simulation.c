/* Making a simulation, and adding and removing its bodies. */
#include "sim/simulation.h"

#include "base/options.h"
#include "sim/deformable/system.h"

enum { MOST_BODIES = 100000000, MOST_REPEATS = 100000 };

carom_status crm_check_simulation_options(const carom_simulation_options *options)
{
    if (options->response > CAROM_RESPONSE_EVENT)
        return FAIL(CAROM_INVALID_INPUT, "the response is %u, which is no carom_response",
                    options->response);
    if (!(options->step >= CAROM_MIN_SIZE && options->step <= CAROM_MAX_LENGTH))
        return FAIL(CAROM_INVALID_INPUT, "the step is %g, but must be more than 0 and finite",
                    options->step);
    if (options->iterations > MOST_REPEATS || options->substeps > MOST_REPEATS)
        return FAIL(CAROM_INVALID_INPUT, "the iterations and the substeps may be at most %d",
                    MOST_REPEATS);
    TRY(crm_check_vector(options->gravity, "gravity"));
    TRY(crm_check_amount(options->proximity, "proximity"));
    return crm_check_amount(options->stiffness, "stiffness");
}

carom_status carom_simulation_create(const carom_simulation_options *options,
                                     carom_simulation **simulation)
{
    REQUIRE(simulation);
    *simulation = NULL;
    carom_simulation_options chosen = carom_simulation_defaults();
    if (options) TRY(READ_OPTIONS(carom_simulation_options, options, &chosen));
    TRY(crm_check_simulation_options(&chosen));
    TRY(ALLOCATE_ZEROED(*simulation, 1));
    (*simulation)->options = chosen;
    return CAROM_OK;
}

static void clear_body(sim_body *body)
{
    carom_shape_release((carom_shape *)body->shape);
    crm_soft_body_free(body->soft);
    carom_free(body->name);
    crm_end_scripts(&body->scripts);
    *body = (sim_body){.handle = body->handle};
}

void carom_simulation_destroy(carom_simulation *simulation)
{
    carom_simulation *sim = simulation;
    if (!sim) return;
    for (size_t i = 0; i < sim->bodies.count; i++) clear_body(&sim->bodies.items[i]);
    for (size_t i = 0; i < sim->pairs.count; i++) carom_free(sim->pairs.items[i].patches.items);
    crm_drop_soft_system(sim);
    void *const lists[] = {sim->bodies.items,         sim->free_slots.items,  sim->rules.items,
                           sim->boxes.items,          sim->pairs.items,       sim->events.items,
                           sim->rates.items,          sim->easing.items,      sim->rows.items,
                           sim->neighbourhoods.items, sim->spare_pairs.items, sim->engaged.items};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) carom_free(lists[i]);
    carom_free(sim);
}

carom_status carom_simulation_get_options(const carom_simulation *simulation,
                                          carom_simulation_options *options)
{
    REQUIRE(simulation);
    REQUIRE(options);
    return WRITE_OPTIONS(carom_simulation_options, &simulation->options, options);
}

double carom_simulation_time(const carom_simulation *simulation)
{
    return simulation ? simulation->time : 0;
}

carom_status crm_find_sim_body(const carom_simulation *sim, carom_body handle, sim_body **body)
{
    if (!sim) return FAIL(CAROM_INVALID_INPUT, "the simulation is NULL");
    const uint32_t slot = slot_of(handle);
    *body = slot < sim->bodies.count ? &sim->bodies.items[slot] : NULL;
    if (*body && (*body)->handle == handle && is_in_use(*body)) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "the body is not in the simulation");
}

carom_status crm_admit_body(carom_simulation *sim, const sim_body *made, const char *name,
                            carom_body *handle)
{
    if (sim->free_slots.count == 0) {
        const size_t slot = sim->bodies.count;
        if (slot == MOST_BODIES)
            return FAIL(CAROM_INVALID_INPUT, "a simulation holds at most %d bodies", MOST_BODIES);
        TRY(LIST_RESERVE(&sim->bodies, 1));
        TRY(LIST_RESERVE(&sim->boxes, 1));
        TRY(LIST_RESERVE(&sim->free_slots, slot + 1));
        sim->bodies.items[sim->bodies.count++] = (sim_body){.handle = slot};
        sim->boxes.items[sim->boxes.count++] = aabb_empty();
        sim->free_slots.items[sim->free_slots.count++] = (uint32_t)slot;
    }
    char *copy = NULL;
    const size_t length = name ? strlen(name) : 0;
    if (length > 0) {
        TRY(ALLOCATE(copy, length + 1));
        memcpy(copy, name, length + 1);
    }
    const uint32_t slot = sim->free_slots.items[--sim->free_slots.count];
    sim_body *body = &sim->bodies.items[slot];
    const carom_body next = body->handle + ((carom_body)1 << 32);
    *body = *made;
    body->handle = next;
    body->serial = sim->serials++;
    body->name = copy;
    body->placed = true;
    body->stop_time = INFINITY;
    body->rest_time = sim->time;
    sim->boxes.items[slot] = aabb_empty();
    if (handle) *handle = next;
    return CAROM_OK;
}

carom_status carom_simulation_add(carom_simulation *simulation, const carom_shape *shape,
                                  const carom_pose *pose, const carom_rigid_options *options,
                                  carom_body *body)
{
    REQUIRE(simulation);
    REQUIRE(shape);
    carom_rigid_options chosen;
    placement at;
    sim_body made = {.shape = shape};
    TRY(READ_OPTIONS(carom_rigid_options, options, &chosen));
    TRY(crm_place(pose, "pose", &at));
    TRY(crm_read_filter(chosen.filter, &made.filter));
    TRY(crm_check_material(chosen.restitution, chosen.friction));
    TRY(crm_check_amount(chosen.rolling_friction, "rolling friction"));
    TRY(crm_check_amount(chosen.spinning_friction, "spinning friction"));
    TRY(crm_check_vector(chosen.velocity, "velocity"));
    TRY(crm_check_vector(chosen.angular_velocity, "angular velocity"));
    TRY(crm_weigh_body(shape, &chosen, &made));
    made.now = (rigid_state){transform_point(&at.frame, made.centre), quat_unit(at.rotation),
                             chosen.velocity, chosen.angular_velocity};
    made.restitution = chosen.restitution;
    made.friction = chosen.friction;
    made.rolling = chosen.rolling_friction;
    made.spinning = chosen.spinning_friction;
    made.sensor = chosen.sensor != 0;
    crm_size_body(&made);
    crm_refresh_body(&made, simulation->options.gravity);
    TRY(crm_admit_body(simulation, &made, chosen.name, body));
    carom_shape_retain(shape);
    return CAROM_OK;
}

/* Forgets the pairs of a body, or only that with one other, and wakes those who were in them. */
static void drop_pairs(carom_simulation *sim, uint32_t slot, uint32_t other)
{
    size_t kept = 0;
    for (size_t i = 0; i < sim->pairs.count; i++) {
        const body_pair *pair = &sim->pairs.items[i];
        if ((pair->a != slot && pair->b != slot) ||
            (other != CAROM_NO_INDEX && (pair->a ^ pair->b ^ slot) != other)) {
            if (kept++ != i) sim->pairs.items[kept - 1] = *pair;
            continue;
        }
        crm_wake(sim, &sim->bodies.items[pair->a]);
        crm_wake(sim, &sim->bodies.items[pair->b]);
        carom_free(pair->patches.items);
    }
    sim->pairs.count = kept;
}

carom_status carom_simulation_remove(carom_simulation *simulation, carom_body body)
{
    carom_simulation *sim = simulation;
    sim_body *own = NULL;
    TRY(crm_find_sim_body(sim, body, &own));
    const uint32_t slot = slot_of(body);
    crm_wake(sim, own);
    drop_pairs(sim, slot, CAROM_NO_INDEX);
    size_t kept = 0;
    for (size_t i = 0; i < sim->rules.count; i++) {
        const pair_rule rule = sim->rules.items[i];
        if ((uint32_t)rule.key != slot && rule.key >> 32 != slot) sim->rules.items[kept++] = rule;
    }
    sim->rules.count = kept;
    sim->soft_count -= own->soft != NULL;
    if (own->soft) crm_drop_soft_system(sim);
    crm_forget_soft_contacts(sim);
    clear_body(own);
    sim->free_slots.items[sim->free_slots.count++] = slot;
    return CAROM_OK;
}

/* Where the rule with a key is, or would go. */
static size_t place_of_rule(const carom_simulation *sim, uint64_t key)
{
    size_t low = 0;
    for (size_t high = sim->rules.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (sim->rules.items[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

pair_rule crm_rule_for(const carom_simulation *sim, uint32_t a, uint32_t b)
{
    const sim_body *first = &sim->bodies.items[a], *second = &sim->bodies.items[b];
    pair_rule rule = {key_of_slots(a, b), -1, -1, false};
    const size_t at = place_of_rule(sim, rule.key);
    if (at < sim->rules.count && sim->rules.items[at].key == rule.key) rule = sim->rules.items[at];
    if (rule.restitution < 0)
        rule.restitution = scalar_max(first->restitution, second->restitution);
    if (rule.friction < 0) rule.friction = sqrt(first->friction * second->friction);
    rule.ignored |= !filters_meet(&first->filter, &second->filter) ||
                    (first->sensor && (second->sensor || second->soft)) ||
                    (second->sensor && first->soft);
    return rule;
}

static carom_status rule_to_change(carom_simulation *sim, carom_body a, carom_body b,
                                   pair_rule **rule)
{
    sim_body *first = NULL, *second = NULL;
    TRY(crm_find_sim_body(sim, a, &first));
    TRY(crm_find_sim_body(sim, b, &second));
    if (a == b && !first->soft)
        return FAIL(CAROM_INVALID_INPUT, "a rigid body makes no pair with itself");
    const uint64_t key = key_of_slots(slot_of(a), slot_of(b));
    const size_t at = place_of_rule(sim, key);
    if (at == sim->rules.count || sim->rules.items[at].key != key) {
        TRY(LIST_RESERVE(&sim->rules, 1));
        pair_rule *place = sim->rules.items + at;
        memmove(place + 1, place, (sim->rules.count++ - at) * sizeof *place);
        *place = (pair_rule){key, -1, -1, false};
    }
    *rule = &sim->rules.items[at];
    return CAROM_OK;
}

carom_status carom_simulation_ignore(carom_simulation *simulation, carom_body a, carom_body b,
                                     bool ignored)
{
    pair_rule *rule = NULL;
    TRY(rule_to_change(simulation, a, b, &rule));
    if (rule->ignored == ignored) return CAROM_OK;
    rule->ignored = ignored;
    drop_pairs(simulation, slot_of(a), slot_of(b));
    simulation->bodies.items[slot_of(b)].placed |= !ignored;
    simulation->pairs_are_stale = true;
    return CAROM_OK;
}

carom_status carom_simulation_set_pair(carom_simulation *simulation, carom_body a, carom_body b,
                                       double restitution, double friction)
{
    pair_rule *rule = NULL;
    TRY(crm_check_material(restitution < 0 ? 0 : restitution, friction < 0 ? 0 : friction));
    TRY(rule_to_change(simulation, a, b, &rule));
    rule->restitution = restitution < 0 ? -1 : restitution;
    rule->friction = friction < 0 ? -1 : friction;
    for (size_t i = 0; i < simulation->pairs.count; i++) {
        body_pair *pair = &simulation->pairs.items[i];
        if (key_of_pair(pair) != rule->key) continue;
        crm_describe_pair(simulation, pair);
        crm_wake(simulation, &simulation->bodies.items[pair->a]);
        crm_wake(simulation, &simulation->bodies.items[pair->b]);
    }
    return CAROM_OK;
}
