/* The paths of the bodies through a substep: the first impact on them, and moving along them.
 *
 * A body in free flight follows its parabola. One that a contact presses moves at the rates that
 * the solution gave it for the end of the substep, since those are what keep the contact open. One
 * that is halted stays where it is, and keeps its speed for later. */
#include "base/parallel.h"
#include "query/time_of_impact/impact.h"
#include "sim/simulation.h"

#include <assert.h>

enum { PAIRS_PER_TASK = 64, BODIES_PER_TASK = 128 };

/* Up to this many radians, a tumbling body's turn is close to an even one. */
static const double EVEN_TURN = 0.5;

/* The effort of a sweep that is worth as much as a substep which it saves. */
static const double SUBSTEP_EFFORT = 32;

static vec3 turning_rate(const carom_simulation *sim, uint32_t slot)
{
    const sim_body *body = &sim->bodies.items[slot];
    const vec3 last = sim->rates.items[slot].spin;
    return body->pressed ? last : scaled(add(body->now.spin, last), 0.5);
}

moving_shape crm_planned_motion(const carom_simulation *sim, uint32_t slot, double span)
{
    const sim_body *body = &sim->bodies.items[slot];
    const body_rates *easing = &sim->easing.items[slot];
    if (body->halted) return crm_free_motion(body, 0);
    moving_shape motion = crm_free_motion(body, span);
    if (body->pressed) {
        motion.velocity = scaled(sim->rates.items[slot].velocity, span);
        motion.acceleration = vec3_splat(0);
    }
    motion.velocity = along(motion.velocity, easing->velocity, span);
    motion.spin = scaled(add(turning_rate(sim, slot), easing->spin), span);
    return motion;
}

/* The even turn that agrees with a body's tumbling at the start and after `share` of the span. In
 * between it has a little less energy, so it aims no further than it must. */
static vec3 even_turn(const carom_simulation *sim, uint32_t slot, double span, double *share)
{
    const sim_body *body = &sim->bodies.items[slot];
    const vec3 rate = turning_rate(sim, slot);
    *share = 1;
    if (body->halted) return vec3_splat(0);
    if (!tumbles(body)) return scaled(add(rate, sim->easing.items[slot].spin), span);
    *share = scalar_min(EVEN_TURN / (norm(rate) * span + TINY_DIVISOR), 1);
    const carom_quat end =
        crm_turn_freely(&body->own, body->now.rotation, momentum_of(body, rate), *share * span);
    return along(scaled(turn_of(quat_after(end, quat_inverse(body->now.rotation))), 1 / *share),
                 sim->easing.items[slot].spin, span);
}

typedef struct arrival {
    double share; /* Of the span. */
    size_t pair;
    bool due; /* Otherwise only the search ends there. */
} arrival;

typedef LIST(arrival) arrival_list;

static double first_awaited(const body_pair *pair, const sim_body *a, const sim_body *b,
                            const moving_shape sides[2])
{
    double first = INFINITY;
    FOR_EACH_POINT (own, point, pair) {
        if (!(own->awaited >> (point - own->points) & 1)) continue;
        const double closing = dot(
            own->normal, sub(add(sides[0].velocity, cross(sides[0].spin, point->arm)),
                             add(sides[1].velocity, cross(sides[1].spin, arm_of_b(a, b, point)))));
        const double gain = dot(own->normal, sub(sides[0].acceleration, sides[1].acceleration));
        const double speeds = closing + sqrt(closing * closing + 2 * gain * point->gap);
        if (speeds > 0) first = scalar_min(first, 2 * point->gap / speeds);
    }
    return first;
}

/* Brings `next` forward to a pair's impact, or to where the search can see no further. */
static carom_status search_pair(const carom_simulation *sim, const body_pair *pair, double span,
                                double travel, moving_shape sides[2], arrival *next)
{
    double shares[2];
    sides[0].spin = even_turn(sim, pair->a, span, &shares[0]);
    sides[1].spin = even_turn(sim, pair->b, span, &shares[1]);
    const double even = scalar_min(shares[0], shares[1]);
    if (even < scalar_min(next->share, 1)) *next = (arrival){even, next->pair, false};
    /* A pair with contacts is only kept from going too deep. */
    const bool held = pair->patches.count > 0 || pair->passing;
    const impact_goal goal = {.clearance = held ? 0 : pair->skin + crm_proximity_of(sim, pair),
                              .horizon = scalar_min(next->share, 1),
                              .skip_resting = true,
                              .slack = search_slack(pair),
                              .resting_gap = held ? search_slack(pair) : 0,
                              .most_lift = safe_travel(pair),
                              .sliding_effort = SUBSTEP_EFFORT * travel / safe_travel(pair)};
    carom_impact impact;
    TRY(crm_shape_impact(&sides[0], &sides[1], goal, &impact));
    /* A body that can be neither lifted clear nor slid along moves only as far as its contacts look
     * ahead. */
    const bool wedged = held && impact.flags & (CAROM_STARTS_IN_CONTACT | CAROM_NOT_CONVERGED);
    const double share = wedged ? scalar_max(safe_travel(pair) / travel, impact.time) : impact.time;
    if (share < next->share) *next = (arrival){share, next->pair, !wedged};
    return CAROM_OK;
}

