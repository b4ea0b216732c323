/* Sets up the problem of the lasting contacts. */
#include "sim/rigid/solver.h"

#include "base/disjoint_sets.h"

/* The change of speed at which sweeps stop: parts of what gravity adds in a step, and of the
 * fastest speed. */
static const double OF_GRAVITY = 1e-4, OF_SPEED = 1e-8;

/* What the last sweep may leave besides, as a part of the speed at which bodies pass each other. */
static const double OF_PASSING = 1e-2;

enum { GRADES = 3, BINS = GRADES * PATCH_POINTS, PAIRS_AHEAD = 8 };

enum { LEAST_SWEEPS = 10, MOST_SWEEPS = 50, AMPLE_PATCHES = 200 };

/* An island that sweeps do not settle is solved exactly, on credit. In each step it earns this much
 * work, and this much more for each patch. It may be in debt for this many steps. */
static const double STEP_CREDIT = 1e5, PATCH_CREDIT = 100, MOST_DEBT = 250;

/* A heap that tumbles is as good with sweeps alone. An island is none if it is calm, which is
 * slower than gravity makes it in some steps; if its masses are very unequal; if it has few
 * patches; or if it has a moderate number and is tall, with many bodies for each support. */
static const double CALM_STEPS = 4, UNEQUAL_MASSES = 30, TALL = 4;
enum { FEW_PATCHES = 12, MODERATE_PATCHES = 200, MOST_EXACT_PATCHES = 10000 };

/* A light body that passes on a great load would swing faster than a step can follow, as the links
 * of a taut chain do, and the swinging would grow. So the solution gives it enough inertia to slow
 * that. In terms of the substep times the impulses through it, its moments are at least this many
 * times its radii of gyration, and its mass is at least one over the greatest of those. */
static const double BRACING = 4;

/* The velocity of a body that contacts press is half of its last substep behind its position, as in
 * the leapfrog method. So its weight acts for the mean of that substep and this one.
 *
 * Springs go on into free flight with all that they give, so under them that is exact at both ends
 * of a contact too. */
static double kick_of(const carom_simulation *sim, const sim_body *body)
{
    const double span = around_body(sim, body)->span;
    const bool soft = sim->options.response == CAROM_RESPONSE_PENALTY;
    return span == 0 || (body->lag == 0 && !soft) ? span : (body->lag + span) / 2;
}

static carom_status start_rates(carom_simulation *sim)
{
    sim->rates.count = sim->easing.count = 0;
    TRY(LIST_RESERVE(&sim->rates, sim->bodies.count + 1));
    TRY(LIST_RESERVE(&sim->easing, sim->bodies.count + 1));
    for (size_t i = 0; i < sim->bodies.count; i++) {
        sim_body *body = &sim->bodies.items[i];
        const double span = around_body(sim, body)->span;
        const vec3 torque = add(body->user.torque, body->carried.torque);
        sim->rates.items[i] = (body_rates){
            along(body->now.velocity, body->acceleration, kick_of(sim, body)), body->inverse_mass,
            along(body->now.spin, applied(&body->inverse_inertia, torque), span), 0};
        sim->easing.items[i] = (body_rates){.inverse_mass = body->inverse_mass};
        body->pressed = body->swept = body->halted = false;
    }
    sim->rates.items[sim->bodies.count] = sim->easing.items[sim->bodies.count] = (body_rates){0};
    return CAROM_OK;
}

/* Under the penalty response the springs see to an overlap, unless they have bottomed out or the
 * pair was placed with it. */
static bool needs_easing(const carom_simulation *sim, const body_pair *pair)
{
    return pair->gap < -pair->bottom - pair->slop ||
           (sim->options.response == CAROM_RESPONSE_PENALTY && pair->deepest > 0);
}

/* The last step's impulses on a body: their magnitudes, and as vectors. */
typedef struct burden {
    double sum;
    vec3 net;
} burden;

typedef struct sorter {
    contact_problem *problem;
    disjoint_sets sets;
    uint32_t *homes;      /* For each slot, its island. */
    uint64_t *colours;    /* For each slot, a bit for each that it has. */
    burden *burdens;      /* For each slot. */
    LIST(uint32_t) pairs; /* Those that take part. */
    LIST(uint16_t) bins;  /* For each of their patches, by its colour, grade and points. */
} sorter;

