/* Solving constraints: all together, one impact at a time, and until no crossing is left. */
#include "deform/surface.h"
#include "sim/collision_step/collision.h"

/* A part of a pair's thickness: a gap or a move that counts as none. */
static const double SETTLED = 1e-3;

enum {
    IMPULSE_ROUNDS = 16,
    SWEEPS_PER_ROUND = 60,
    SWEEPS_PER_EVENT = 8,
    /* Each event searches all the vertices again, so their product is limited. */
    EVENT_WORK = 100000,
    LEAST_EVENTS = 8,
    MOST_EVENTS = 512,
};

/* A part of a pair's thickness: the gap that an impulse leaves it with at first. */
static const double COMFORT = 0.25;

/* Impacts within this part of a step count as one event, which is the guard against vanishing
 * steps. */
static const double SAME_TIME = 1e-6;

double crm_solve_constraint(collision_problem *problem, constraint *own, double wanted)
{
    const vec3 moved = moved_apart(problem, own);
    const double shortfall = wanted - dot(moved, own->normal);
    if (shortfall <= 0 && own->impulse == 0) return 0;
    const double impulse = scalar_max(own->impulse + own->mass * shortfall, 0);
    const vec3 traction = within_cone(along(own->traction, sub(moved, own->slid), -own->mass),
                                      own->normal, own->friction * impulse);
    const double change = impulse - own->impulse;
    push_apart(problem, own, along(sub(traction, own->traction), own->normal, change));
    own->impulse = impulse;
    own->traction = traction;
    return own->mass > 0 ? fabs(change) / (own->mass * own->thickness + TINY_DIVISOR) : 0;
}

void crm_solve_constraints(collision_problem *problem, int sweeps)
{
    double change = INFINITY;
    for (int sweep = 0; sweep < sweeps && change > SETTLED; sweep++) {
        change = 0;
        for (size_t i = 0; i < problem->constraints.count; i++) {
            constraint *own = &problem->constraints.items[i];
            change = scalar_max(change, crm_solve_constraint(problem, own, own->goal - own->gap));
        }
    }
}

carom_status crm_make_safe(collision_problem *problem)
{
    for (int round = 0; round < IMPULSE_ROUNDS; round++) {
        const size_t begin = problem->constraints.count;
        const double comfort = ldexp(COMFORT, -round / 4);
        TRY(crm_find_dangers(problem, comfort));
        if (problem->constraints.count == begin) return CAROM_OK;
        problem->report.impacts += problem->constraints.count - begin;
        /* The earlier constraints stay, so that mending one pair does not spoil the next. They ask
         * only for what they have, and keep what they did. */
        for (size_t i = 0; i < begin; i++) {
            constraint *own = &problem->constraints.items[i];
            own->slid = moved_apart(problem, own);
            own->goal =
                scalar_min(own->gap + dot(own->slid, own->normal), comfort * own->thickness);
            own->impulse = 0;
            own->traction = vec3_splat(0);
        }
        crm_solve_constraints(problem, SWEEPS_PER_ROUND);
    }
    return crm_move_zones(problem);
}

/* The earliest time at which a pair that is apart would close to less than its thickness. */
static double next_event(const collision_problem *problem)
{
    double first = INFINITY;
    for (size_t i = 0; i < problem->constraints.count; i++) {
        const constraint *own = &problem->constraints.items[i];
        const double closing = -dot(moved_apart(problem, own), own->normal),
                     room = own->gap - own->thickness;
        if (room > SETTLED * own->thickness && closing > room)
            first = scalar_min(first, room / closing);
    }
    return first;
}

/* Moves the start on by a part of the step, and makes the constraints measure from there. */
static void pass_time(collision_problem *problem, vec3 *now, double share)
{
    for (size_t i = 0; i < problem->constraints.count; i++) {
        constraint *own = &problem->constraints.items[i];
        own->gap += share * dot(moved_apart(problem, own), own->normal);
    }
    for (size_t i = 0; i < problem->count; i++)
        now[i] = along(now[i], sub(problem->end[i], now[i]), share);
    for (size_t i = 0; i < problem->obstacles.count; i++)
        problem->obstacles.items[i] = crm_obstacle_after(&problem->obstacles.items[i], share);
    for (size_t i = 0; i < problem->constraints.count; i++) {
        constraint *own = &problem->constraints.items[i];
        own->origin = vec3_splat(0);
        for (int k = 0; k < 4; k++)
            own->origin = along(own->origin, now[own->vertices[k]], own->weights[k]);
    }
}

/* Keeps the constraints that touch, or all, and stops them from closing. */
static void stop_touching(collision_problem *problem, bool all)
{
    size_t kept = 0;
    for (size_t i = 0; i < problem->constraints.count; i++) {
        constraint own = problem->constraints.items[i];
        const double closing = -dot(moved_apart(problem, &own), own.normal);
        own.goal = scalar_min(own.gap, own.thickness);
        if (all || own.gap <= 1.001 * own.thickness + SAME_TIME * closing)
            problem->constraints.items[kept++] = own;
    }
    problem->constraints.count = kept;
    crm_solve_constraints(problem, all ? SWEEPS_PER_ROUND : SWEEPS_PER_EVENT);
}

static carom_status take_events(collision_problem *problem, vec3 *now, bool *crowded)
{
    const double most =
        scalar_clamp(EVENT_WORK / ((double)problem->count + 1), LEAST_EVENTS, MOST_EVENTS);
    for (int events = 0;; events++) {
        problem->constraints.count = 0;
        TRY(crm_find_constraints(problem, 1.001, 1));
        const double time = next_event(problem);
        *crowded = time < 1 && events >= most;
        if (time < 1 && !*crowded) pass_time(problem, now, time);
        stop_touching(problem, time >= 1 || *crowded);
        if (time >= 1 || *crowded) return CAROM_OK;
        problem->report.impacts++;
    }
}

carom_status crm_resolve_in_order(collision_problem *problem, bool *crowded)
{
    collision_problem piece = *problem;
    vec3 *now = NULL;
    piece.obstacles.items = NULL;
    piece.constraints = (__typeof__(piece.constraints)){0};
    carom_status status = ALLOCATE(now, problem->count);
    if (status == CAROM_OK) status = ALLOCATE(piece.obstacles.items, problem->obstacles.count);
    if (status == CAROM_OK) {
        piece.start = memcpy(now, problem->start, problem->count * sizeof *now);
        for (size_t i = 0; i < problem->obstacles.count; i++)
            piece.obstacles.items[i] = problem->obstacles.items[i];
        status = take_events(&piece, now, crowded);
    }
    for (size_t i = 0; i < problem->obstacles.count && status == CAROM_OK; i++) {
        obstacle *solid = &problem->obstacles.items[i];
        if (solid->inverse_mass == 0) continue;
        const obstacle last = crm_obstacle_after(&piece.obstacles.items[i], 1);
        solid->shift = sub(last.position, solid->position);
        solid->turn = turn_of(quat_after(last.rotation, quat_inverse(solid->rotation)));
    }
    problem->found = piece.found;
    problem->manifold = piece.manifold;
    problem->report = piece.report;
    problem->passes = piece.passes;
    problem->search_seconds = piece.search_seconds;
    carom_free(piece.constraints.items);
    carom_free(piece.obstacles.items);
    carom_free(now);
    return status;
}
