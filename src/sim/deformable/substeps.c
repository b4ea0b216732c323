#include "sim/deformable/substeps.h"

#include "base/clock.h"

/* A part of a period that counts as none. */
static const double LEFT_OVER = 1e-6;

enum { LEAST_SUBSTEPS = 24, MOST_SUBSTEPS = 512, LONGEST_PERIOD = 8 };

/* Radians in a substep: of a typical spring, and of a hinge in its period. */
static const double SPRING_PHASE = 1.1, HINGE_PHASE = 0.5;

/* Radians of a penalty contact in a step. It is damped half critically. */
static const double PENALTY_PHASE = 4;

static void choose_substeps(soft_step *step)
{
    double springs = 0, hinges = TINY_SCALE;
    for (size_t i = 0; i < step->system->slots.count; i++) {
        const soft_body *body = step->sim->bodies.items[step->system->slots.items[i]].soft;
        springs = scalar_max(springs, body->spring_rate);
        hinges = scalar_max(hinges, body->hinge_rate);
    }
    const double least = scalar_max(LEAST_SUBSTEPS * step->time / step->sim->options.step, 1);
    const double count =
        scalar_clamp(step->time * scalar_max(springs, hinges) / SPRING_PHASE, least, MOST_SUBSTEPS);
    step->period = (int)scalar_clamp(HINGE_PHASE * count / (hinges * step->time), 1,
                                     scalar_min(LONGEST_PERIOD, count));
    step->substeps = step->period * (int)ceil(count / step->period - LEFT_OVER);
}

static void stop_landing(collision_problem *problem, constraint *own, double wanted)
{
    obstacle *solid = &problem->obstacles.items[own->obstacle];
    const double shortfall = wanted - dot(obstacle_moved(solid, own->arm), own->normal);
    const double push = scalar_max(shortfall, 0) * own->landing_mass;
    push_obstacle(solid, own->arm, scaled(own->normal, push));
    own->total += push;
}

