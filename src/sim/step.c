/* The loop that moves time on.
 *
 * All three responses go through the same *substep*: find the contacts, resolve the impacts that
 * are due, solve the lasting contacts for a whole step ahead, and move along the resulting paths as
 * far as the next impact. The event response takes a substep for every impact. The impulse response
 * does so while that is cheap, and after that only for what could tunnel. The penalty response
 * takes short substeps, and has springs in place of impacts.
 *
 * No substep goes unswept. Once a step has taken very many, the bodies that still have an impact
 * ahead are halted until the next step. A scripted body cannot be halted, and may stop the run. */
#include "base/context.h"
#include "base/parallel.h"
#include "sim/deformable/system.h"
#include "sim/simulation.h"

/* A part of a substep: what is left of a step when it counts as over. */
static const double REMAINDER = 0x1p-40;

enum {
    /* The impulse response is precise for this many substeps of a step, or for as many as have this
     * many bodies and pairs in all. */
    PRECISE_SUBSTEPS = 32,
    PRECISE_WORK = 1024,
    EVENTS_PER_BODY = 64,
    COARSE_SUBSTEPS = 1024, /* After the precise ones. */
    MOST_ROUNDS = 3,
};

/* A part of a step. Times that are this near are one. */
static const double INSTANT = 1e-9;

static moving_shape present_motion(const carom_simulation *sim, uint32_t slot, double span)
{
    return crm_free_motion(&sim->bodies.items[slot], span);
}

/* An impact may send its bodies towards others, which calls for another round. */
static carom_status meet(carom_simulation *sim, const rigid_substep *ahead)
{
    const bool soft = sim->options.response == CAROM_RESPONSE_PENALTY;
    for (int round = 0;;) {
        TRY(crm_find_pairs(sim, ahead, present_motion));
        TRY(crm_find_contacts(sim, ahead));
        if (crm_wake_touched(sim, ahead->span)) continue;
        bool struck = false;
        if (!soft && round++ < MOST_ROUNDS) TRY(crm_resolve_impacts(sim, ahead, &struck));
        if (!struck) return CAROM_OK;
    }
}

static carom_status take_substep(carom_simulation *sim, const rigid_substep *ahead, double until)
{
    const bool soft = sim->options.response == CAROM_RESPONSE_PENALTY;
    TRY(meet(sim, ahead));
    if (soft) crm_set_springs(sim, ahead->span);
    TRY(crm_solve_contacts(sim, ahead));
    TRY(crm_check_paths(sim, ahead->span));
    TRY(crm_note_contacts(sim));
    const double sought = scalar_min(until - sim->time, ahead->span);
    double time = sought;
    if (soft) {
        TRY(crm_note_penalty_impacts(sim));
        crm_ease_springs(sim, time);
    } else {
        TRY(crm_find_pairs(sim, ahead, crm_planned_motion));
        TRY(crm_find_next_impact(sim, ahead, &time));
    }
    crm_move_bodies(sim, ahead->span, sought, time);
    sim->time = until - (sim->time + time) > ROUNDINGS(8) * until + REMAINDER * ahead->span
                    ? sim->time + time
                    : until;
    return CAROM_OK;
}

static size_t precise_substeps(const carom_simulation *sim)
{
    size_t work = 1;
    for (size_t i = 0; i < sim->bodies.count; i++) work += sim->bodies.items[i].inverse_mass > 0;
    if (sim->options.response == CAROM_RESPONSE_EVENT)
        return EVENTS_PER_BODY * (sim->bodies.count + 4);
    for (size_t i = 0; i < sim->pairs.count && work <= PRECISE_WORK; i++)
        work += sim->pairs.items[i].active;
    return work * PRECISE_SUBSTEPS > PRECISE_WORK ? PRECISE_WORK / work : PRECISE_SUBSTEPS;
}

static carom_status note_crowding(carom_simulation *sim)
{
    for (size_t i = 0; i < sim->pairs.count; i++)
        if (sim->pairs.items[i].due)
            return crm_add_pair_event(sim, &sim->pairs.items[i], CAROM_EVENT_TOO_MANY_IMPACTS,
                                      sim->time, 0);
    return CAROM_OK;
}

/* A substep that left the range of numbers has moved no body, but has spoilt the contacts. */
static void forget_contacts(carom_simulation *sim)
{
    for (size_t i = 0; i < sim->pairs.count; i++) {
        body_pair *pair = &sim->pairs.items[i];
        pair->patches.count = 0;
        pair->covered = pair->onset = -1;
        pair->gap = pair->deepest = pair->absorbed = pair->spring = 0;
    }
}

carom_status crm_step_rigid(carom_context *context, carom_simulation *sim, double until)
{
    const carom_response response = sim->options.response;
    rigid_substep ahead = {context, sim->options.step, false, false};
    if (response == CAROM_RESPONSE_PENALTY) ahead.span /= crm_penalty_substeps(sim);
    const size_t precise = precise_substeps(sim);
    for (size_t count = 0; sim->time < until; count++) {
        ahead.precise = count < precise;
        ahead.halting = count >= precise + COARSE_SUBSTEPS;
        if (response == CAROM_RESPONSE_EVENT && count == precise) TRY(note_crowding(sim));
        const carom_status status = take_substep(sim, &ahead, until);
        if (status == CAROM_CONFLICT) forget_contacts(sim);
        TRY(status);
    }
    return crm_let_sleep(sim);
}

/* The end of the step, or an earlier time at which a steered body arrives. */
static double next_stop(carom_simulation *sim, double end)
{
    const double step = sim->options.step, instant = INSTANT * step + ROUNDINGS(32) * sim->time;
    double stop = step * (floor((sim->time + instant) / step) + 1);
    for (size_t i = 0; i < sim->bodies.count; i++) {
        const double arrival = sim->bodies.items[i].stop_time;
        if (arrival > sim->time + instant && arrival < stop - instant) stop = arrival;
    }
    return end < stop - instant ? end : stop;
}

static void stop_arrivals(carom_simulation *sim)
{
    const double instant = INSTANT * sim->options.step + ROUNDINGS(32) * sim->time;
    for (size_t i = 0; i < sim->bodies.count; i++) {
        sim_body *body = &sim->bodies.items[i];
        if (!body->shape || body->stop_time > sim->time + instant) continue;
        body->now.velocity = body->now.spin = vec3_splat(0);
        body->stop_time = INFINITY;
    }
}

static carom_status run_until(carom_context *context, carom_simulation *sim, double end)
{
    /* A step is never cancelled halfway, so its stages get a context that cannot be. */
    carom_context quiet = context ? *context : (carom_context){.options.threads = 1};
    quiet.options.progress = NULL;
    const double start = sim->time;
    TRY(crm_check_soft_start(&quiet, sim));
    while (end - sim->time > INSTANT * sim->options.step + ROUNDINGS(32) * end) {
        stop_arrivals(sim);
        const double until = next_stop(sim, end);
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
    const carom_status status = run_until(context, simulation, end);
    crm_order_events(simulation);
    return status;
}