static bool can_move(const carom_simulation *sim, uint32_t slot)
{
    return sim->rates.items[slot].inverse_mass > 0;
}

static island *island_of(const sorter *s, const body_pair *pair)
{
    return &s->problem->islands
                .items[s->homes[can_move(s->problem->sim, pair->a) ? pair->a : pair->b]];
}

static carom_status join_pairs(sorter *s)
{
    const carom_simulation *sim = s->problem->sim;
    memset(s->homes, 0xff, sim->bodies.count * sizeof *s->homes);
    for (size_t i = 0; i < sim->engaged.count; i++) {
        body_pair *pair = engaged_pair(sim, i);
        pair->pressing = false;
        if (pair->patches.count == 0) continue;
        const bool moves[2] = {can_move(sim, pair->a), can_move(sim, pair->b)};
        if (moves[0]) s->homes[pair->a] = 0;
        if (moves[1]) s->homes[pair->b] = 0;
        if (moves[0] && moves[1]) (void)sets_join(s->sets, pair->a, pair->b, false);
        for (int side = 0; side < 2; side++) {
            burden *own = &s->burdens[side ? pair->b : pair->a];
            *own = (burden){own->sum + pair->pressure, along(own->net, pair->push, side ? 1 : -1)};
        }
        if (moves[0] || moves[1]) TRY(LIST_PUSH(&s->pairs, sim->engaged.items[i]));
    }
    return CAROM_OK;
}

/* Its weight stays what it is. */
static void brace(sim_body *body, body_rates *rates, const burden *own, double span)
{
    const double reach = span * (own->sum - norm(own->net)) / sqrt(body->mass);
    const vec3 moments = body->own.moments;
    body->braced = reach > 0 && BRACING * BRACING * reach * reach > moments.x;
    if (!body->braced) return;
    const vec3 roots = {sqrt(moments.x), sqrt(moments.y), sqrt(moments.z)},
               braced = highest(moments, scaled(roots, BRACING * reach));
    body->inverse_inertia = crm_symmetric_from(vec3_of(1 / braced.x, 1 / braced.y, 1 / braced.z),
                                               quat_after(body->now.rotation, body->own.frame));
    const double share = scalar_min(roots.z / reach, 1);
    rates->inverse_mass = body->inverse_mass *= share;
    rates->velocity = along(rates->velocity, sub(body->now.velocity, rates->velocity), 1 - share);
}

/* A root is the lowest slot of its set, so it comes first. */
static carom_status find_islands(sorter *s)
{
    contact_problem *problem = s->problem;
    const carom_simulation *sim = problem->sim;
    TRY(join_pairs(s));
    for (uint32_t slot = 0; slot < sim->bodies.count; slot++) {
        if (s->homes[slot] == CAROM_NO_INDEX) continue;
        sim_body *body = &sim->bodies.items[slot];
        brace(body, &sim->rates.items[slot], &s->burdens[slot], problem->ahead->span);
        const uint32_t root = sets_find(s->sets, slot).root;
        s->homes[slot] = root == slot ? (uint32_t)problem->islands.count : s->homes[root];
        if (root == slot)
            TRY(LIST_PUSH(&problem->islands,
                          (island){around_body(sim, body), .lightest = body->mass}));
        island *own = &problem->islands.items[s->homes[slot]];
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): its root has added it. */
        own->bodies++;
        const bool soft = sim->options.response == CAROM_RESPONSE_PENALTY;
        own->share = scalar_max(own->share, (soft ? own->around->span : kick_of(sim, body)) /
                                                problem->ahead->span);
        if (body->grade > own->grade) own->grade = body->grade;
        own->mass += body->mass;
        own->lightest = scalar_min(own->lightest, body->mass);
        own->heaviest = scalar_max(own->heaviest, body->mass);
        own->repaid = scalar_max(own->repaid, body->repaid);
        own->tolerance = scalar_max(own->tolerance, squared(sim->rates.items[slot].velocity));
    }
    return CAROM_OK;
}

