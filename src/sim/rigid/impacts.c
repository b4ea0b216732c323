/* Impacts take no time, and are resolved in *passes*. Each takes together all the points that are
 * closing, so a ball that strikes two others treats them alike. It leaves out those that merely
 * touch, so a blow travels along a row of bodies as it does in a Newton's cradle (Smith, Kaufman,
 * Vouga, Tamstorf and Grinspun, 2012). */
#include "base/disjoint_sets.h"
#include "base/sort.h"
#include "sim/rigid/poisson.h"

enum { PRECISE_PASSES = 256, COARSE_PASSES = 4, COARSE_SWEEPS = 20 };

/* The overlap past which a pair does not bounce, as a part of its size. */
static const double CRUSHED = 0.02;

/* A pair that is struck in the current pass. */
typedef struct blow {
    body_pair *pair;
    size_t first, count; /* Of its patches. */
    lane_rates rates[2]; /* A dynamic body's are those in its own `blow`. */
    bool reported_only;
} blow;

typedef struct striker {
    carom_simulation *sim;
    uint32_t pass;
    LIST(blow) blows;
    LIST(struck_patch) patches, together;
    LIST(keyed) order; /* The blows, by the first that they are joined to through their bodies. */
    disjoint_sets sets;
} striker;

/* A body that is being crushed would bounce from side to side without end. One that only whirls
 * has come as deep as the search for impacts allows. */
static double restitution_now(const body_pair *pair, const patch *own)
{
    const double allowed =
        CRUSHED * pair->size + pair->bottom + (pair->pressing ? 0 : search_slack(pair));
    return pair->gap + pair->skin < -allowed ? 0 : own->restitution;
}

/* The bits of a patch's points that take part in an impact now. Those of the others that are on
 * their way to one become awaited. */
static unsigned points_at_impact(const carom_simulation *sim, const neighbourhood *around,
                                 const body_pair *pair, patch *own, bool *struck)
{
    const sim_body *a = &sim->bodies.items[pair->a], *b = &sim->bodies.items[pair->b];
    /* An awaited point of a round shape may yet pass by, so it has to come near. */
    const double early = pair->by_rings ? scalar_min(pair->gap, pair->slop) : pair->gap;
    const double touch =
        pair->slop + scalar_max(pair->due ? early : 0, crm_proximity_of(sim, pair));
    double slow = crm_resting_speed(sim, pair, own->normal);
    if (sim->options.response == CAROM_RESPONSE_PENALTY)
        slow = scalar_max(slow, crm_bottoming_speed(sim, pair));
    const bool plastic = restitution_now(pair, own) == 0;
    unsigned bits = own->awaited = 0;
    for (unsigned k = 0; k < own->count; k++) {
        const contact_point *point = &own->points[k];
        const double closing = closing_at(a, b, own->normal, point);
        const bool arrives =
            closing > slow + sim->options.step * fabs(dot(point->swerve, own->normal)) &&
            point->gap < touch + closing * around->span;
        if (point->gap <= touch || (arrives && !around->precise)) {
            if (plastic || closing > 0) bits |= 1U << k;
            *struck |= arrives;
        } else if (arrives) {
            own->awaited |= 1U << k;
        }
    }
    return bits;
}

static carom_status add_patch(striker *s, const body_pair *pair, const patch *own, unsigned bits)
{
    const sim_body *a = &s->sim->bodies.items[pair->a], *b = &s->sim->bodies.items[pair->b];
    TRY(LIST_RESERVE(&s->patches, 1));
    struck_patch *made = &s->patches.items[s->patches.count++];
    *made = (struck_patch){.rows = {.normal = dvec3_splat(own->normal),
                                    .friction = own->friction,
                                    .turning = {scalar_max(a->rolling, b->rolling),
                                                scalar_max(a->spinning, b->spinning)}},
                           .restitution = restitution_now(pair, own)};
    set_side(&made->rows, 0, 0, a->inverse_mass, &a->inverse_inertia);
    set_side(&made->rows, 0, 1, b->inverse_mass, &b->inverse_inertia);
    FOR_EACH_BIT (k, bits)
        made->rows.points[made->count++] = (point_row){
            .arms = {dvec3_splat(own->points[k].arm), dvec3_splat(arm_of_b(a, b, &own->points[k]))},
            .slip = dvec3_splat(along(own->belt, own->normal, -dot(own->belt, own->normal)))};
    return CAROM_OK;
}

