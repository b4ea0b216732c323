/* The loop that moves time on.
 *
 * All three responses go through the same *substep*: find the contacts, resolve the impacts that
 * are due, solve the lasting contacts for the rest of the step, and move along the resulting paths
 * as far as the next impact. The event response takes a substep for every impact. The impulse
 * response does so while that is cheap, and after that only for what could tunnel. The penalty
 * response takes short substeps, and has springs in place of all impacts but those that are too
 * hard for them.
 *
 * The neighbourhoods take their substeps side by side, each as far as its own next impact.
 *
 * No substep goes unswept. Once a step has taken very many, the bodies that still have an impact
 * ahead are halted until the next step. A scripted body cannot be halted, and may stop the run. */
#include "base/context.h"
#include "base/interrupt.h"
#include "base/parallel.h"
#include "query/contact/bearing.h"
#include "sim/checkpoint.h"
#include "sim/deformable/system.h"
#include "sim/simulation.h"

/* A part of a substep: what is left of a step when it counts as over. */
static const double REMAINDER = 0x1p-32;

enum {
    COARSE_SUBSTEPS = 1024, /* After the precise ones. */
    MOST_ROUNDS = 3,
};

/* Contacts are solved as if they moved on straight lines. So among a few bodies, one that has any
 * turns by at most this many radians in a substep, and slides over the facets of a concave shape by
 * at most this part of the pair's thickness, as long as the substep is this part of a step. */
static const double MOST_TURN = 0.1, MOST_SLIDE = 0.06, SHORTEST_SPAN = 1.0 / 16;

/* A part of a step. Times that are this near are one. */
static const double INSTANT = 1e-9;

static moving_shape present_motion(const carom_simulation *sim, uint32_t slot, double span)
{
    return crm_free_motion(&sim->bodies.items[slot], span);
}

#define FOR_EACH_NEIGHBOURHOOD(own, sim)                                                           \
    for (neighbourhood * (own) = (sim)->neighbourhoods.items + STILL + 1;                          \
         (own) < (sim)->neighbourhoods.items + (sim)->neighbourhoods.count; (own)++)

/* An impact may send its bodies towards others, which calls for another round. */
static carom_status meet(carom_simulation *sim, const rigid_substep *ahead)
{
    for (bool again = true; again;) {
        TRY(crm_find_pairs(sim, ahead, present_motion));
        TRY(crm_find_contacts(sim, ahead));
        TRY(crm_screen_contacts(sim));
        crm_wake_touched(sim);
        FOR_EACH_NEIGHBOURHOOD (own, sim)
            own->meeting &= own->stirred || own->rounds++ < MOST_ROUNDS;
        TRY(crm_resolve_impacts(sim));
        again = false;
        FOR_EACH_NEIGHBOURHOOD (own, sim) {
            again |= own->meeting = own->stirred;
            own->stirred = false;
        }
    }
    FOR_EACH_NEIGHBOURHOOD (own, sim) own->meeting = own->span > 0;
    return CAROM_OK;
}

typedef struct stepper {
    carom_simulation *sim;
    rigid_substep ahead;
    double until;
    /* The start of the step, once several neighbourhoods are about to be at different times. */
    checkpoint start;
    bool saved;
} stepper;

static bool has_arrived(const stepper *s, double time)
{
    return s->until - time <= ROUNDINGS(8) * s->until + REMAINDER * s->ahead.span;
}

static double instant_at(const carom_simulation *sim, double time)
{
    return INSTANT * sim->options.step + ROUNDINGS(32) * time;
}

static void stop_if_arrived(const carom_simulation *sim, sim_body *body, double time)
{
    if (!body->shape || body->stop_time > time + instant_at(sim, time)) return;
    body->now.velocity = body->now.spin = vec3_splat(0);
    body->stop_time = INFINITY;
}

/* A substep ends where a steered body arrives. */
static void heed_arrivals(const carom_simulation *sim)
{
    for (sim_body *body = sim->bodies.items; body < sim->bodies.items + sim->bodies.count; body++) {
        neighbourhood *around = around_body(sim, body);
        if (body->stop_time == INFINITY || around->span == 0) continue;
        stop_if_arrived(sim, body, around->time);
        const double left = body->stop_time - around->time;
        if (left < around->span - instant_at(sim, around->time)) around->move = around->span = left;
    }
}