/* A bound on how far any point of one body passes the other in the whole span. */
static double travel_of_pair(const carom_simulation *sim, const body_pair *pair, double span)
{
    const sim_body *a = &sim->bodies.items[pair->a], *b = &sim->bodies.items[pair->b];
    const body_rates *ra = &sim->rates.items[pair->a], *rb = &sim->rates.items[pair->b];
    const double of_a = !a->halted, of_b = !b->halted;
    const vec3 early = along(scaled(b->now.velocity, of_b), a->now.velocity, -of_a),
               late = along(scaled(rb->velocity, of_b), ra->velocity, -of_a);
    const double speed =
        crm_passing_speed(a, b, highest(magnitudes(early), magnitudes(late)),
                          (vec3[]){scaled(ra->spin, of_a), scaled(rb->spin, of_b)});
    const double pull =
        a->pressed != b->pressed ? norm(a->acceleration) + norm(b->acceleration) : 0;
    return span * speed + span * span * pull;
}

/* Adds an arrival for each pair that is searched, even if that is infinite. */
static carom_status search_pairs(void *data, size_t begin, size_t end, void *found)
{
    const carom_simulation *sim = data;
    arrival_list *arrivals = found;
    for (size_t i = begin; i < end; i++) {
        body_pair *pair = &sim->pairs.items[i];
        const sim_body *a = &sim->bodies.items[pair->a], *b = &sim->bodies.items[pair->b];
        const double span = around_pair(sim, pair)->span;
        if (span > 0 && pair->due) pair->due = false;
        if (span == 0 || pair->watched || (!is_active(a) && !is_active(b))) continue;
        const double travel = travel_of_pair(sim, pair, span);
        const bool searched = (pair->distant || travel > safe_travel(pair)) &&
                              pair->gap - crm_proximity_of(sim, pair) < travel;
        if (!searched && !pair->awaits) continue;
        moving_shape sides[2] = {crm_planned_motion(sim, pair->a, span),
                                 crm_planned_motion(sim, pair->b, span)};
        arrival next = {first_awaited(pair, a, b, sides), i, true};
        if (searched) TRY(search_pair(sim, pair, span, travel, sides, &next));
        TRY(LIST_PUSH(arrivals, next));
    }
    return CAROM_OK;
}

/* Halts the dynamic bodies that would meet something, with one warning for each neighbourhood. If
 * there is none left to halt, whatever still arrives is scripted, and would run through one. */
static carom_status halt_arriving(carom_simulation *sim, const arrival_list *arrivals, bool *any)
{
    const body_pair *stuck = NULL;
    *any = false;
    for (size_t i = 0; i < arrivals->count; i++) {
        const body_pair *pair = &sim->pairs.items[arrivals->items[i].pair];
        neighbourhood *around = around_pair(sim, pair);
        if (!around->halting || arrivals->items[i].share >= 1) continue;
        stuck = pair;
        for (int k = 0; k < 2; k++) {
            sim_body *body = &sim->bodies.items[k ? pair->b : pair->a];
            if (body->inverse_mass > 0 && !body->halted) *any = body->halted = true;
        }
        if (around->stirred) continue;
        around->stirred = true;
        TRY(crm_add_pair_event(sim, pair, CAROM_EVENT_TOO_MANY_IMPACTS, around->time, 0));
    }
    if (*any || !stuck) return CAROM_OK;
    return FAIL(
        CAROM_CONFLICT,
        "at time %g, %s and %s strike each other too often for one step; take shorter steps",
        around_pair(sim, stuck)->time, crm_label_body(&sim->bodies.items[stuck->a]).text,
        crm_label_body(&sim->bodies.items[stuck->b]).text);
}

