/* Takes out the patches that are not to be solved: those at seams between bodies, and those that
 * the caller's callback drops. */
#include "shape/nearest.h"
#include "sim/simulation.h"

/* The cosine above which two normals are one, and the part of a pair's size at which a surface is
 * probed for whether it rises. */
static const double SAME_NORMAL = 1 - 1e-9, PROBED_HEIGHT = 0.1;

/* The pairs that press or are about to, as a chain for each body. A link is twice a pair, plus its
 * side. */
typedef struct pair_chains {
    uint32_t *last;    /* For each slot. */
    uint32_t *earlier; /* For each link. */
} pair_chains;

static carom_status link_pairs(const carom_simulation *sim, pair_chains *chains)
{
    TRY(ALLOCATE(chains->last, sim->bodies.count));
    TRY(ALLOCATE(chains->earlier, 2 * sim->engaged.count));
    memset(chains->last, 0xff, sim->bodies.count * sizeof *chains->last);
    for (uint32_t link = 0; link < 2 * sim->engaged.count; link++) {
        const body_pair *pair = engaged_pair(sim, link / 2);
        if (!pair->pressing && !pair->arriving) continue;
        uint32_t *last = &chains->last[link % 2 ? pair->b : pair->a];
        chains->earlier[link] = *last;
        *last = link;
    }
    return CAROM_OK;
}

/* Where one side of a pair has a point, measured from another body's centre. */
static vec3 place_on(const carom_simulation *sim, const body_pair *pair, const contact_point *point,
                     int side, const sim_body *from)
{
    const sim_body *body = &sim->bodies.items[side ? pair->b : pair->a];
    return add(sub(body->now.position, from->now.position),
               combined(point->anchors[side], body->axes));
}

/* The surface on which a body lies, measured from its centre. */
typedef struct ground {
    vec3 up;
    double level, sunk;
} ground;

/* Whether a patch of the body on one `side` only meets something that carries its ground on. */
static bool is_level_with(const carom_simulation *sim, const body_pair *pair, const patch *own,
                          int side, ground under)
{
    const sim_body *body = &sim->bodies.items[side ? pair->b : pair->a],
                   *other = &sim->bodies.items[side ? pair->a : pair->b];
    if ((side ? 1 : -1) * dot(own->normal, under.up) > SAME_NORMAL) return false;
    for (const contact_point *point = own->points; point < own->points + own->count; point++)
        if (dot(place_on(sim, pair, point, !side, body), under.up) > under.level + pair->slop ||
            dot(place_on(sim, pair, point, side, body), under.up) <
                under.level - under.sunk - pair->slop)
            return false;
    /* The foot of a ramp is level with the ground too. */
    for (const contact_point *point = own->points; point < own->points + own->count; point++) {
        const double height = PROBED_HEIGHT * pair->size;
        const vec3 place = place_on(sim, pair, point, !side, body);
        const vec3 above = add(along(place, under.up, under.level - dot(place, under.up) + height),
                               sub(body->now.position, other->now.position));
        const vec3 seen =
            add(projected(above, other->axes), sub(other->centre, other->shape->centre));
        if (crm_shape_nearest(other->shape, seen).distance < height - pair->slop) return false;
    }
    return true;
}

/* A body that slides over flush tiles meets the side of the next one, which its ground hides. */
static bool is_at_seam(const carom_simulation *sim, const pair_chains *chains,
                       const body_pair *pair, const patch *own, int side)
{
    const uint32_t slot = side ? pair->b : pair->a;
    const sim_body *body = &sim->bodies.items[slot];
    if (body->mass == 0) return false;
    for (uint32_t link = chains->last[slot]; link != CAROM_NO_INDEX; link = chains->earlier[link]) {
        const body_pair *other = engaged_pair(sim, link / 2);
        for (size_t i = 0; i < other->patches.count && other != pair; i++) {
            const patch *bed = &other->patches.items[i];
            const int on_top = (int)(link % 2);
            const vec3 up = scaled(bed->normal, on_top ? 1 : -1);
            const ground under = {up, dot(place_on(sim, other, bed->points, !on_top, body), up),
                                  scalar_max(-other->gap - other->skin, 0)};
            if (is_level_with(sim, pair, own, side, under)) return true;
        }
    }
    return false;
}