static void describe_islands(const sorter *s)
{
    const contact_problem *problem = s->problem;
    const carom_simulation *sim = problem->sim;
    for (size_t i = 0; i < s->pairs.count; i++) {
        const body_pair *pair = &sim->pairs.items[s->pairs.items[i]];
        island *own = island_of(s, pair);
        own->patches += (uint32_t)pair->patches.count;
        own->supports += !can_move(sim, pair->a) || !can_move(sim, pair->b);
        own->wedged |= pair->wedged;
        own->overlaps |= needs_easing(sim, pair);
        const rigid_state *a = &sim->bodies.items[pair->a].now,
                          *b = &sim->bodies.items[pair->b].now;
        own->fastest =
            scalar_max(own->fastest, squared(sub(a->velocity, b->velocity)) +
                                         squared(sub(a->spin, b->spin)) * pair->size * pair->size);
    }
    for (size_t i = 0; i < problem->islands.count; i++) {
        island *own = &problem->islands.items[i];
        own->tolerance = OF_GRAVITY * sim->options.step * norm(sim->options.gravity) +
                         OF_SPEED * sqrt(scalar_max(own->tolerance, own->fastest));
        own->fastest = sqrt(own->fastest);
        own->eases_freely = own->patches > MODERATE_PATCHES;
        own->last_tolerance =
            own->tolerance + OF_PASSING * own->fastest * problem->ahead->span / sim->options.step;
        own->sweeps =
            sim->options.iterations > 0
                ? sim->options.iterations
                : (uint32_t)scalar_clamp((double)MOST_SWEEPS * AMPLE_PATCHES / own->patches,
                                         LEAST_SWEEPS, MOST_SWEEPS);
    }
}

static double credit_rate(const contact_problem *problem, const island *own)
{
    return (STEP_CREDIT + PATCH_CREDIT * own->patches) / problem->sim->options.step;
}

static bool is_tumbling_heap(const carom_simulation_options *options, const island *own)
{
    return own->fastest > CALM_STEPS * options->step * norm(options->gravity) &&
           own->heaviest < UNEQUAL_MASSES * own->lightest && own->patches > FEW_PATCHES &&
           !own->wedged && (own->patches > MODERATE_PATCHES || own->bodies <= TALL * own->supports);
}

double crm_exact_credit(const contact_problem *problem, const island *own)
{
    const carom_simulation_options *options = &problem->sim->options;
    if (own->patches > MOST_EXACT_PATCHES || is_tumbling_heap(options, own)) return 0;
    /* It waits for half of its credit, so that what it starts can finish. */
    const double most = MOST_DEBT * options->step,
                 left = most - scalar_max(own->repaid - own->around->time, 0);
    return left > most / 2 ? left * credit_rate(problem, own) : 0;
}

void crm_charge_island(const contact_problem *problem, island *own, double work)
{
    own->repaid = scalar_max(own->repaid, own->around->time) + work / credit_rate(problem, own);
}

/* Greedily. */
static unsigned take_colour(const sorter *s, const body_pair *pair)
{
    const uint64_t last = (uint64_t)1 << (COLOURS - 1);
    const unsigned colour =
        (unsigned)__builtin_ctzll(~(s->colours[pair->a] | s->colours[pair->b]) | last);
    if (can_move(s->problem->sim, pair->a)) s->colours[pair->a] |= (uint64_t)1 << colour;
    if (can_move(s->problem->sim, pair->b)) s->colours[pair->b] |= (uint64_t)1 << colour;
    return colour;
}

/* A counting sort. A bundle is swept until the last of its islands settles, so those that took
 * about as long in the last substep go together. That changes no result. */