/* In a crowd, a plastic impact is left to the solution of all contacts, and is only reported. */
static carom_status look_at(striker *s, const neighbourhood *around, body_pair *pair)
{
    bool plastic = true, struck = false;
    for (size_t i = 0; i < pair->patches.count && pair->bounces; i++)
        plastic &= restitution_now(pair, &pair->patches.items[i]) == 0;
    blow made = {pair, s->patches.count,
                 .reported_only = plastic && !around->precise &&
                                  s->sim->options.response != CAROM_RESPONSE_PENALTY};
    if (made.reported_only &&
        (pair->pressing || pair->touching || s->pass > 1 || around->rounds > 1))
        return CAROM_OK;
    pair->awaits = false;
    for (size_t i = 0; i < pair->patches.count; i++) {
        (void)points_at_impact(s->sim, around, pair, &pair->patches.items[i], &struck);
        pair->awaits |= pair->patches.items[i].awaited != 0;
    }
    if (!struck || (plastic && s->pass > 2)) return CAROM_OK;
    for (size_t i = 0; i < pair->patches.count; i++) {
        const unsigned bits =
            points_at_impact(s->sim, around, pair, &pair->patches.items[i], &struck);
        if (bits) TRY(add_patch(s, pair, &pair->patches.items[i], bits));
    }
    made.count = s->patches.count - made.first;
    return LIST_PUSH(&s->blows, made);
}

static carom_status find_blows(striker *s)
{
    const carom_simulation *sim = s->sim;
    s->blows.count = s->patches.count = 0;
    for (size_t i = 0; i < sim->engaged.count; i++) {
        body_pair *pair = engaged_pair(sim, i);
        if (pair->patches.count == 0) continue;
        const sim_body *a = &sim->bodies.items[pair->a], *b = &sim->bodies.items[pair->b];
        const neighbourhood *around = around_pair(sim, pair);
        const bool looked_at = s->pass == 1 ? around->meeting && !around->stirred
                                            : a->jolt + 1 == s->pass || b->jolt + 1 == s->pass;
        if (looked_at && a->inverse_mass + b->inverse_mass > 0 &&
            s->pass <=
                (around->precise ? PRECISE_PASSES + around->precise_substeps : COARSE_PASSES))
            TRY(look_at(s, around, pair));
    }
    return CAROM_OK;
}

static sim_body *body_in(const striker *s, const blow *own, int side)
{
    return &s->sim->bodies.items[side ? own->pair->b : own->pair->a];
}

static carom_status join_blows(striker *s)
{
    carom_free(s->sets.links);
    s->sets.links = NULL;
    s->order.count = 0;
    TRY(sets_create(&s->sets, (uint32_t)s->blows.count));
    for (uint32_t i = 0; i < s->blows.count; i++) {
        blow *own = &s->blows.items[i];
        for (int side = 0; side < 2; side++) {
            sim_body *body = body_in(s, own, side);
            lane_rates *rates = &own->rates[side];
            *rates = (lane_rates){dvec3_splat(body->now.velocity), dvec3_splat(body->now.spin)};
            if (body->inverse_mass > 0 && !own->reported_only) {
                if (body->jolt != s->pass) body->blow = 2 * i + (uint32_t)side;
                body->jolt = s->pass;
                rates = &s->blows.items[body->blow / 2].rates[body->blow % 2];
                (void)sets_join(s->sets, i, body->blow / 2, false);
            }
            for (size_t k = 0; k < own->count; k++)
                s->patches.items[own->first + k].sides[side] = rates;
        }
    }
    for (uint32_t i = 0; i < s->blows.count; i++)
        TRY(LIST_PUSH(&s->order, (keyed){sets_find(s->sets, i).root, i}));
    return crm_sort_keyed(s->order.items, s->order.count);
}

