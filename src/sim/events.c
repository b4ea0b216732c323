/* What a simulation tells of itself: events, and the contacts of the latest step. */
#include "base/sort.h"
#include "sim/deformable/system.h"
#include "sim/simulation.h"

/* A part of a pair's size: the gap at which a contact has ended. */
static const double PARTED = 5e-3;

bool crm_name_bodies(const carom_simulation *sim, uint32_t a, uint32_t b, carom_body_pair *names)
{
    const bool exchanged = sim->bodies.items[a].serial > sim->bodies.items[b].serial;
    const sim_body *first = &sim->bodies.items[exchanged ? b : a],
                   *second = &sim->bodies.items[exchanged ? a : b];
    *names =
        (carom_body_pair){first->handle, second->handle, first->filter.user, second->filter.user};
    return exchanged;
}

carom_status crm_add_event(carom_simulation *sim, uint32_t a, uint32_t b, carom_event event)
{
    if (crm_name_bodies(sim, a, b, &event.bodies)) event.normal = sub(vec3_splat(0), event.normal);
    return LIST_PUSH(&sim->events, event);
}

carom_status crm_add_pair_event(carom_simulation *sim, const body_pair *pair, carom_event_kind kind,
                                double time, double impulse)
{
    const vec3 centre = sim->bodies.items[pair->a].now.position,
               other = sim->bodies.items[pair->b].now.position;
    carom_event event = {.time = time,
                         .point = other,
                         .normal = unit_or(sub(other, centre), vec3_of(0, 0, 1)),
                         .impulse = impulse,
                         .distance = pair->gap + pair->skin,
                         .kind = kind};
    double least = INFINITY;
    FOR_EACH_POINT (own, point, pair) {
        if (point->gap >= least) continue;
        least = point->gap;
        event.point = add(centre, point->arm);
        event.normal = own->normal;
    }
    return crm_add_event(sim, pair->a, pair->b, event);
}

/* An overlap that a pair was placed with is no crushing, unless it grows. */
static carom_status note_overlap(carom_simulation *sim, body_pair *pair)
{
    const sim_body *a = &sim->bodies.items[pair->a], *b = &sim->bodies.items[pair->b];
    const double depth = -pair->gap, allowed = 0.01 * pair->size + a->shape->blur + b->shape->blur;
    const bool placed = a->placed || b->placed;
    if (sim->options.response != CAROM_RESPONSE_PENALTY)
        pair->deepest = scalar_clamp(depth, 0, placed ? INFINITY : pair->deepest);
    if (depth <= allowed) pair->warned = false;
    if (placed && depth > allowed)
        return crm_add_pair_event(sim, pair, CAROM_EVENT_STARTED_OVERLAPPING,
                                  around_pair(sim, pair)->time, 0);
    if (pair->warned || depth <= allowed + pair->deepest + pair->thickness / 2) return CAROM_OK;
    pair->warned = true;
    return crm_add_pair_event(sim, pair, CAROM_EVENT_CRUSHED, around_pair(sim, pair)->time, 0);
}

carom_status crm_note_contacts(carom_simulation *sim)
{
    for (size_t i = 0; i < sim->engaged.count; i++) {
        body_pair *pair = engaged_pair(sim, i);
        /* A contact ends at a wider gap than it begins at, so that a tremor makes no events. */
        const double reach = pair->touching ? PARTED * pair->size : pair->slop;
        const bool touching = pair->patches.count > 0 && (pair->pressing || pair->gap <= reach);
        if (touching != pair->touching)
            TRY(crm_add_pair_event(sim, pair,
                                   touching ? CAROM_EVENT_CONTACT_BEGINS : CAROM_EVENT_CONTACT_ENDS,
                                   around_pair(sim, pair)->time, 0));
        pair->touching = touching;
        if (touching) TRY(note_overlap(sim, pair));
    }
    return CAROM_OK;
}

static carom_status sort_events(carom_simulation *sim, keyed *order, carom_event *sorted)
{
    for (size_t i = 0; i < sim->events.count; i++)
        order[i] = (keyed){key_of_number(sim->events.items[i].time), i};
    TRY(crm_sort_keyed(order, sim->events.count));
    for (size_t i = 0; i < sim->events.count; i++) sorted[i] = sim->events.items[order[i].value];
    memcpy(sim->events.items, sorted, sim->events.count * sizeof *sorted);
    return CAROM_OK;
}

carom_status crm_order_events(carom_simulation *sim)
{
    size_t ordered = 1;
    const carom_event *events = sim->events.items;
    while (ordered < sim->events.count && events[ordered - 1].time <= events[ordered].time)
        ordered++;
    if (ordered >= sim->events.count) return CAROM_OK;
    keyed *order = NULL;
    carom_event *sorted = NULL;
    carom_status status = ALLOCATE(order, sim->events.count);
    if (status == CAROM_OK) status = ALLOCATE(sorted, sim->events.count);
    if (status == CAROM_OK) status = sort_events(sim, order, sorted);
    carom_free(order);
    carom_free(sorted);
    return status;
}

carom_status carom_simulation_events(const carom_simulation *simulation, const carom_event **events,
                                     size_t *count)
{
    REQUIRE(simulation);
    REQUIRE(events);
    REQUIRE(count);
    *events = simulation->events.items;
    *count = simulation->events.count;
    return CAROM_OK;
}

carom_status crm_add_body_contact(const carom_simulation *sim, uint32_t a, uint32_t b,
                                  carom_body_contact contact, carom_body_contacts *contacts)
{
    if (crm_name_bodies(sim, a, b, &contact.bodies)) {
        contact.normal = sub(vec3_splat(0), contact.normal);
        contact.force = sub(vec3_splat(0), contact.force);
    }
    return LIST_PUSH(contacts, contact);
}

static carom_status list_contacts(const carom_simulation *sim, carom_body_contacts *contacts)
{
    const bool soft = sim->options.response == CAROM_RESPONSE_PENALTY;
    const double rate = (soft ? crm_penalty_substeps(sim) : 1) / sim->options.step;
    for (size_t i = 0; i < sim->pairs.count; i++) {
        const body_pair *pair = &sim->pairs.items[i];
        const sim_body *a = &sim->bodies.items[pair->a], *b = &sim->bodies.items[pair->b];
        FOR_EACH_POINT (own, point, pair) {
            if (point->impulse <= 0) continue;
            const vec3 normal = combined(own->own_normal, a->axes);
            const vec3 on_b = add(b->now.position, combined(point->anchors[1], b->axes));
            const carom_body_contact made = {
                .point = b->round ? add(a->now.position, point->arm) : on_b,
                .normal = normal,
                .force = scaled(along(point->friction, normal, point->impulse), rate),
                .distance = point->gap + pair->skin};
            TRY(crm_add_body_contact(sim, pair->a, pair->b, made, contacts));
        }
    }
    return crm_list_soft_contacts(sim, contacts);
}

carom_status carom_simulation_contacts(const carom_simulation *simulation,
                                       carom_body_contacts *contacts)
{
    REQUIRE(simulation);
    REQUIRE(contacts);
    contacts->count = 0;
    const carom_status status = list_contacts(simulation, contacts);
    if (status != CAROM_OK) contacts->count = 0;
    return status;
}
