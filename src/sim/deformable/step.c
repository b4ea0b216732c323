/* A step of the deformable bodies, after that of the rigid ones.
 *
 * The constraints are found once, on the paths that the vertices would coast along. They then act
 * in every substep beside the springs, so cloth at rest is in true balance and does not tremble.
 * What the substeps leave is made safe as a whole.
 *
 * A dynamic rigid body takes its own step under the load that it carried in the last one. Here it
 * gets only the difference, so that friction can hold a body that cloth pulls at. */
#include "base/clock.h"
#include "sim/checkpoint.h"
#include "sim/deformable/substeps.h"

/* A part of a step that counts as none; of the most load that a body carries over, one that is
 * dropped; and of an obstacle's radius and shift, a push that is only rounding. */
static const double LEFT_OVER = 1e-6, NO_LOAD = 1e-9, NO_PUSH = 0x1p-36;

enum { MOST_HALVINGS = 3, MOST_RETAKES = 6, STEPS_PER_CHECK = 8 };

/* Held vertices get the velocity that takes them towards their targets. */
static void coast(const soft_step *step)
{
    const carom_simulation *sim = step->sim;
    soft_system *system = step->system;
    for (size_t i = 0; i < system->slots.count; i++) {
        const soft_body *body = sim->bodies.items[system->slots.items[i]].soft;
        for (uint32_t v = 0, at = body->first; v < body->nodes; v++, at++) {
            const vec3 start = system->start[at];
            if (system->inverse_masses[at] > 0) {
                system->end[at] =
                    add(start, travel_of(system->velocities[at], sim->options.gravity, step->time));
                continue;
            }
            const hold *own = &body->holds[v];
            const double left = own->arrival - (sim->time - step->time);
            system->end[at] = left > step->time * (1 + LEFT_OVER)
                                  ? along(start, sub(own->target, start), step->time / left)
                                  : own->target;
            system->velocities[at] = scaled(sub(system->end[at], start), 1 / step->time);
        }
    }
}

static void wake_obstacles(const soft_step *step)
{
    collision_problem *problem = &step->system->problem;
    for (size_t i = 0; i < problem->constraints.count; i++) {
        const uint32_t solid = problem->constraints.items[i].obstacle;
        if (solid >= problem->obstacles.count) continue;
        sim_body *body = &step->sim->bodies.items[problem->obstacles.items[solid].slot];
        if (body->asleep) crm_wake(step->sim, body);
    }
    for (size_t i = 0; i < problem->obstacles.count; i++) {
        obstacle *solid = &problem->obstacles.items[i];
        solid->inverse_mass = step->sim->bodies.items[solid->slot].inverse_mass;
        solid->inverse_inertia = step->sim->bodies.items[solid->slot].inverse_inertia;
    }
    crm_weigh_constraints(problem, 0);
}

static double kinetic_product(const sim_body *body, const vec3 a[2], const vec3 b[2])
{
    return body->mass * dot(a[0], b[0]) + dot(a[1], momentum_of(body, b[1]));
}

/* The gains are measured from a body's mean rates through the step. If a rigid impact has changed
 * its rates the same way, as the floor does under a cloth, only the rest of them is still due. */
static double share_still_due(const soft_step *step, const sim_body *body,
                              const obstacle_pace *pace, const vec3 gains[2])
{
    const vec3 had[2] = {along(body->now.velocity, pace->planned[0], -1 / step->time),
                         along(body->now.spin, pace->planned[1], -1 / step->time)};
    const double whole = kinetic_product(body, gains, gains);
    const double by_forces = sqrt(whole * body->mass) * norm(body->acceleration) * step->time;
    return 1 - scalar_clamp(
                   (kinetic_product(body, gains, had) - by_forces) / (whole + TINY_DIVISOR), 0, 1);
}

/* Tells whether the body is still within the range of numbers. */
static bool store_obstacle(const soft_step *step, const obstacle *solid, const obstacle_pace *pace)
{
    sim_body *body = &step->sim->bodies.items[solid->slot];
    const vec3 moves[2] = {solid->shift, solid->turn};
    vec3 gains[2];
    for (int k = 0; k < 2; k++)
        gains[k] = along(pace->rates[k], sub(sub(moves[k], pace->previous[k]), pace->planned[k]),
                         1 / step->time);
    const double due = share_still_due(step, body, pace, gains);
    for (int k = 0; k < 2; k++) gains[k] = scaled(gains[k], due);
    body->now.position = add(solid->position, solid->shift);
    body->now.rotation = quat_unit(quat_after(quat_turning(solid->turn), solid->rotation));
    body->now.velocity = add(body->now.velocity, gains[0]);
    body->now.spin = add(body->now.spin, gains[1]);
    const load felt = {along(body->carried.force, gains[0], body->mass / step->time),
                       along(body->carried.torque, momentum_of(body, gains[1]), 1 / step->time)};
    /* A blow is no guide to the next step. */
    const double most = 4 * body->mass * norm(step->sim->options.gravity);
    const double size = norm(felt.force) + norm(felt.torque) / (body->radius + TINY_SCALE);
    const double share = size < NO_LOAD * most ? 0 : scalar_min(most / (size + TINY_DIVISOR), 1);
    body->carried = (load){scaled(felt.force, share), scaled(felt.torque, share)};
    crm_refresh_body(body, step->sim->options.gravity);
    return vec3_in_range(body->now.position) && vec3_in_range(body->now.velocity) &&
           vec3_in_range(body->now.spin) && isfinite(size);
}