/* Returns whether any neighbourhood has some way to go. */
static bool plan_substep(const stepper *s)
{
    bool any = false;
    FOR_EACH_NEIGHBOURHOOD (own, s->sim) {
        any |= own->meeting = own->time < s->until;
        own->move = own->span = scalar_min(s->ahead.span, s->until - own->time);
        own->precise = own->substeps < own->precise_substeps;
        own->halting = own->substeps >= own->precise_substeps + COARSE_SUBSTEPS;
        own->stirred = false;
        own->rounds = 0;
    }
    heed_arrivals(s->sim);
    return any;
}

/* The event response has stopped being precise. */
static carom_status note_crowding(carom_simulation *sim)
{
    for (size_t i = 0; i < sim->pairs.count; i++) {
        if (!sim->pairs.items[i].due) continue;
        neighbourhood *around = around_pair(sim, &sim->pairs.items[i]);
        if (around->span == 0 || around->substeps != around->precise_substeps) continue;
        around->substeps++;
        TRY(crm_add_pair_event(sim, &sim->pairs.items[i], CAROM_EVENT_TOO_MANY_IMPACTS,
                               around->time, 0));
    }
    return CAROM_OK;
}

/* How many pieces a substep should have for one pair's sake. */
static double pieces_for(const carom_simulation *sim, const body_pair *pair, double span)
{
    const sim_body *a = &sim->bodies.items[pair->a], *b = &sim->bodies.items[pair->b];
    const double spin =
        scalar_max(a->swing > 0 ? norm(a->now.spin) : 0, b->swing > 0 ? norm(b->now.spin) : 0);
    double sliding = 0;
    FOR_EACH_POINT (own, point, pair)
        if (point->impulse > 0 && crm_needs_skin(a->shape, b->shape))
            sliding = scalar_max(sliding, norm(sub(velocity_at(a, point->arm),
                                                   velocity_at(b, arm_of_b(a, b, point)))));
    return ceil(span * scalar_max(spin / MOST_TURN, sliding / (MOST_SLIDE * pair->thickness)));
}

/* Even pieces leave no sliver at the end of the step. */
static void shorten_substeps(const carom_simulation *sim)
{
    bool any = false;
    FOR_EACH_NEIGHBOURHOOD (own, sim) any |= own->precise_substeps > 1;
    for (size_t i = 0; i < sim->engaged.count && any; i++) {
        const body_pair *pair = engaged_pair(sim, i);
        if (pair->patches.count == 0) continue;
        neighbourhood *around = around_pair(sim, pair);
        if (around->precise_substeps <= 1) continue;
        const double most = ceil(around->span / (SHORTEST_SPAN * sim->options.step));
        around->move =
            scalar_min(around->move,
                       around->span / scalar_clamp(pieces_for(sim, pair, around->span), 1, most));
    }
    FOR_EACH_NEIGHBOURHOOD (own, sim) own->span = own->move;
}

static carom_status move(stepper *s)
{
    carom_simulation *sim = s->sim;
    TRY(crm_watch_pairs(sim));
    if (sim->options.response == CAROM_RESPONSE_PENALTY)
        TRY(crm_follow_springs(sim, s->ahead.span));
    for (size_t i = 0; i < sim->bodies.count; i++)
        if (sim->bodies.items[i].shape) sim->bodies.items[i].placed = false;
    crm_move_bodies(sim, &s->ahead);
    FOR_EACH_NEIGHBOURHOOD (own, sim) {
        own->time = has_arrived(s, own->time + own->move) ? s->until : own->time + own->move;
        own->substeps += own->move < own->span;
    }
    return CAROM_OK;
}

static carom_status save_start(stepper *s)
{
    bool parts = false;
    FOR_EACH_NEIGHBOURHOOD (own, s->sim) parts |= !has_arrived(s, own->time + own->move);
    if (s->saved || !parts || !are_several(s->sim)) return CAROM_OK;
    TRY(crm_take_checkpoint(s->sim, &s->start));
    s->saved = true;
    return CAROM_OK;
}

/* An impact is due at the end of a move, and the bodies have not made theirs. */
static void return_to_start(stepper *s)
{
    if (s->saved) crm_return_to_checkpoint(s->sim, &s->start);
    for (size_t i = 0; i < s->sim->pairs.count; i++) s->sim->pairs.items[i].due = false;
    s->saved = false;
}

