#include "sim/deformable/substeps.h"

#include "base/clock.h"
#include "sim/deformable/solid.h"

/* Radians of a penalty contact in a step. It is damped half critically. */
static const double PENALTY_PHASE = 4;

/* A penalty is made for a vertex that carries little more than its own mass. */
static bool has_penalties(const soft_step *step)
{
    return step->sim->options.response == CAROM_RESPONSE_PENALTY && !crm_is_stiff(step);
}

static void press_constraints(const soft_step *step, double elapsed)
{
    collision_problem *problem = &step->system->problem;
    const bool soft = has_penalties(step);
    const double phase = PENALTY_PHASE * step->time / step->substeps / step->sim->options.step;
    for (size_t i = 0; i < problem->constraints.count; i++) {
        constraint *own = &problem->constraints.items[i];
        if (own->pinched) continue;
        const vec3 moved = moved_apart(problem, own), slip = sub(moved, own->slid);
        const double shortfall =
            (soft ? own->thickness - own->gap : wanted_by(own, elapsed)) - dot(moved, own->normal);
        own->slid = moved;
        if (shortfall <= 0 || own->mass == 0) continue;
        const double push =
            soft ? scalar_max(phase * (phase * shortfall - dot(slip, own->normal)), 0) : shortfall;
        const vec3 change =
            along(within_cone(negated(slip), own->normal, own->friction * push), own->normal, push);
        push_apart(problem, own, scaled(change, own->mass));
        own->slid = add(moved, change);
        own->total += push * own->mass;
    }
    crm_press_pinches(problem, &step->system->pinches, 1.0 / step->substeps, elapsed);
}

static void move_obstacles(const soft_step *step, double substep)
{
    const collision_problem *problem = &step->system->problem;
    for (size_t i = 0; i < problem->obstacles.count; i++) {
        obstacle *solid = &problem->obstacles.items[i];
        obstacle_pace *pace = &step->paces[i];
        const load *carried = &step->sim->bodies.items[solid->slot].carried;
        const vec3 pulls[2] = {scaled(carried->force, solid->inverse_mass),
                               applied(&solid->inverse_inertia, carried->torque)};
        vec3 *const moves[2] = {&solid->shift, &solid->turn};
        for (int k = 0; k < 2; k++) {
            pace->rates[k] = along(sub(*moves[k], pace->previous[k]), pulls[k], -substep * substep);
            pace->previous[k] = *moves[k];
            *moves[k] = add(*moves[k], pace->rates[k]);
        }
    }
}

/* Returns false if a solid has become too stiff for the substep. */
static bool load_solids(const soft_step *step, double substep)
{
    const soft_system *system = step->system;
    const vec3 fall = scaled(step->sim->options.gravity, substep * substep);
    for (size_t i = 0; system->has_solids && i < system->slots.count; i++) {
        const soft_body *body = body_in_system(step, i);
        if (!body->solid) continue;
        body_state *own = &step->states[i];
        const double stiffening =
            crm_load_solid(body, system->end + body->first,
                           damper_for(body->material.damping, body->bracing, substep), own->lags);
        own->stiffening = stiffening < own->stiffening ? own->stiffening : stiffening;
        if (!crm_keeps_pace(step, body, stiffening)) return false;
        for (uint32_t v = 0, at = body->first; v < body->nodes; v++, at++)
            if (system->inverse_masses[at] > 0)
                system->falls[at] = along(fall, body->solid->loads[v].force,
                                          substep * substep * system->inverse_masses[at]);
    }
    return true;
}

static void bend_hinges(const soft_step *step, double substep)
{
    const soft_system *system = step->system;
    for (size_t i = 0; i < system->slots.count; i++) {
        const soft_body *body = body_in_system(step, i);
        if (body->hinges.count > 0)
            crm_bend_hinges(body, system->inverse_masses + body->first, substep, step->period,
                            system->end + body->first, step->states[i].lags + body->springs.count);
    }
}

/* `previous` and `end` hold the last two positions, and so the velocity too. */
static carom_status return_to_start(const soft_step *step, double substep)
{
    soft_system *system = step->system;
    collision_problem *problem = &system->problem;
    const vec3 fall = scaled(step->sim->options.gravity, substep * substep);
    for (size_t v = 0; v < problem->count; v++) {
        system->end[v] = system->start[v];
        system->previous[v] = along(system->start[v], system->velocities[v], -substep);
        system->falls[v] = scaled(fall, system->inverse_masses[v] > 0);
    }
    for (size_t i = 0; i < problem->constraints.count; i++) {
        constraint *own = &problem->constraints.items[i];
        own->slid = vec3_splat(0);
        own->total = 0;
    }
    for (size_t i = 0; i < system->pinches.footings.count; i++) {
        footing *own = &system->pinches.footings.items[i];
        own->slid = own->traction = vec3_splat(0);
        own->total = own->impulse = 0;
    }
    for (size_t i = 0; i < problem->obstacles.count; i++) {
        obstacle_pace *pace = &step->paces[i];
        for (int k = 0; k < 2; k++)
            pace->previous[k] = scaled(pace->planned[k], -1.0 / step->substeps);
        problem->obstacles.items[i].shift = problem->obstacles.items[i].turn = vec3_splat(0);
    }
    system->springs.count = 0;
    for (size_t i = 0; i < system->slots.count; i++) {
        const soft_body *body = body_in_system(step, i);
        body_state *own = &step->states[i];
        own->stiffening = 0;
        if (body->lag_count > 0) memcpy(own->lags, body->lags, body->lag_count * sizeof *own->lags);
        TRY(crm_bundle_springs(body, system->inverse_masses, substep, crm_yielding_of(step, body),
                               own->lags, &system->springs));
    }
    return CAROM_OK;
}