static carom_status sort_patches(sorter *s)
{
    contact_problem *problem = s->problem;
    const carom_simulation *sim = problem->sim;
    size_t places[COLOURS * BINS + 1] = {0};
    for (size_t i = 0; i < s->pairs.count; i++) {
        const body_pair *pair = &sim->pairs.items[s->pairs.items[i]];
        if (i + PAIRS_AHEAD < s->pairs.count)
            prefetch(&sim->pairs.items[s->pairs.items[i + PAIRS_AHEAD]].patches.items->count);
        for (size_t k = 0; k < pair->patches.count; k++) {
            const unsigned bin = take_colour(s, pair) * BINS +
                                 island_of(s, pair)->grade * PATCH_POINTS + PATCH_POINTS -
                                 pair->patches.items[k].count;
            TRY(LIST_PUSH(&s->bins, (uint16_t)bin));
            places[bin + 1]++;
        }
    }
    for (int bin = 0; bin < COLOURS * BINS; bin++) places[bin + 1] += places[bin];
    for (int colour = 0; colour <= COLOURS; colour++)
        problem->starts[colour] = places[colour * BINS];
    TRY(ALLOCATE(problem->patches, problem->starts[COLOURS]));
    const uint16_t *bin = s->bins.items;
    for (size_t i = 0; i < s->pairs.count; i++) {
        body_pair *pair = &sim->pairs.items[s->pairs.items[i]];
        for (size_t k = 0; k < pair->patches.count; k++, bin++)
            problem->patches[places[*bin]++] =
                (patch_place){pair, &pair->patches.items[k], island_of(s, pair),
                              PATCH_POINTS - *bin % PATCH_POINTS};
    }
    return CAROM_OK;
}

/* A body that nothing presses follows its parabola, for which its velocity must not lag. */
static void note_pressing(const sorter *s)
{
    carom_simulation *sim = s->problem->sim;
    for (size_t i = 0; i < s->pairs.count; i++) {
        const body_pair *pair = &sim->pairs.items[s->pairs.items[i]];
        sim->bodies.items[pair->a].pressed |= pair->pressing && can_move(sim, pair->a);
        sim->bodies.items[pair->b].pressed |= pair->pressing && can_move(sim, pair->b);
    }
    for (uint32_t slot = 0; slot < sim->bodies.count; slot++) {
        sim_body *body = &sim->bodies.items[slot];
        const double span = around_body(sim, body)->span;
        if (s->homes[slot] != CAROM_NO_INDEX) {
            const island *home = &s->problem->islands.items[s->homes[slot]];
            body->repaid = home->repaid;
            body->grade = (uint8_t)((home->sweeps_taken > 2) + (home->sweeps_taken > 12));
        }
        if (span == 0 || body->inverse_mass == 0) continue;
        if (!body->pressed && sim->options.response == CAROM_RESPONSE_PENALTY)
            body->now.velocity = along(body->now.velocity, body->acceleration, body->lag / 2);
        if (!body->pressed)
            sim->rates.items[slot].velocity = along(body->now.velocity, body->acceleration, span);
        body->lag = body->pressed ? span : 0;
    }
}

static carom_status solve(sorter *s)
{
    contact_problem *problem = s->problem;
    carom_simulation *sim = problem->sim;
    TRY(start_rates(sim));
    TRY(sets_create(&s->sets, (uint32_t)sim->bodies.count));
    TRY(ALLOCATE(s->homes, sim->bodies.count));
    TRY(ALLOCATE_ZEROED(s->colours, sim->bodies.count));
    TRY(ALLOCATE_ZEROED(s->burdens, sim->bodies.count));
    TRY(find_islands(s));
    describe_islands(s);
    if (s->pairs.count > 0) {
        TRY(sort_patches(s));
        TRY(ACTIVE_KERNEL(crm_solve_patches)(problem));
    }
    note_pressing(s);
    return CAROM_OK;
}

carom_status crm_solve_contacts(carom_simulation *sim, const rigid_substep *ahead)
{
    contact_problem problem = {.sim = sim, .ahead = ahead};
    sorter s = {.problem = &problem};
    const carom_status status = solve(&s);
    for (sim_body *body = sim->bodies.items; body < sim->bodies.items + sim->bodies.count; body++) {
        if (body->braced) crm_refresh_body(body, sim->options.gravity);
        body->braced = false;
    }
    void *const blocks[] = {s.burdens, s.bins.items,  s.sets.links,    s.homes,
                            s.colours, s.pairs.items, problem.patches, problem.islands.items};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) carom_free(blocks[i]);
    return status;
}
