/* Sets up the problem of the lasting contacts. */
#include "sim/solver.h"

enum { LEAST_ITERATIONS = 10, MOST_ITERATIONS = 50, AMPLE_PATCHES = 200 };

/* The event response eases nearly every overlap, which keeps a stack that is not fully solved
 * swaying. */
enum { MOST_EVENT_ITERATIONS = 300 };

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
        body->pressed = body->swept = false;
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
            problem->overlaps |= pair->gap < -slop_of(pair, sim->options.response);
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

carom_status crm_solve_contacts(carom_simulation *sim, const stride *ahead)
{
    double fastest = 0;
    TRY(start_rates(sim, ahead->span, &fastest));
    contact_problem problem = {.sim = sim, .ahead = ahead};
    uint64_t *used = NULL;
    TRY(ALLOCATE(used, sim->bodies.count));
    carom_status status = sort_patches(&problem, used);
    const size_t count = problem.starts[COLOURS];
    problem.iterations = sim->options.iterations;
    const int most =
        sim->options.response == CAROM_RESPONSE_EVENT ? MOST_EVENT_ITERATIONS : MOST_ITERATIONS;
    if (problem.iterations == 0)
        problem.iterations = (uint32_t)scalar_clamp(
            MOST_ITERATIONS * AMPLE_PATCHES / ((double)count + 1), LEAST_ITERATIONS, most);
    problem.tolerance = 1e-4 * ahead->span * norm(sim->options.gravity) + 1e-8 * fastest;
    problem.overlaps &= sim->options.response != CAROM_RESPONSE_PENALTY;
    if (status == CAROM_OK && count > 0) status = ACTIVE_KERNEL(crm_solve_patches)(&problem);
    if (status == CAROM_OK) note_pressing(sim);
    carom_free(used);
    carom_free(problem.patches);
    return status;
}