/* A halted body may stand in the way of another, so halting calls for a new search. */
static carom_status find_arrivals(carom_simulation *sim, const rigid_substep *ahead,
                                  arrival_list *arrivals)
{
    for (bool halted = true; halted;) {
        arrivals->count = 0;
        TRY(PARALLEL_LIST(ahead->context, sim->pairs.count, PAIRS_PER_TASK, search_pairs, sim,
                          arrivals));
        TRY(halt_arriving(sim, arrivals, &halted));
    }
    for (int pass = 0; pass < 2; pass++)
        for (const arrival *own = arrivals->items; own < arrivals->items + arrivals->count; own++) {
            body_pair *pair = &sim->pairs.items[own->pair];
            neighbourhood *around = around_pair(sim, pair);
            around->move = scalar_min(around->move, own->share * around->span);
            pair->due = own->due && own->share * around->span == around->move;
            sim->bodies.items[pair->a].swept = sim->bodies.items[pair->b].swept = true;
        }
    return CAROM_OK;
}

carom_status crm_find_next_impacts(carom_simulation *sim, const rigid_substep *ahead)
{
    arrival_list arrivals = {0};
    const carom_status status = find_arrivals(sim, ahead, &arrivals);
    carom_free(arrivals.items);
    return status;
}

static carom_quat rotation_after(const carom_simulation *sim, uint32_t slot, double span,
                                 double time)
{
    const sim_body *body = &sim->bodies.items[slot];
    double share = 1;
    if (body->swept || !tumbles(body)) {
        const vec3 turn = even_turn(sim, slot, span, &share);
        if (time <= share * span * (1 + AMPLE_ERROR))
            return quat_unit(
                quat_after(quat_turning(scaled(turn, time / span)), body->now.rotation));
    }
    const carom_quat turned = crm_turn_freely(&body->own, body->now.rotation,
                                              momentum_of(body, turning_rate(sim, slot)), time);
    return quat_after(quat_turning(scaled(sim->easing.items[slot].spin, time)), turned);
}

static void move_body(carom_simulation *sim, uint32_t slot, double span, double time)
{
    sim_body *body = &sim->bodies.items[slot];
    const body_rates *last = &sim->rates.items[slot];
    rigid_state *now = &body->now;
    const vec3 travel = body->pressed ? scaled(last->velocity, time)
                                      : travel_of(now->velocity, body->acceleration, time);
    const vec3 spin = along(now->spin, sub(last->spin, now->spin), time / span);
    const vec3 momentum = tumbles(body) ? momentum_of(body, spin) : spin;
    if (!body->halted) {
        now->rotation = rotation_after(sim, slot, span, time);
        now->position = add(now->position, along(travel, sim->easing.items[slot].velocity, time));
    }
    now->velocity = along(now->velocity, sub(last->velocity, now->velocity), time / span);
    crm_refresh_body(body, sim->options.gravity);
    now->spin = tumbles(body) ? applied(&body->inverse_inertia, momentum) : spin;
}

carom_status crm_check_paths(const carom_simulation *sim)
{
    for (uint32_t slot = 0; slot < sim->bodies.count; slot++) {
        const sim_body *body = &sim->bodies.items[slot];
        const body_rates *last = &sim->rates.items[slot];
        const double span = around_body(sim, body)->span;
        /* No speed on the way exceeds those at its ends. */
        const vec3 speeds = add(highest(magnitudes(body->now.velocity), magnitudes(last->velocity)),
                                magnitudes(sim->easing.items[slot].velocity));
        if (vec3_in_range(last->velocity) && vec3_in_range(speeds) &&
            vec3_in_range(along(magnitudes(body->now.position), speeds, span)) &&
            (norm(last->spin) + norm(body->now.spin) + norm(sim->easing.items[slot].spin)) * span <=
                CAROM_MAX_TURN)
            continue;
        return FAIL(CAROM_CONFLICT, "at time %g, %s is too far away or too fast to go on",
                    around_body(sim, body)->time, crm_label_body(body).text);
    }
    return CAROM_OK;
}

static carom_status move_range(void *data, size_t begin, size_t end)
{
    carom_simulation *sim = data;
    for (uint32_t slot = (uint32_t)begin; slot < end; slot++) {
        const sim_body *body = &sim->bodies.items[slot];
        const neighbourhood *around = around_body(sim, body);
        assert(around->move >= 0 && around->move <= around->span);
        if (around->span > 0 && is_active(body)) move_body(sim, slot, around->span, around->move);
    }
    return CAROM_OK;
}

/* The context cannot cancel, so nothing fails. */
void crm_move_bodies(carom_simulation *sim, const rigid_substep *ahead)
{
    (void)crm_parallel_for(ahead->context, sim->bodies.count, BODIES_PER_TASK, move_range, sim);
}