static carom_status check_changes(const carom_contact_patch *seen)
{
    TRY(crm_check_material(seen->restitution, seen->friction));
    TRY(crm_check_vector(seen->surface_velocity_a, "surface velocity"));
    TRY(crm_check_vector(seen->surface_velocity_b, "surface velocity"));
    TRY(crm_check_vector(seen->normal, "normal"));
    return squared(seen->normal) > NO_SQUARE ? CAROM_OK
                                             : FAIL(CAROM_INVALID_INPUT, "the normal is zero");
}

static carom_status ask_caller(const carom_simulation *sim, body_pair *pair, patch *own, bool *kept)
{
    const sim_body *a = &sim->bodies.items[pair->a], *b = &sim->bodies.items[pair->b];
    carom_contact_patch seen = {.time = around_pair(sim, pair)->time,
                                .count = own->count,
                                .friction = own->friction,
                                .restitution = own->restitution};
    const double sign = crm_name_bodies(sim, pair->a, pair->b, &seen.bodies) ? -1 : 1;
    seen.normal = scaled(own->normal, sign);
    for (uint32_t k = 0; k < own->count; k++) {
        seen.points[k] = add(a->now.position, own->points[k].arm);
        seen.distances[k] = own->points[k].gap + pair->skin;
    }
    seen.velocity = scaled(
        sub(velocity_at(b, arm_of_b(a, b, own->points)), velocity_at(a, own->points->arm)), sign);
    *kept = sim->callback(sim->callback_user, &seen);
    if (!*kept) return CAROM_OK;
    if (check_changes(&seen) != CAROM_OK)
        return FAIL(CAROM_INVALID_INPUT, "in the contact callback for %s and %s, %s",
                    crm_label_body(a).text, crm_label_body(b).text, carom_last_error());
    if (!vec3_equal(seen.normal, scaled(own->normal, sign)))
        own->normal = scaled(seen.normal, sign / norm(seen.normal));
    own->friction = seen.friction;
    own->restitution = seen.restitution;
    pair->bounces |= seen.restitution > 0;
    own->belt = scaled(sub(seen.surface_velocity_a, seen.surface_velocity_b), sign);
    return CAROM_OK;
}

/* The pair must then be measured afresh in the next substep. */
static void drop_patch(body_pair *pair, size_t index)
{
    patch *items = pair->patches.items;
    memmove(items + index, items + index + 1, (--pair->patches.count - index) * sizeof *items);
    pair->passing = true;
    pair->covered = -1;
    pair->gap = 0;
    FOR_EACH_POINT (own, point, pair) pair->gap = scalar_min(pair->gap, point->gap);
}

static carom_status screen(carom_simulation *sim, pair_chains *chains)
{
    for (size_t i = 0; i < sim->engaged.count; i++) {
        body_pair *pair = engaged_pair(sim, i);
        if (pair->patches.count == 0 || !(pair->arriving || sim->callback)) continue;
        const neighbourhood *around = around_pair(sim, pair);
        for (size_t k = pair->patches.count; k-- > 0 && around->meeting;) {
            patch *own = &pair->patches.items[k];
            bool kept = true;
            if (is_about_to_press(&sim->bodies.items[pair->a], &sim->bodies.items[pair->b], own,
                                  pair->slop + crm_proximity_of(sim, pair), around->span)) {
                if (!chains->last) TRY(link_pairs(sim, chains));
                kept = !is_at_seam(sim, chains, pair, own, 0) &&
                       !is_at_seam(sim, chains, pair, own, 1);
            }
            if (kept && sim->callback) TRY(ask_caller(sim, pair, own, &kept));
            if (!kept) drop_patch(pair, k);
        }
    }
    return CAROM_OK;
}

carom_status crm_screen_contacts(carom_simulation *sim)
{
    pair_chains chains = {0};
    const carom_status status = screen(sim, &chains);
    carom_free(chains.last);
    carom_free(chains.earlier);
    return status;
}

carom_status carom_simulation_set_contact_callback(carom_simulation *simulation,
                                                   carom_contact_callback *callback, void *user)
{
    REQUIRE(simulation);
    simulation->callback = callback;
    simulation->callback_user = user;
    for (size_t i = 0; i < simulation->bodies.count; i++)
        if (simulation->bodies.items[i].asleep) crm_wake(simulation, &simulation->bodies.items[i]);
    return CAROM_OK;
}
