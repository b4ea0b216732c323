/* A step of the deformable bodies, after that of the rigid ones.
 *
 * The ties are found once, on the paths that the vertices would coast along. They then act in every
 * substep beside the springs, so cloth at rest is in true balance and does not tremble. What the
 * substeps leave is made safe as a whole.
 *
 * A dynamic rigid body takes its own step under the load that it carried in the last one. Here it
 * gets only the difference, so that friction can hold a body that cloth pulls at. */
#include "base/clock.h"
#include "sim/soft_system.h"

enum {
    LEAST_SUBSTEPS = 24,
    MOST_SUBSTEPS = 512,
    LONGEST_PERIOD = 8,
    MOST_HALVINGS = 3,
    STEPS_PER_CHECK = 8
};

/* Radians in a substep: of a typical spring, and of a hinge in its period. */
static const double SPRING_PHASE = 0.9, HINGE_PHASE = 0.5;

/* Radians of a penalty contact in a step. It is damped half critically. */
static const double PENALTY_PHASE = 4;

/* Ties are kept for pairs within this many thicknesses. */
static const double REACH = 1.25;

/* How an obstacle moves in a substep. */
typedef struct obstacle_pace {
    vec3 planned[2], rates[2], previous[2]; /* Shifts, and turns. */
} obstacle_pace;

typedef struct soft_step {
    carom_simulation *sim;
    soft_system *system;
    double time; /* That the step takes. */
    int substeps, period;
    obstacle_pace *paces;
} soft_step;

static void choose_substeps(soft_step *step)
{
    double springs = 0, hinges = 1e-100;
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
    step->substeps = step->period * (int)ceil(count / step->period - 1e-6);
}

/* Held vertices get the velocity that takes them towards their targets. */
static void coast(const soft_step *step)
{
    const carom_simulation *sim = step->sim;
    soft_system *system = step->system;
    for (size_t i = 0; i < system->slots.count; i++) {
        const soft_body *body = sim->bodies.items[system->slots.items[i]].soft;
        for (uint32_t v = 0, at = body->first; v < body->count; v++, at++) {
            const vec3 start = system->start[at];
            if (system->inverse_masses[at] > 0) {
                system->end[at] =
                    add(start, travel_of(system->velocities[at], sim->options.gravity, step->time));
                continue;
            }
            const hold *own = &body->holds[v];
            const double left = own->arrival - (sim->time - step->time);
            system->end[at] = left > step->time * (1 + 1e-6)
                                  ? along(start, sub(own->target, start), step->time / left)
                                  : own->target;
            system->velocities[at] = scaled(sub(system->end[at], start), 1 / step->time);
        }
    }
}

static void wake_obstacles(const soft_step *step)
{
    collision_problem *problem = &step->system->problem;
    for (size_t i = 0; i < problem->ties.count; i++) {
        const uint32_t solid = problem->ties.items[i].obstacle;
        sim_body *body = solid == CAROM_NO_INDEX
                             ? NULL
                             : &step->sim->bodies.items[problem->obstacles.items[solid].slot];
        if (body && body->asleep) crm_wake(step->sim, body);
    }
    for (size_t i = 0; i < problem->obstacles.count; i++) {
        obstacle *solid = &problem->obstacles.items[i];
        solid->inverse_mass = step->sim->bodies.items[solid->slot].inverse_mass;
        solid->inverse_inertia = step->sim->bodies.items[solid->slot].inverse_inertia;
    }
    crm_weigh_ties(problem, 0);
}

/* A tie that starts within its thickness is to gain its goal evenly through the step. */
static void press_ties(collision_problem *problem, firmness firm, double elapsed)
{
    for (size_t i = 0; i < problem->ties.count; i++) {
        tie *own = &problem->ties.items[i];
        const vec3 moved = moved_apart(problem, own), slip = sub(moved, own->slid);
        const double wanted = own->goal - own->gap;
        const double shortfall = scalar_min(wanted, elapsed * wanted) - dot(moved, own->normal);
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
static void take_substeps(const soft_step *step, firmness firm, bool soft)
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
        press_ties(&system->problem, firm, soft ? 1 : (i + 1.0) / step->substeps);
        system->timings.response += clock_seconds() - begun;
    }
}

static carom_status bundle_springs(const soft_step *step)
{
    soft_system *system = step->system;
    system->springs.count = 0;
    for (size_t i = 0; i < system->slots.count; i++)
        TRY(crm_bundle_springs(step->sim->bodies.items[system->slots.items[i]].soft,
                               system->inverse_masses, step->time / step->substeps,
                               &system->springs));
    return CAROM_OK;
}

