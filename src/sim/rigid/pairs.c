/* The broad phase of a simulation. Boxes have room to spare, and all pairs are found afresh
 * whenever a body is about to leave its own. */
#include "base/sort.h"
#include "bounds/broad_phase/box_pairs.h"
#include "query/contact/bearing.h"
#include "query/contact/revolved.h"
#include "sim/simulation.h"

/* The size of a pair with a point: this part of the other body's radius, or of the unit of length
 * if that has none. */
static const double POINT_SIZE = 1e-3;

/* Parts of a body's radius: by how much its box must clear it, and by how much it is made to. */
static const double CLEARANCE = 0.02, ROOM = 0.08;

/* A part of its radius: a body that travels less in a substep is slow. */
static const double SLOW = 0.1;

/* The overlap that is left alone, under the event response and the others: parts of a pair's size.
 * For thin shapes, that counts as at most SLENDER times the depth of their material. */
static const double EVENT_SLOP = 4e-6, USUAL_SLOP = 5e-4, SLENDER = 40;

/* Concave shapes are far cheaper to measure apart than in overlap, so they rest this part of that
 * size apart. */
static const double CONCAVE_SKIN = 1e-4;

/* Two things with no thickness cannot tell which side of each other they are on, once they touch.
 * So a skin makes a pair's material up to this part of its size. */
static const double LEAST_CORE = 5e-4;

enum { PAIRS_AHEAD = 6 };

moving_shape crm_free_motion(const sim_body *body, double span)
{
    return (moving_shape){body->shape,
                          placement_of(body),
                          scaled(body->now.velocity, span),
                          scaled(body->now.spin, span),
                          scaled(body->acceleration, span * span),
                          body->centre};
}

/* A hull fills little of its turned bounds, and each needless pair is passed over many times. */
static aabb posed_box_of(const carom_shape *shape, const placement *at, double padding)
{
    if (shape->type != CAROM_CONVEX) return crm_posed_box(shape, at, padding);
    transform centred = at->frame;
    centred.origin = transform_point(&at->frame, shape->centre);
    return aabb_grown(crm_shape_tight_box(shape, &centred),
                      padding + posed_slack(shape, at, padding));
}

static aabb box_of(const carom_simulation *sim, const sim_body *body, moving_shape motion,
                   double share)
{
    const double radius = body->radius < INFINITY ? body->radius : 0;
    const double reach = body->filter.padding + share * radius + sim->options.proximity;
    if (body->swing == 0) motion.spin = vec3_splat(0);
    return crm_swept_box(&motion, posed_box_of(body->shape, &motion.at, reach));
}

static bool holds(aabb outer, aabb inner)
{
    return vec3_equal(lowest(outer.lower, inner.lower), outer.lower) &&
           vec3_equal(highest(outer.upper, inner.upper), outer.upper);
}

void crm_describe_pair(const carom_simulation *sim, body_pair *pair)
{
    const sim_body *a = &sim->bodies.items[pair->a], *b = &sim->bodies.items[pair->b];
    const pair_rule rule = crm_rule_for(sim, pair->a, pair->b);
    pair->restitution = rule.restitution;
    pair->friction = rule.friction;
    pair->size = b->radius > 0                           ? b->radius
                 : a->radius > 0 && a->radius < INFINITY ? POINT_SIZE * a->radius
                                                         : POINT_SIZE;
    pair->thickness = scalar_clamp(a->core + b->core, 0.01 * pair->size, pair->size);
    pair->turns = a->rolling + a->spinning + b->rolling + b->spinning > 0;
    pair->watched = a->sensor || b->sensor || a->mass + b->mass == 0;
    const bool exact = sim->options.response == CAROM_RESPONSE_EVENT;
    const double padding = scalar_max(LEAST_CORE * pair->size - a->core - b->core, 0),
                 size = scalar_min(pair->size, SLENDER * (a->core + b->core + padding));
    const bool apart =
        sim->options.response == CAROM_RESPONSE_IMPULSE && crm_needs_skin(a->shape, b->shape);
    pair->by_rings = !exact && crm_suits_revolved_contacts(a->shape, b->shape);
    pair->skin = a->filter.padding + b->filter.padding +
                 scalar_max(apart ? CONCAVE_SKIN * size : 0, padding);
    pair->slop = size * (exact ? EVENT_SLOP : apart ? CONCAVE_SKIN : USUAL_SLOP);
    if (sim->options.response == CAROM_RESPONSE_PENALTY)
        pair->damping_ratio = crm_damping_ratio(rule.restitution);
}

static body_pair new_pair(const carom_simulation *sim, carom_index_pair slots)
{
    const bool larger = sim->bodies.items[slots.a].radius >= sim->bodies.items[slots.b].radius;
    body_pair pair = {.a = larger ? slots.a : slots.b,
                      .b = larger ? slots.b : slots.a,
                      .measured.rotation.w = 1,
                      .covered = -1,
                      .onset = -1};
    crm_describe_pair(sim, &pair);
    return pair;
}

static bool may_meet(const carom_simulation *sim, carom_index_pair slots)
{
    const sim_body *a = &sim->bodies.items[slots.a], *b = &sim->bodies.items[slots.b];
    return (a->mass + b->mass > 0 || is_active(a) || is_active(b)) &&
           !crm_rule_for(sim, slots.a, slots.b).ignored;
}

/* Drops the pairs from `*old` on whose keys are below `key`. There must be room for their events.
 */
