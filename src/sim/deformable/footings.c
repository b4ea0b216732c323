#include "sim/deformable/substeps.h"

/* How many bodies in a row a load is followed through. */
enum { DEPTH = 4 };

/* The most of an overlap that is undone against the load in a step. */
static const double EASING = 0.1;

/* For each slot. */
typedef struct bearer {
    uint32_t obstacle;
    int depth; /* 1 if a deformable body touches it; 0 if no load reaches it. */
    bool stands;
} bearer;

static vec3 footing_moved(const collision_problem *problem, const footing *own)
{
    const obstacle *all = problem->obstacles.items;
    return sub(obstacle_moved(&all[own->obstacles[1]], own->arms[1]),
               obstacle_moved(&all[own->obstacles[0]], own->arms[0]));
}

static void push_footing(collision_problem *problem, const footing *own, vec3 impulse)
{
    push_obstacle(&problem->obstacles.items[own->obstacles[0]], own->arms[0], negated(impulse));
    push_obstacle(&problem->obstacles.items[own->obstacles[1]], own->arms[1], impulse);
}

static carom_status add_footings(const soft_step *step, const body_pair *pair, bearer *bearers)
{
    const sim_body *a = &step->sim->bodies.items[pair->a], *b = &step->sim->bodies.items[pair->b];
    /* A pair that has just been woken has not been brought up to date. */
    const vec3 offset = pair->active ? pair->offset : sub(b->now.position, a->now.position);
    FOR_EACH_POINT (own, point, pair) {
        footing made = {.obstacles = {bearers[pair->a].obstacle, bearers[pair->b].obstacle},
                        .arms = {point->arm, sub(point->arm, offset)},
                        .normal = own->normal,
                        .belt = scaled(own->belt, pair->active * step->time),
                        .friction = pair->active ? own->friction : pair->friction};
        const vec3 apart = sub(add(b->now.position, combined(point->anchors[1], b->axes)),
                               add(a->now.position, combined(point->anchors[0], a->axes)));
        const double room = dot(apart, combined(own->own_normal, a->axes)) - pair->skin;
        double mobility = 0;
        made.wanted = -scalar_max(room, 0);
        for (int k = 0; k < 2; k++) {
            const vec3 *planned = step->paces[made.obstacles[k]].planned;
            made.wanted +=
                (2 * k - 1) * dot(add(planned[0], cross(planned[1], made.arms[k])), made.normal);
            mobility += mobility_at(&step->system->problem.obstacles.items[made.obstacles[k]],
                                    made.arms[k]);
        }
        /* The plan of a body that spins or bounces is no reason to lift its load. */
        made.wanted = scalar_min(made.wanted, EASING * scalar_max(-point->gap, 0));
        made.mass = 1 / mobility;
        TRY(LIST_PUSH(&step->system->pinches.footings, made));
        bearers[pair->a].stands |= a->inverse_mass > 0;
        bearers[pair->b].stands |= b->inverse_mass > 0;
    }
    return CAROM_OK;
}

/* Takes the pairs in which the body nearest to the load is at `depth`. */
static carom_status follow_load(const soft_step *step, int depth, bearer *bearers)
{
    const carom_simulation *sim = step->sim;
    for (size_t i = 0; i < sim->pairs.count; i++) {
        const body_pair *pair = &sim->pairs.items[i];
        const bool first = bearers[pair->a].depth == depth;
        if (pair->patches.count == 0 || pair->watched) continue;
        if (!first && bearers[pair->b].depth != depth) continue;
        const uint32_t other = first ? pair->b : pair->a;
        const sim_body *beyond = &sim->bodies.items[other];
        if (beyond->asleep || (bearers[other].depth > 0 && bearers[other].depth < depth)) continue;
        if (beyond->inverse_mass > 0 && bearers[other].depth == 0) bearers[other].depth = depth + 1;
        TRY(add_footings(step, pair, bearers));
    }
    return CAROM_OK;
}

static carom_status find_among(const soft_step *step, bearer *bearers)
{
    collision_problem *problem = &step->system->problem;
    pinches *found = &step->system->pinches;
    const obstacle *all = problem->obstacles.items;
    for (uint32_t i = 0; i < problem->obstacles.count; i++)
        bearers[all[i].slot] =
            (bearer){i, .depth = step->paces[i].touched && all[i].inverse_mass > 0};
    for (int depth = 1; depth <= DEPTH; depth++) TRY(follow_load(step, depth, bearers));
    for (uint32_t i = 0; i < problem->constraints.count; i++) {
        constraint *own = &problem->constraints.items[i];
        if (own->pinched || own->obstacle == CAROM_NO_INDEX ||
            !bearers[all[own->obstacle].slot].stands)
            continue;
        TRY(LIST_PUSH(&found->contacts, i));
        own->pinched = true;
    }
    return CAROM_OK;
}

carom_status crm_find_footings(const soft_step *step)
{
    step->system->pinches.footings.count = 0;
    if (step->sim->pairs.count == 0 || !crm_is_stiff(step)) return CAROM_OK;
    bearer *bearers = NULL;
    TRY(ALLOCATE_ZEROED(bearers, step->sim->bodies.count));
    const carom_status status = find_among(step, bearers);
    carom_free(bearers);
    return status;
}

void crm_resume_footings(collision_problem *problem, const footing_list *all, double share)
{
    for (size_t i = 0; i < all->count; i++) {
        footing *own = &all->items[i];
        own->slid = along(own->slid, own->belt, share);
        push_footing(problem, own, along(own->traction, own->normal, own->impulse));
    }
}

double crm_press_footings(collision_problem *problem, const footing_list *all, double elapsed)
{
    double most = 0;
    for (size_t i = 0; i < all->count; i++) {
        footing *own = &all->items[i];
        const vec3 moved = footing_moved(problem, own);
        const double shortfall =
            scalar_min(own->wanted, elapsed * own->wanted) - dot(moved, own->normal);
        if (shortfall <= 0 && own->impulse == 0) continue;
        const double impulse = scalar_max(own->impulse + own->mass * shortfall, 0);
        const vec3 traction = within_cone(along(own->traction, sub(moved, own->slid), -own->mass),
                                          own->normal, own->friction * impulse);
        const vec3 change =
            along(sub(traction, own->traction), own->normal, impulse - own->impulse);
        push_footing(problem, own, change);
        own->impulse = impulse;
        own->traction = traction;
        most = scalar_max(most, norm(change) / own->mass);
    }
    return most;
}

void crm_finish_footings(const collision_problem *problem, const footing_list *all)
{
    for (size_t i = 0; i < all->count; i++) {
        all->items[i].total += all->items[i].impulse;
        all->items[i].slid = footing_moved(problem, &all->items[i]);
    }
}