/* Leaves the velocities at the end in the system and in the paces, and a copy of the ends in their
 * `previous`. */
static void integrate(const soft_step *step)
{
    soft_system *system = step->system;
    collision_problem *problem = &system->problem;
    const carom_response response = step->sim->options.response;
    const double substep = step->time / step->substeps,
                 phase = PENALTY_PHASE * substep / step->sim->options.step;
    /* A gap that gravity closes in a few steps is a lasting contact, and makes no event. */
    const double hop = 4 * norm(step->sim->options.gravity) * step->time * step->time;
    size_t kept = 0;
    for (size_t i = 0; i < problem->ties.count; i++) {
        tie own = problem->ties.items[i];
        if (response != CAROM_PENALTY) own.goal = gentle_goal(&own);
        if (response != CAROM_EVENT || own.gap <= REACH * own.thickness + hop)
            problem->ties.items[kept++] = own;
    }
    problem->ties.count = kept;
    for (size_t i = 0; i < problem->obstacles.count; i++) {
        obstacle *solid = &problem->obstacles.items[i];
        step->paces[i] = (obstacle_pace){{solid->shift, solid->turn},
                                         .previous = {scaled(solid->shift, -1.0 / step->substeps),
                                                      scaled(solid->turn, -1.0 / step->substeps)}};
        solid->shift = solid->turn = vec3_splat(0);
    }
    take_substeps(step,
                  response == CAROM_PENALTY ? (firmness){phase * phase, phase} : (firmness){1, 0},
                  response == CAROM_PENALTY);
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

/* Rounding must not move a held vertex off its path. */
static void restore_held(const soft_step *step, const vec3 *coasted)
{
    soft_system *system = step->system;
    for (size_t v = 0; v < system->problem.count; v++)
        if (system->inverse_masses[v] == 0) system->end[v] = system->previous[v] = coasted[v];
}

static void store_obstacle(const soft_step *step, const obstacle *solid, const obstacle_pace *pace)
{
    sim_body *body = &step->sim->bodies.items[solid->slot];
    const vec3 moves[2] = {solid->shift, solid->turn};
    vec3 gains[2];
    for (int k = 0; k < 2; k++)
        gains[k] = along(pace->rates[k], sub(sub(moves[k], pace->previous[k]), pace->planned[k]),
                         1 / step->time);
    body->now.position = add(solid->position, solid->shift);
    body->now.rotation = quat_unit(quat_after(quat_turning(solid->turn), solid->rotation));
    body->now.velocity = add(body->now.velocity, gains[0]);
    body->now.spin = add(body->now.spin, gains[1]);
    const load felt = {along(body->carried.force, gains[0], body->mass / step->time),
                       along(body->carried.torque, momentum_of(body, gains[1]), 1 / step->time)};
    /* A blow is no guide to the next step. */
    const double most = 4 * body->mass * norm(step->sim->options.gravity);
    const double size = norm(felt.force) + norm(felt.torque) / (body->radius + 1e-100);
    const double share = size < 1e-9 * most ? 0 : scalar_min(most / (size + 1e-300), 1);
    body->carried = (load){scaled(felt.force, share), scaled(felt.torque, share)};
    crm_refresh_body(body, step->sim->options.gravity);
}

static void store(const soft_step *step)
{
    soft_system *system = step->system;
    const collision_problem *problem = &system->problem;
    for (size_t v = 0; v < problem->count; v++)
        system->velocities[v] =
            along(system->velocities[v], sub(system->end[v], system->previous[v]), 1 / step->time);
    for (size_t i = 0; i < system->slots.count; i++) {
        soft_body *body = step->sim->bodies.items[system->slots.items[i]].soft;
        const uint32_t first = body->first;
        crm_damp(body, system->inverse_masses + first, system->end + first, step->time,
                 system->velocities + first);
        for (uint32_t v = 0; v < body->count; v++) {
            body->positions[v] = system->end[first + body->twins[v]];
            body->velocities[v] = system->velocities[first + body->twins[v]];
        }
        step->sim->bodies.items[system->slots.items[i]].placed = false;
    }
    for (size_t i = 0; i < problem->obstacles.count; i++) {
        const obstacle *solid = &problem->obstacles.items[i];
        const double change =
            norm(sub(solid->shift, step->paces[i].planned[0])) +
            norm(sub(solid->turn, step->paces[i].planned[1])) * solid->shape->radius;
        const load *carried = &step->sim->bodies.items[solid->slot].carried;
        if (solid->inverse_mass > 0 &&
            (change > 0x1p-36 * (solid->shape->radius + norm(solid->shift)) ||
             squared(carried->force) > 0))
            store_obstacle(step, solid, &step->paces[i]);
    }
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
    return count > 0 ? warn(step, CAROM_CROSSED, first.vertices, solid, first.point) : CAROM_OK;
}

static carom_status find_contacts(const soft_step *step)
{
    TRY(crm_find_ties(&step->system->problem, REACH, step->sim->options.response != CAROM_PENALTY));
    wake_obstacles(step);
    return CAROM_OK;
}

static carom_status take_impacts(const soft_step *step)
{
    collision_problem *problem = &step->system->problem;
    const carom_response response = step->sim->options.response;
    bool crowded = false;
    if (response == CAROM_EVENT) TRY(crm_resolve_in_order(problem, &crowded));
    if (crowded)
        TRY(warn(step, CAROM_TOO_MANY_IMPACTS, (uint32_t[4]){0}, CAROM_NO_INDEX, problem->end[0]));
    return response == CAROM_PENALTY ? warn_of_crossings(step) : crm_make_safe(problem);
}

/* Its searches count as detection, and the rest as response. */
static carom_status timed(carom_status (*stage)(const soft_step *), const soft_step *step)
{
    soft_system *system = step->system;
    const double begun = clock_seconds();
    system->problem.search_seconds = 0;
    const carom_status status = stage(step);
    system->timings.detection += system->problem.search_seconds;
    system->timings.response += clock_seconds() - begun - system->problem.search_seconds;
    return status;
}

static carom_status run(soft_step *step, vec3 *coasted)
{
    soft_system *system = step->system;
    const double begun = clock_seconds();
    choose_substeps(step);
    TRY(bundle_springs(step));
    coast(step);
    memcpy(coasted, system->end, system->problem.count * sizeof *coasted);
    TRY(timed(find_contacts, step));
    integrate(step);
    restore_held(step, coasted);
    TRY(timed(take_impacts, step));
    store(step);
    system->timings.total += clock_seconds() - begun;
    system->timings.passes += system->problem.passes;
    return CAROM_OK;
}

static carom_status step_soft(carom_context *context, carom_simulation *sim, const sim_body *before,
                              double time)
{
    TRY(crm_load_soft_system(context, sim, before));
    soft_step step = {.sim = sim, .system = sim->soft, .time = time};
    vec3 *coasted = NULL;
    carom_status status = ALLOCATE(step.paces, sim->soft->problem.obstacles.count);
    if (status == CAROM_OK) status = ALLOCATE(coasted, sim->soft->problem.count);
    if (status == CAROM_OK) status = run(&step, coasted);
    carom_free(coasted);
    carom_free(step.paces);
    if (status == CAROM_INVALID_INPUT)
        return FAIL(CAROM_CONFLICT,
                    "at time %g, a deformable body is too far away or too fast to go on",
                    sim->time - time);
    if (status != CAROM_CONFLICT) return status;
    const collision_problem *problem = &sim->soft->problem;
    const carom_feature_pair *pinch = &problem->report.conflict;
    const element_place own = crm_place_element(sim, pinch->triangle_a, pinch->vertices[0]);
    return FAIL(status,
                "at time %g, %s of \"%s\" is pinched against \"%s\" near (%g, %g, %g), by things "
                "that cannot give way",
                sim->time - (1 - pinch->time) * time, own.element.text, own.body,
                name_of(&sim->bodies.items[second_slot(sim->soft, pinch->vertices,
                                                       problem->conflict_obstacle)]),
                pinch->point.x, pinch->point.y, pinch->point.z);
}

/* A step that fails is taken back. One that was pinched is then tried in halves. */
static carom_status step_or_halve(carom_context *context, carom_simulation *sim, double until,
                                  int halvings)
{
    const double start = sim->time;
    const size_t events = sim->events.count;
    sim_body *before = NULL;
    TRY(ALLOCATE(before, sim->bodies.count));
    memcpy(before, sim->bodies.items, sim->bodies.count * sizeof *before);
    carom_status status = crm_step_rigid(context, sim, until);
    if (status == CAROM_OK) status = step_soft(context, sim, before, until - start);
    if (status != CAROM_OK) {
        memcpy(sim->bodies.items, before, sim->bodies.count * sizeof *before);
        sim->time = start;
        sim->events.count = events;
        crm_forget_soft_contacts(sim);
    }
    carom_free(before);
    if (status != CAROM_CONFLICT || halvings == 0) return status;
    TRY(step_or_halve(context, sim, (start + until) / 2, halvings - 1));
    return step_or_halve(context, sim, until, halvings - 1);
}

carom_status crm_step_together(carom_context *context, carom_simulation *sim, double until)
{
    return step_or_halve(context, sim, until, MOST_HALVINGS);
}