static void find_velocities(const soft_step *step)
{
    soft_system *system = step->system;
    for (size_t v = 0; v < system->problem.count; v++)
        system->velocities[v] =
            along(system->velocities[v], sub(system->end[v], system->previous[v]), 1 / step->time);
}

static bool store_obstacles(const soft_step *step)
{
    const collision_problem *problem = &step->system->problem;
    for (size_t i = 0; i < problem->obstacles.count; i++) {
        const obstacle *solid = &problem->obstacles.items[i];
        const double change =
            norm(sub(solid->shift, step->paces[i].planned[0])) +
            norm(sub(solid->turn, step->paces[i].planned[1])) * solid->shape->radius;
        const sim_body *body = &step->sim->bodies.items[solid->slot];
        if (solid->inverse_mass > 0 &&
            (change > NO_PUSH * (solid->shape->radius + norm(solid->shift)) ||
             squared(body->carried.force) > 0) &&
            !store_obstacle(step, solid, &step->paces[i]))
            return false;
    }
    return true;
}

/* A checkpoint does not hold the vertices, so they change only once nothing can fail. */
static carom_status store(const soft_step *step)
{
    const soft_system *system = step->system;
    find_velocities(step);
    for (size_t v = 0; v < system->problem.count; v++)
        if (!vec3_in_range(system->end[v]) || !vec3_in_range(system->velocities[v]))
            return CAROM_INVALID_INPUT;
    if (!store_obstacles(step)) return CAROM_INVALID_INPUT;
    for (size_t i = 0; i < system->slots.count; i++) {
        sim_body *owner = &step->sim->bodies.items[system->slots.items[i]];
        soft_body *body = owner->soft;
        for (uint32_t v = 0; v < body->nodes; v++) {
            body->positions[v] = system->end[body->first + body->twins[v]];
            body->velocities[v] = system->velocities[body->first + body->twins[v]];
        }
        if (body->lag_count > 0)
            memcpy(body->lags, step->states[i].lags, body->lag_count * sizeof *body->lags);
        body->hurry = step->states[i].hurry;
        owner->placed = false;
    }
    return CAROM_OK;
}

static carom_status warn(const soft_step *step, carom_event_kind kind, const uint32_t vertices[4],
                         uint32_t solid, vec3 point)
{
    return crm_add_event(
        step->sim, step->system->owners[vertices[0]], second_slot(step->system, vertices, solid),
        (carom_event){.time = step->sim->time, .point = point, .normal = {0, 0, 1}, .kind = kind});
}

/* The search costs as much as the rest of a step's collisions, so it is made only now and then. */
static carom_status warn_of_crossings(const soft_step *step)
{
    if (llrint(step->sim->time / step->sim->options.step) % STEPS_PER_CHECK != 0) return CAROM_OK;
    size_t count = 0;
    carom_feature_pair first;
    uint32_t solid = 0;
    TRY(crm_count_crossings(&step->system->problem, step->system->end, 1, &count, &first, &solid));
    return count > 0 ? warn(step, CAROM_EVENT_CROSSED, first.vertices, solid, first.point)
                     : CAROM_OK;
}

static carom_status find_contacts(soft_step *step)
{
    TRY(crm_find_constraints(&step->system->problem, CONSTRAINT_REACH,
                             step->sim->options.response != CAROM_RESPONSE_PENALTY ||
                                 step->system->has_solids));
    wake_obstacles(step);
    return CAROM_OK;
}

static carom_status take_impacts(soft_step *step)
{
    collision_problem *problem = &step->system->problem;
    const carom_response response = step->sim->options.response;
    bool crowded = false;
    if (response == CAROM_RESPONSE_EVENT) TRY(crm_resolve_in_order(problem, &crowded));
    if (crowded)
        TRY(warn(step, CAROM_EVENT_TOO_MANY_IMPACTS, (uint32_t[4]){0}, CAROM_NO_INDEX,
                 problem->end[0]));
    return response == CAROM_RESPONSE_PENALTY ? warn_of_crossings(step) : crm_make_safe(problem);
}

static bool is_stiff(const soft_step *step)
{
    bool stiff = step->system->has_solids;
    for (size_t i = 0; i < step->system->slots.count; i++)
        stiff |= step->states[i].hurry * step->time > step->substeps / 2.0;
    return stiff &&
           (step->system->has_solids || step->sim->options.response != CAROM_RESPONSE_PENALTY);
}

/* Moving vertices alone out of danger would dent a solid or overstretch loaded cloth. So what their
 * coasting did not foresee joins the constraints, for the substeps to be taken again. */