static carom_event event_of(const carom_simulation *sim, const blow *own,
                            const struck_patch *patches)
{
    vec3 arm = vec3_splat(0), push = arm;
    double total = TINY_DIVISOR;
    for (const struck_patch *at = patches; at < patches + own->count; at++)
        for (const point_row *row = at->rows.points; row < at->rows.points + at->count; row++) {
            arm = along(arm, dvec3_lane(row->arms[0], 0), row->impulse);
            push = along(push, dvec3_lane(at->rows.normal, 0), row->impulse);
            total += row->impulse;
        }
    const body_pair *pair = own->pair;
    return (carom_event){.time = around_pair(sim, pair)->time,
                         .point = along(sim->bodies.items[pair->a].now.position, arm, 1 / total),
                         .normal = unit_or(push, dvec3_lane(patches->rows.normal, 0)),
                         .impulse = norm(push),
                         .distance = pair->gap + pair->skin,
                         .kind = CAROM_EVENT_IMPACT};
}

/* Changes nothing unless it can change all. */
static carom_status strike(striker *s, const keyed *joined, size_t count)
{
    carom_simulation *sim = s->sim;
    neighbourhood *around = around_pair(sim, s->blows.items[joined->value].pair);
    TRY(LIST_RESERVE(&sim->events, count));
    s->together.count = 0;
    for (size_t i = 0; i < count; i++) {
        const blow *own = &s->blows.items[joined[i].value];
        for (size_t k = 0; k < own->count; k++)
            TRY(LIST_PUSH(&s->together, s->patches.items[own->first + k]));
    }
    crm_solve_impact(s->together.items, s->together.count,
                     around->precise || count == 1 ? MOST_IMPACT_SWEEPS : COARSE_SWEEPS);
    for (size_t i = 0; i < 2 * count; i++) {
        const blow *own = &s->blows.items[joined[i / 2].value];
        if (!vec3_in_range(dvec3_lane(own->rates[i % 2].velocity, 0)) ||
            !vec3_in_range(dvec3_lane(own->rates[i % 2].spin, 0)))
            return FAIL(CAROM_CONFLICT, "at time %g, an impact makes %s too fast to go on",
                        around->time, crm_label_body(body_in(s, own, (int)(i % 2))).text);
    }
    const struck_patch *patches = s->together.items;
    for (size_t i = 0; i < count; i++) {
        const blow *own = &s->blows.items[joined[i].value];
        for (int side = 0; side < 2 && !own->reported_only; side++) {
            if (body_in(s, own, side)->inverse_mass == 0) continue;
            body_in(s, own, side)->now.velocity = dvec3_lane(patches->sides[side]->velocity, 0);
            body_in(s, own, side)->now.spin = dvec3_lane(patches->sides[side]->spin, 0);
            around->stirred = true;
        }
        const carom_event event = event_of(sim, own, patches);
        if (event.impulse > 0) TRY(crm_add_event(sim, own->pair->a, own->pair->b, event));
        patches += own->count;
    }
    return CAROM_OK;
}

static carom_status take_passes(striker *s)
{
    for (s->pass = 1;; s->pass++) {
        TRY(find_blows(s));
        if (s->blows.count == 0) return CAROM_OK;
        TRY(join_blows(s));
        const keyed *order = s->order.items;
        for (size_t first = 0, end = 0; first < s->order.count; first = end) {
            while (end < s->order.count && order[end].key == order[first].key) end++;
            TRY(strike(s, order + first, end - first));
        }
    }
}

carom_status crm_resolve_impacts(carom_simulation *sim)
{
    for (size_t i = 0; i < sim->bodies.count; i++) sim->bodies.items[i].jolt = 0;
    striker s = {.sim = sim};
    const carom_status status = take_passes(&s);
    void *const blocks[] = {s.blows.items, s.patches.items, s.together.items, s.order.items,
                            s.sets.links};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) carom_free(blocks[i]);
    return status;
}