/* A constraint that starts within its thickness is to gain its goal evenly through the step. */
static void press_constraints(collision_problem *problem, firmness firm, double elapsed)
{
    for (size_t i = 0; i < problem->constraints.count; i++) {
        constraint *own = &problem->constraints.items[i];
        const double wanted = scalar_min(own->goal - own->gap, elapsed * (own->goal - own->gap));
        if (own->landing_mass > 0) stop_landing(problem, own, wanted);
        const vec3 moved = moved_apart(problem, own), slip = sub(moved, own->slid);
        const double shortfall = wanted - dot(moved, own->normal);
        own->slid = moved;
        if (shortfall <= 0 || own->mass == 0) continue;
        const double push =
            scalar_max(firm.spring * shortfall - firm.damper * dot(slip, own->normal), 0);
        const vec3 change =
            along(within_cone(negated(slip), own->normal, own->friction * push), own->normal, push);
        push_apart(problem, own, scaled(change, own->mass));
        own->slid = add(moved, change);
        own->total += push * own->mass;
    }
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

/* `previous` and `end` hold the last two positions, and so the velocity too. */
static void run_substeps(const soft_step *step, firmness firm, bool soft)
{
    soft_system *system = step->system;
    const double substep = step->time / step->substeps;
    const vec3 fall = scaled(step->sim->options.gravity, substep * substep);
    for (size_t v = 0; v < system->problem.count; v++) {
        system->end[v] = system->start[v];
        system->previous[v] = along(system->start[v], system->velocities[v], -substep);
        system->falls[v] = scaled(fall, system->inverse_masses[v] > 0);
    }
    for (int i = 0; i < step->substeps; i++) {
        ACTIVE_KERNEL(crm_carry_points)
        (system->problem.count, system->falls, system->previous, system->end);
        move_obstacles(step, substep);
        for (size_t k = 0; i % step->period == step->period / 2 && k < system->slots.count; k++) {
            const soft_body *body = step->sim->bodies.items[system->slots.items[k]].soft;
            crm_bend_hinges(body, system->inverse_masses + body->first, substep, step->period,
                            system->end + body->first);
        }
        ACTIVE_KERNEL(crm_pull_springs)(&system->springs, system->end);
        const double begun = clock_seconds();
        press_constraints(&system->problem, firm, soft ? 1 : (i + 1.0) / step->substeps);
        system->timings.response += clock_seconds() - begun;
    }
}

carom_status crm_plan_substeps(soft_step *step)
{
    soft_system *system = step->system;
    choose_substeps(step);
    system->springs.count = 0;
    for (size_t i = 0; i < system->slots.count; i++)
        TRY(crm_bundle_springs(step->sim->bodies.items[system->slots.items[i]].soft,
                               system->inverse_masses, step->time / step->substeps,
                               &system->springs));
    return CAROM_OK;
}

/* Such an impact cannot wait for the end of the substeps. It would stretch taut cloth without being
 * slowed by it, and so add energy. */
static bool pushes_back(const collision_problem *problem, const constraint *own)
{
    return own->obstacle != CAROM_NO_INDEX &&
           problem->obstacles.items[own->obstacle].inverse_mass > 0;
}

static bool is_at_a_standstill(const obstacle *solid)
{
    return solid->inverse_mass == 0 && squared(solid->shift) + squared(solid->turn) == 0;
}

/* Light cloth passes a blow on to the floor beneath it only over many substeps, as a spring would,
 * and the body would bounce. So a body that closes by more than `hop` meets such cloth as if that
 * were fixed too. `backs` is room for each vertex's direction to what it lies on. */
static void find_landings(collision_problem *problem, double hop, vec3 *backs)
{
    memset(backs, 0, problem->count * sizeof *backs);
    for (size_t i = 0; i < problem->constraints.count; i++) {
        const constraint *own = &problem->constraints.items[i];
        if (own->obstacle == CAROM_NO_INDEX || own->gap > CONSTRAINT_REACH * own->thickness ||
            !is_at_a_standstill(&problem->obstacles.items[own->obstacle]))
            continue;
        for (int k = 0; k < 4; k++)
            if (own->weights[k] != 0) backs[own->vertices[k]] = own->normal;
    }
    for (size_t i = 0; i < problem->constraints.count; i++) {
        constraint *own = &problem->constraints.items[i];
        if (!pushes_back(problem, own)) continue;
        const obstacle *solid = &problem->obstacles.items[own->obstacle];
        double backing = 0;
        for (int k = 0; k < 4; k++)
            backing += own->weights[k] * dot(backs[own->vertices[k]], own->normal);
        if (backing < 0.9 || dot(obstacle_moved(solid, own->arm), own->normal) > -hop) continue;
        const vec3 lever = cross(own->arm, own->normal);
        own->landing_mass =
            1 / (solid->inverse_mass + dot(lever, applied(&solid->inverse_inertia, lever)));
    }
}

void crm_take_substeps(const soft_step *step)
{
    soft_system *system = step->system;
    collision_problem *problem = &system->problem;
    const carom_response response = step->sim->options.response;
    const double substep = step->time / step->substeps,
                 phase = PENALTY_PHASE * substep / step->sim->options.step;
    /* A gap that gravity closes in a few steps is a lasting contact, and makes no event. */
    const double hop = 4 * norm(step->sim->options.gravity) * step->time * step->time;
    size_t kept = 0;
    for (size_t i = 0; i < problem->constraints.count; i++) {
        constraint own = problem->constraints.items[i];
        if (response != CAROM_RESPONSE_PENALTY) own.goal = gentle_goal(&own);
        if (response != CAROM_RESPONSE_EVENT || own.gap <= CONSTRAINT_REACH * own.thickness + hop ||
            pushes_back(problem, &own))
            problem->constraints.items[kept++] = own;
    }
    problem->constraints.count = kept;
    if (response != CAROM_RESPONSE_PENALTY) find_landings(problem, hop, system->falls);
    for (size_t i = 0; i < problem->obstacles.count; i++) {
        obstacle *solid = &problem->obstacles.items[i];
        step->paces[i] = (obstacle_pace){{solid->shift, solid->turn},
                                         .previous = {scaled(solid->shift, -1.0 / step->substeps),
                                                      scaled(solid->turn, -1.0 / step->substeps)}};
        solid->shift = solid->turn = vec3_splat(0);
    }
    run_substeps(step,
                 response == CAROM_RESPONSE_PENALTY ? (firmness){phase * phase, phase}
                                                    : (firmness){1, 0},
                 response == CAROM_RESPONSE_PENALTY);
    system->force_scale = 1 / (substep * step->time);

    for (size_t v = 0; v < problem->count; v++)
        if (system->inverse_masses[v] > 0)
            system->velocities[v] = scaled(sub(system->end[v], system->previous[v]), 1 / substep);
    memcpy(system->previous, system->end, problem->count * sizeof *system->end);
    for (size_t i = 0; i < problem->obstacles.count; i++) {
        obstacle *solid = &problem->obstacles.items[i];
        obstacle_pace *pace = &step->paces[i];
        vec3 *const moves[2] = {&solid->shift, &solid->turn};
        for (int k = 0; k < 2; k++) {
            pace->rates[k] = scaled(sub(*moves[k], pace->previous[k]), 1 / substep);
            pace->previous[k] = *moves[k] = solid->inverse_mass > 0 ? *moves[k] : pace->planned[k];
        }
    }
}