static carom_status look_again(soft_step *step)
{
    collision_problem *problem = &step->system->problem;
    const size_t count = problem->constraints.count;
    TRY(crm_find_dangers(problem, 0));
    step->safe = problem->constraints.count == count;
    problem->constraints.count = count;
    if (step->safe) return CAROM_OK;
    const double least[2] = {problem->least_gaps[0], problem->least_gaps[1]};
    TRY(find_contacts(step));
    for (int k = 0; k < 2; k++)
        problem->least_gaps[k] = scalar_min(problem->least_gaps[k], least[k]);
    return CAROM_OK;
}

/* Its searches count as detection, and the rest as response. */
static carom_status timed(carom_status (*stage)(soft_step *), soft_step *step)
{
    soft_system *system = step->system;
    const double begun = clock_seconds();
    system->problem.search_seconds = 0;
    const carom_status status = stage(step);
    system->timings.detection += system->problem.search_seconds;
    system->timings.response += clock_seconds() - begun - system->problem.search_seconds;
    return status;
}

static carom_status move_among_contacts(soft_step *step)
{
    const soft_system *system = step->system;
    TRY(timed(find_contacts, step));
    TRY(crm_warn_of_passing(step));
    for (int retakes = 0; !step->safe; retakes++) {
        TRY(crm_take_substeps(step));
        for (size_t v = 0; v < system->problem.count; v++)
            if (!vec3_in_range(system->end[v])) return CAROM_INVALID_INPUT;
        if (!is_stiff(step) || retakes == MOST_RETAKES) break;
        TRY(timed(look_again, step));
    }
    crm_end_substeps(step);
    return CAROM_OK;
}

static carom_status run(soft_step *step)
{
    soft_system *system = step->system;
    const double begun = clock_seconds();
    double *lags = system->lags;
    for (size_t i = 0; i < system->slots.count; lags += body_in_system(step, i++)->lag_count)
        step->states[i] = (body_state){lags, .hurry = body_in_system(step, i)->hurry};
    for (size_t i = 0; i < system->problem.obstacles.count; i++) {
        const obstacle *solid = &system->problem.obstacles.items[i];
        step->paces[i] = (obstacle_pace){.planned = {solid->shift, solid->turn}};
    }
    coast(step);
    memcpy(system->coasted, system->end, system->problem.count * sizeof *system->end);
    TRY(move_among_contacts(step));
    const bool done = step->safe && step->sim->options.response != CAROM_RESPONSE_EVENT;
    if (!done) TRY(timed(take_impacts, step));
    TRY(store(step));
    system->timings.total += clock_seconds() - begun;
    system->timings.passes += system->problem.passes;
    return CAROM_OK;
}

static carom_status step_soft(carom_context *context, carom_simulation *sim, const sim_body *before,
                              double time)
{
    TRY(crm_load_soft_system(context, sim, before));
    soft_step step = {.sim = sim, .system = sim->soft, .time = time};
    carom_status status = ALLOCATE(step.paces, sim->soft->problem.obstacles.count);
    if (status == CAROM_OK) status = ALLOCATE(step.states, sim->soft->slots.count);
    if (status == CAROM_OK) status = run(&step);
    carom_free(step.states);
    carom_free(step.paces);
    if (status == CAROM_INVALID_INPUT)
        return FAIL(CAROM_CONFLICT,
                    "at time %g, a deformable body is too far away or too fast to go on",
                    sim->time - time);
    if (status != CAROM_CONFLICT || step.unsolved) return status;
    const collision_problem *problem = &sim->soft->problem;
    const carom_feature_pair *pinch = &problem->report.conflict;
    const element_place own = crm_place_element(sim, pinch->triangle_a, pinch->vertices[0]);
    const uint32_t other = second_slot(sim->soft, pinch->vertices, problem->conflict_obstacle);
    return FAIL(status,
                "at time %g, %s of %s is pinched against %s near (%g, %g, %g), by things "
                "that cannot give way",
                sim->time - (1 - pinch->time) * time, own.element.text, own.body.text,
                crm_label_body(&sim->bodies.items[other]).text, pinch->point.x, pinch->point.y,
                pinch->point.z);
}

/* A step that fails is taken back. One that was pinched is then tried in halves. */
static carom_status step_or_halve(carom_context *context, carom_simulation *sim, double until,
                                  int halvings)
{
    const double start = sim->time;
    checkpoint saved;
    carom_status status = crm_take_checkpoint(sim, &saved);
    if (status == CAROM_OK) {
        status = crm_step_rigid(context, sim, until);
        if (status == CAROM_OK) status = step_soft(context, sim, saved.bodies, until - start);
        if (status != CAROM_OK) {
            crm_return_to_checkpoint(sim, &saved);
            crm_forget_soft_contacts(sim);
        }
    }
    crm_free_checkpoint(&saved);
    if (status != CAROM_CONFLICT || halvings == 0) return status;
    TRY(step_or_halve(context, sim, (start + until) / 2, halvings - 1));
    return step_or_halve(context, sim, until, halvings - 1);
}

carom_status crm_step_together(carom_context *context, carom_simulation *sim, double until)
{
    return step_or_halve(context, sim, until, MOST_HALVINGS);
}