static carom_status take_substep(stepper *s)
{
    carom_simulation *sim = s->sim;
    if (sim->options.response == CAROM_RESPONSE_EVENT) TRY(note_crowding(sim));
    TRY(meet(sim, &s->ahead));
    shorten_substeps(sim);
    if (sim->options.response == CAROM_RESPONSE_PENALTY) crm_set_springs(sim, s->ahead.span);
    TRY(crm_solve_contacts(sim, &s->ahead));
    TRY(crm_check_paths(sim));
    if (crm_outruns(sim)) {
        return_to_start(s);
        crm_unite_neighbourhoods(sim);
        return CAROM_OK;
    }
    TRY(crm_note_contacts(sim));
    TRY(crm_find_pairs(sim, &s->ahead, crm_planned_motion));
    TRY(crm_find_next_impacts(sim, &s->ahead));
    TRY(save_start(s));
    return move(s);
}

/* A substep that left the range of numbers has moved no body, but has spoilt the contacts. */
static void forget_contacts(carom_simulation *sim)
{
    for (size_t i = 0; i < sim->pairs.count; i++) {
        body_pair *pair = &sim->pairs.items[i];
        pair->patches.count = 0;
        pair->covered = pair->onset = -1;
        pair->gap = pair->deepest = pair->absorbed = pair->stored = pair->spring = 0;
    }
}

carom_status crm_step_rigid(carom_context *context, carom_simulation *sim, double until)
{
    const uint32_t substeps =
        sim->options.response == CAROM_RESPONSE_PENALTY ? crm_penalty_substeps(sim) : 1;
    stepper s = {sim, {context, sim->options.step / substeps}, until, .saved = false};
    for (size_t i = 0; i < sim->bodies.count; i++)
        stop_if_arrived(sim, &sim->bodies.items[i], sim->time);
    TRY(crm_find_neighbourhoods(context, sim, until - sim->time));
    carom_status status = CAROM_OK;
    while (status == CAROM_OK && plan_substep(&s)) status = take_substep(&s);
    if (status != CAROM_OK) return_to_start(&s);
    crm_free_checkpoint(&s.start);
    if (status == CAROM_CONFLICT) forget_contacts(sim);
    if (status != CAROM_OK && !are_several(sim))
        sim->time = sim->neighbourhoods.items[STILL + 1].time;
    TRY(status);
    sim->time = until;
    return crm_let_sleep(sim);
}

/* The end of the step, or of the call. */
static double next_stop(const carom_simulation *sim, double end)
{
    const double step = sim->options.step, instant = instant_at(sim, sim->time);
    const double stop = step * (floor((sim->time + instant) / step) + 1);
    return end < stop - instant ? end : stop;
}

static carom_status run_until(carom_context *context, carom_simulation *sim, double end)
{
    /* A step is never cancelled halfway, so its stages get a context that cannot be. */
    carom_context quiet = context ? *context : (carom_context){.options.threads = 1};
    quiet.options.progress = NULL;
    const double start = sim->time;
    TRY(crm_check_soft_start(&quiet, sim));
    while (end - sim->time > instant_at(sim, end)) {
        const double until = next_stop(sim, end);
        TRY(crm_follow_scripts(sim, until));
        TRY((sim->soft_count > 0 ? crm_step_together : crm_step_rigid)(&quiet, sim, until));
        if (sim->time < end) TRY(crm_report_progress(context, (sim->time - start) / (end - start)));
    }
    return CAROM_OK;
}

carom_status crm_check_duration(double duration)
{
    if (duration >= CAROM_MIN_SIZE && duration <= CAROM_MAX_LENGTH) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "the duration is %g, but must be more than 0 and finite",
                duration);
}

carom_status carom_simulation_advance(carom_context *context, carom_simulation *simulation,
                                      double duration)
{
    REQUIRE(simulation);
    simulation->events.count = 0;
    TRY(crm_check_amount(duration, "duration"));
    const double end = simulation->time + duration;
    if (end > 0x1p40 * simulation->options.step)
        return FAIL(CAROM_INVALID_INPUT, "a time of %g is more than a million million steps of %g",
                    end, simulation->options.step);
    const bool allowed = crm_allow_interrupts(false);
    const carom_status status = run_until(context, simulation, end);
    (void)crm_allow_interrupts(allowed);
    if (status == CAROM_OK) return crm_order_events(simulation);
    (void)crm_order_events(simulation);
    return status;
}