static void drop_pairs_below(carom_simulation *sim, uint64_t key, size_t *old)
{
    for (; *old < sim->pairs.count; ++*old) {
        const body_pair *pair = &sim->pairs.items[*old];
        if (key_of_pair(pair) >= key) return;
        if (pair->touching)
            (void)crm_add_pair_event(sim, pair, CAROM_EVENT_CONTACT_ENDS,
                                     scalar_max(around_pair(sim, pair)->time, sim->time), 0);
        carom_free(pair->patches.items);
    }
}

/* Both lists are sorted, and nothing can fail once there is room. The pairs go back and forth
 * between two arrays, because fresh memory for a large pile's pairs takes longer to map than to
 * fill. */
static carom_status merge_pairs(carom_simulation *sim, const carom_index_pairs *found)
{
    TRY(LIST_RESERVE(&sim->events, sim->pairs.count));
    /* A checkpoint counts on the room for pairs never shrinking. */
    sim->spare_pairs.count = 0;
    if (sim->spare_pairs.capacity < sim->pairs.capacity ||
        sim->spare_pairs.capacity < found->count) {
        carom_free(sim->spare_pairs.items);
        sim->spare_pairs = (pair_list){0};
        const size_t room = found->count > sim->pairs.capacity ? found->count + found->count / 4
                                                               : sim->pairs.capacity;
        TRY(ALLOCATE(sim->spare_pairs.items, room));
        sim->spare_pairs.capacity = room;
    }
    pair_list merged = sim->spare_pairs;
    size_t old = 0;
    for (size_t i = 0; i < found->count; i++) {
        const uint64_t key = pair_key(found->items[i].a, found->items[i].b);
        if (old + PAIRS_AHEAD < sim->pairs.count)
            prefetch_bytes(&sim->pairs.items[old + PAIRS_AHEAD], sizeof(body_pair));
        drop_pairs_below(sim, key, &old);
        if (old < sim->pairs.count && key_of_pair(&sim->pairs.items[old]) == key)
            merged.items[merged.count++] = sim->pairs.items[old++];
        else if (may_meet(sim, found->items[i]))
            merged.items[merged.count++] = new_pair(sim, found->items[i]);
    }
    drop_pairs_below(sim, UINT64_MAX, &old);
    sim->spare_pairs = sim->pairs;
    sim->pairs = merged;
    return CAROM_OK;
}

static carom_status list_pairs(carom_simulation *sim, carom_context *context, uint32_t *slots,
                               carom_index_pairs *found)
{
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < sim->bodies.count; slot++)
        if (sim->bodies.items[slot].shape) slots[count++] = slot;
    const slot_boxes boxes = {sim->boxes.items, slots, 0};
    TRY(crm_box_pairs(context, &(box_source){crm_read_slot_boxes, &boxes, count}, found));
    for (size_t i = 0; i < found->count; i++)
        found->items[i] = (carom_index_pair){slots[found->items[i].a], slots[found->items[i].b]};
    TRY(crm_sort_pairs(found));
    return merge_pairs(sim, found);
}

static bool may_have_moved(const carom_simulation *sim, const sim_body *body)
{
    return body->shape && ((is_active(body) && around_body(sim, body)->meeting) || body->placed);
}

/* A slow body's box also allows for the next steps. */
static moving_shape prolonged(const sim_body *body, moving_shape motion, double steps)
{
    if (norm(motion.velocity) >= SLOW * body->radius) return motion;
    motion.velocity = scaled(motion.velocity, steps);
    motion.acceleration = scaled(motion.acceleration, steps * steps);
    motion.spin = scaled(motion.spin, steps);
    return motion;
}

/* One new box costs a search for all pairs. So its neighbours that would soon need one get it too.
 */
static void renew_boxes(carom_simulation *sim, motion_source *motion_of)
{
    for (size_t i = 0; i < sim->neighbourhoods.count; i++)
        sim->neighbourhoods.items[i].outgrown = false;
    for (uint32_t slot = 0; slot < sim->bodies.count; slot++) {
        const sim_body *body = &sim->bodies.items[slot];
        neighbourhood *around = around_body(sim, body);
        if (around->outgrown || !may_have_moved(sim, body)) continue;
        const aabb needed = box_of(sim, body, motion_of(sim, slot, around->span), CLEARANCE);
        around->outgrown = !holds(sim->boxes.items[slot], needed);
        sim->pairs_are_stale |= around->outgrown;
    }
    for (uint32_t slot = 0; slot < sim->bodies.count && sim->pairs_are_stale; slot++) {
        const sim_body *body = &sim->bodies.items[slot];
        const neighbourhood *around = around_body(sim, body);
        if (!around->outgrown || !may_have_moved(sim, body)) continue;
        const moving_shape motion = motion_of(sim, slot, around->span);
        aabb *box = &sim->boxes.items[slot];
        if (!holds(*box, box_of(sim, body, prolonged(body, motion, 2), (CLEARANCE + ROOM) / 2)))
            *box = box_of(sim, body, prolonged(body, motion, 3), ROOM);
    }
}

carom_status crm_find_pairs(carom_simulation *sim, const rigid_substep *ahead,
                            motion_source *motion_of)
{
    renew_boxes(sim, motion_of);
    if (!sim->pairs_are_stale) return CAROM_OK;
    uint32_t *slots = NULL;
    carom_index_pairs found = {0};
    TRY(ALLOCATE(slots, sim->bodies.count));
    const carom_status status = list_pairs(sim, ahead->context, slots, &found);
    sim->pairs_are_stale = status != CAROM_OK;
    carom_free(slots);
    carom_free(found.items);
    return status;
}
