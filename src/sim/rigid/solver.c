/* Sets up the problem of the lasting contacts. */
#include "sim/rigid/solver.h"

/* The change of speed at which sweeps stop: parts of what gravity adds in a substep, and of the
 * fastest speed. */
static const double OF_GRAVITY = 1e-4, OF_SPEED = 1e-8;

enum { LEAST_ITERATIONS = 10, MOST_ITERATIONS = 50, AMPLE_PATCHES = 200 };

/* The event response eases nearly every overlap, which keeps a stack that is not fully solved
 * swaying. */
enum { MOST_EVENT_ITERATIONS = 300 };

/* A sweep passes only a light body's share of a heavy one's weight through it. So a great ratio of
 * masses gets more sweeps, up to this many of a patch in all. */
enum { ITERATIONS_PER_RATIO = 2, MOST_WORK = 40000 };

static carom_status start_rates(carom_simulation *sim, double span, double *fastest)
{
    sim->rates.count = sim->easing.count = 0;
    TRY(LIST_RESERVE(&sim->rates, sim->bodies.count + 1));
    TRY(LIST_RESERVE(&sim->easing, sim->bodies.count + 1));
    for (size_t i = 0; i < sim->bodies.count; i++) {
        sim_body *body = &sim->bodies.items[i];
        const vec3 torque = add(body->user.torque, body->carried.torque);
        sim->rates.items[i] =
            (body_rates){along(body->now.velocity, body->acceleration, span), body->inverse_mass,
                         along(body->now.spin, applied(&body->inverse_inertia, torque), span), 0};
        sim->easing.items[i] = (body_rates){.inverse_mass = body->inverse_mass};
        body->pressed = body->swept = body->halted = false;
        *fastest = scalar_max(*fastest, squared(body->now.velocity));
    }
    sim->rates.items[sim->bodies.count] = sim->easing.items[sim->bodies.count] = (body_rates){0};
    *fastest = sqrt(*fastest);
    return CAROM_OK;
}

static bool takes_part(const carom_simulation *sim, const body_pair *pair)
{
    return pair->active && pair->patches.count > 0 &&
           sim->rates.items[pair->a].inverse_mass + sim->rates.items[pair->b].inverse_mass > 0;
}

/* Under the penalty response, the springs see to all but what a pair was placed with. */
static bool needs_easing(const carom_simulation *sim, const body_pair *pair)
{
    return sim->options.response == CAROM_RESPONSE_PENALTY
               ? pair->deepest > 0
               : pair->gap < -slop_of(pair, sim->options.response);
}

/* Greedily. `used` has a bit for each colour that a body has. */
static unsigned take_colour(const carom_simulation *sim, const body_pair *pair, uint64_t *used)
{
    const uint64_t last = (uint64_t)1 << (COLOURS - 1);
    const unsigned colour = (unsigned)__builtin_ctzll(~(used[pair->a] | used[pair->b]) | last);
    if (sim->rates.items[pair->a].inverse_mass > 0) used[pair->a] |= (uint64_t)1 << colour;
    if (sim->rates.items[pair->b].inverse_mass > 0) used[pair->b] |= (uint64_t)1 << colour;
    return colour;
}

/* A counting sort: the first pass counts, and the second places. */
static carom_status sort_patches(contact_problem *problem, uint64_t *used)
{
    const carom_simulation *sim = problem->sim;
    size_t places[COLOURS * PATCH_POINTS + 1] = {0};
    for (int pass = 0; pass < 2; pass++) {
        memset(used, 0, sim->bodies.count * sizeof *used);
        for (body_pair *pair = sim->pairs.items;
             sim->pairs.count > 0 && pair < sim->pairs.items + sim->pairs.count; pair++) {
            if (!takes_part(sim, pair)) continue;
            problem->overlaps |= needs_easing(sim, pair);
            for (patch *own = pair->patches.items; own < pair->patches.items + pair->patches.count;
                 own++) {
                const unsigned bin =
                    take_colour(sim, pair, used) * PATCH_POINTS + PATCH_POINTS - own->count;
                if (pass == 0)
                    places[bin + 1]++;
                else
                    problem->patches[places[bin]++] = (patch_place){pair, own};
            }
        }
        if (pass == 1) break;
        for (int bin = 0; bin < COLOURS * PATCH_POINTS; bin++) places[bin + 1] += places[bin];
        for (int colour = 0; colour <= COLOURS; colour++)
            problem->starts[colour] = places[colour * PATCH_POINTS];
        TRY(ALLOCATE(problem->patches, problem->starts[COLOURS]));
    }
    return CAROM_OK;
}

static void note_pressing(carom_simulation *sim)
{
    for (size_t i = 0; i < sim->pairs.count; i++) {
        body_pair *pair = &sim->pairs.items[i];
        if (!pair->active) continue;
        pair->pressing = false;
        FOR_EACH_POINT(own, point, pair)
        pair->pressing |= point->impulse > 0;
        if (pair->pressing)
            sim->bodies.items[pair->a].pressed = sim->bodies.items[pair->b].pressed = true;
    }
}

/* Of the heaviest body to the lightest, among those that press on another that can move. */
static double ratio_of_masses(const carom_simulation *sim)
{
    double least = INFINITY, most = 0;
    for (size_t i = 0; i < sim->pairs.count; i++) {
        const body_pair *pair = &sim->pairs.items[i];
        const double a = sim->rates.items[pair->a].inverse_mass,
                     b = sim->rates.items[pair->b].inverse_mass;
        if (pair->patches.count == 0 || a == 0 || b == 0) continue;
        least = scalar_min(least, scalar_min(a, b));
        most = scalar_max(most, scalar_max(a, b));
    }
    return most / least;
}

static uint32_t usual_iterations(const carom_simulation *sim, size_t patches)
{
    const carom_response response = sim->options.response;
    const double usual =
        scalar_clamp(MOST_ITERATIONS * AMPLE_PATCHES / ((double)patches + 1), LEAST_ITERATIONS,
                     response == CAROM_RESPONSE_EVENT ? MOST_EVENT_ITERATIONS : MOST_ITERATIONS);
    const double affordable = MOST_WORK / ((double)patches + 1);
    if (affordable <= usual || response == CAROM_RESPONSE_PENALTY) return (uint32_t)usual;
    return (uint32_t)scalar_clamp(ITERATIONS_PER_RATIO * ratio_of_masses(sim), usual, affordable);
}

carom_status crm_solve_contacts(carom_simulation *sim, const rigid_substep *ahead)
{
    double fastest = 0;
    TRY(start_rates(sim, ahead->span, &fastest));
    contact_problem problem = {.sim = sim, .ahead = ahead};
    uint64_t *used = NULL;
    TRY(ALLOCATE(used, sim->bodies.count));
    carom_status status = sort_patches(&problem, used);
    const size_t count = problem.starts[COLOURS];
    problem.iterations =
        sim->options.iterations > 0 ? sim->options.iterations : usual_iterations(sim, count);
    problem.tolerance = OF_GRAVITY * ahead->span * norm(sim->options.gravity) + OF_SPEED * fastest;
    if (status == CAROM_OK && count > 0) status = ACTIVE_KERNEL(crm_solve_patches)(&problem);
    if (status == CAROM_OK) note_pressing(sim);
    carom_free(used);
    carom_free(problem.patches);
    return status;
}