static bool run_substeps(const soft_step *step, double substep)
{
    soft_system *system = step->system;
    for (int i = 0; i < step->substeps; i++) {
        if (!load_solids(step, substep)) return false;
        ACTIVE_KERNEL(crm_carry_points)
        (system->problem.count, system->falls, system->previous, system->end);
        move_obstacles(step, substep);
        if (i % step->period == step->period / 2) bend_hinges(step, substep);
        ACTIVE_KERNEL(crm_pull_springs)(&system->springs, system->end);
        const double begun = clock_seconds();
        press_constraints(step, (i + 1.0) / step->substeps);
        system->timings.response += clock_seconds() - begun;
    }
    return true;
}

/* Such an impact cannot wait for the end of the substeps. It would stretch taut cloth without being
 * slowed by it, and so add energy. */
static bool pushes_back(const collision_problem *problem, const constraint *own)
{
    return own->obstacle != CAROM_NO_INDEX &&
           problem->obstacles.items[own->obstacle].inverse_mass > 0;
}

static carom_status choose_constraints(const soft_step *step)
{
    collision_problem *problem = &step->system->problem;
    const carom_response response = step->sim->options.response;
    /* A gap that gravity closes in a few steps is a lasting contact, and makes no event. */
    const double hop = 4 * norm(step->sim->options.gravity) * step->time * step->time;
    const bool in_order = response == CAROM_RESPONSE_EVENT && !crm_is_stiff(step);
    size_t kept = 0;
    for (size_t i = 0; i < problem->constraints.count; i++) {
        const constraint own = problem->constraints.items[i];
        if (!in_order || own.gap <= CONSTRAINT_REACH * own.thickness + hop ||
            pushes_back(problem, &own))
            problem->constraints.items[kept++] = own;
    }
    problem->constraints.count = kept;
    TRY(crm_find_pinches(problem, step->system->owners, &step->system->pinches));
    for (size_t i = 0; i < kept; i++) {
        constraint *own = &problem->constraints.items[i];
        own->goal = gentle_goal(own);
        /* Pinched cloth cannot dodge, and would trip a body that slides on it. */
        if (own->pinched)
            own->goal = scalar_min(own->goal, own->thickness - crm_room_past_edge(problem, own));
        if (own->obstacle != CAROM_NO_INDEX) step->paces[own->obstacle].touched = true;
    }
    return crm_find_footings(step);
}

carom_status crm_take_substeps(soft_step *step)
{
    collision_problem *problem = &step->system->problem;
    TRY(choose_constraints(step));
    for (bool enough = false; !enough;) {
        TRY(crm_choose_substeps(step));
        const double substep = step->time / step->substeps;
        TRY(return_to_start(step, substep));
        enough = crm_review_substeps(step, run_substeps(step, substep));
    }
    crm_keep_lags(&step->system->springs);
    /* Rounding must not move what is scripted off its path. */
    for (size_t v = 0; v < problem->count; v++)
        if (problem->inverse_masses[v] == 0) problem->end[v] = step->system->coasted[v];
    for (size_t i = 0; i < problem->obstacles.count; i++) {
        obstacle *solid = &problem->obstacles.items[i];
        if (solid->inverse_mass > 0) continue;
        solid->shift = step->paces[i].planned[0];
        solid->turn = step->paces[i].planned[1];
    }
    return CAROM_OK;
}

void crm_end_substeps(const soft_step *step)
{
    soft_system *system = step->system;
    const collision_problem *problem = &system->problem;
    const double substep = step->time / step->substeps;
    system->force_scale = 1 / (substep * step->time);
    for (size_t v = 0; v < problem->count; v++)
        if (system->inverse_masses[v] > 0)
            system->velocities[v] = scaled(sub(system->end[v], system->previous[v]), 1 / substep);
    memcpy(system->previous, system->end, problem->count * sizeof *system->end);
    for (size_t i = 0; i < problem->obstacles.count; i++) {
        const vec3 moves[2] = {problem->obstacles.items[i].shift, problem->obstacles.items[i].turn};
        obstacle_pace *pace = &step->paces[i];
        for (int k = 0; k < 2; k++) {
            pace->rates[k] = scaled(sub(moves[k], pace->previous[k]), 1 / substep);
            pace->previous[k] = moves[k];
        }
    }
}
