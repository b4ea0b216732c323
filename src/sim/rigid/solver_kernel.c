/* Patches of one colour fill the lanes of a *bundle*, and bundles are swept in turn. A second,
 * short solution then eases overlaps, by rates that move the bodies and are then forgotten. */
#include "base/parallel.h"
#include "sim/rigid/contact_rows.h"
#include "sim/rigid/solver.h"

#include <stdatomic.h>

enum { BUNDLES_PER_TASK = 1024 / DOUBLE_LANES };

/* In a step: the part of an overlap that is eased, and the most, as a part of a pair's size. */
static const double EASED_SHARE = 0.3, MOST_EASED = 0.03;

typedef struct bundle {
    uint32_t slots[2][DOUBLE_LANES];
    const patch_place *places;
    unsigned width, count; /* Of lanes in use, and of points in the first. */
    patch_rows rows;
} bundle;

typedef enum stage { FILL, WARM_START, SWEEP, STORE, EASE } stage;

typedef struct bundle_job {
    const contact_problem *problem;
    bundle *bundles;
    stage current;
    atomic_bool unsettled;
} bundle_job;

LANE_INLINE void gather(const bundle *own, const body_rates *rates, lane_rates sides[2])
{
    for (int side = 0; side < 2; side++) {
        const char *rows[DOUBLE_LANES];
        for (unsigned lane = 0; lane < DOUBLE_LANES; lane++)
            rows[lane] = (const char *)&rates[own->slots[side][lane]];
        sides[side] = (lane_rates){dvec3_from_rows(rows, offsetof(body_rates, velocity)),
                                   dvec3_from_rows(rows, offsetof(body_rates, spin))};
    }
}

/* A body that cannot move may be in many lanes and threads, so it is never written. */
LANE_INLINE void scatter(const bundle *own, const lane_rates sides[2], body_rates *rates)
{
    for (int side = 0; side < 2; side++) {
        double_block velocities, spins;
        dvec3_store(&velocities, 0, sides[side].velocity);
        dvec3_store(&spins, 0, sides[side].spin);
        FOR_EACH_BIT (lane,
                      doubles_bits(lane_less(doubles_splat(0), own->rows.inverse_masses[side]))) {
            rates[own->slots[side][lane]].velocity = double_block_get(&velocities, lane);
            rates[own->slots[side][lane]].spin = double_block_get(&spins, lane);
        }
    }
}

/* Until the points are weighed, `gain` holds 1 for a hard contact and otherwise a damper, and
 * `push` holds a speed or a spring's impulse. */
static void fill_lane(const contact_problem *problem, bundle *own, unsigned lane)
{
    const carom_simulation *sim = problem->sim;
    const body_pair *pair = own->places[lane].pair;
    const patch *source = own->places[lane].own;
    const sim_body *a = &sim->bodies.items[pair->a], *b = &sim->bodies.items[pair->b];
    patch_rows *rows = &own->rows;
    own->slots[0][lane] = pair->a;
    own->slots[1][lane] = pair->b;
    set_vector_lane(&rows->normal, lane, source->normal);
    set_lane(&rows->friction, lane, pair->friction);
    set_side(rows, lane, 0, a->inverse_mass, &a->inverse_inertia);
    set_side(rows, lane, 1, b->inverse_mass, &b->inverse_inertia);
    const bool soft = sim->options.response == CAROM_RESPONSE_PENALTY;
    const double onset = soft ? crm_proximity_of(sim, pair) - pair->deepest : 0;
    FOR_EACH_BIT (k, first_bits(source->count) & ~source->awaited) {
        const contact_point *point = &source->points[k];
        point_row *row = &rows->points[k];
        set_vector_lane(&row->arms[0], lane, point->arm);
        set_vector_lane(&row->arms[1], lane, arm_of_b(a, b, point));
        if (soft && point->gap >= onset) continue;
        set_lane(&row->gain, lane, soft ? pair->damper : 1);
        set_lane(&row->push, lane,
                 soft ? pair->spring * (onset - point->gap)
                      : -scalar_max(point->gap, 0) / problem->ahead->span);
        set_lane(&row->impulse, lane, point->impulse);
        set_vector_lane(&row->friction, lane, point->friction);
    }
}

static void fill(const contact_problem *problem, bundle *own)
{
    memset(&own->rows, 0, offsetof(patch_rows, points) + own->count * sizeof(point_row));
    for (unsigned lane = 0; lane < DOUBLE_LANES; lane++) {
        own->slots[0][lane] = own->slots[1][lane] = (uint32_t)problem->sim->bodies.count;
        if (lane < own->width) fill_lane(problem, own, lane);
    }
    for (point_row *row = own->rows.points; row < own->rows.points + own->count; row++) {
        const doubles mass = weigh_point(&own->rows, row);
        if (problem->sim->options.response == CAROM_RESPONSE_PENALTY) {
            const doubles share = mass / (mass + row->gain);
            row->keep = 1.0 - share;
            row->push *= share;
            row->gain *= share;
        } else {
            row->keep = row->gain;
            row->gain *= mass;
            row->push *= row->gain;
        }
    }
}

/* How far easing is to open a point that parts at `speed`. One that is not too deep may close by
 * what is left of its gap. A spring stays as far pressed as it is. */
static double opening_of(const contact_problem *problem, const body_pair *pair,
                         const contact_point *point, double speed)
{
    const carom_simulation *sim = problem->sim;
    const double span = problem->ahead->span;
    if (sim->options.response == CAROM_RESPONSE_PENALTY)
        return scalar_min(scalar_min(pair->gap + pair->deepest, crm_proximity_of(sim, pair)) -
                              point->gap,
                          MOST_EASED * pair->size * span / sim->options.step);
    const double excess = -(point->gap + span * speed) - slop_of(pair, sim->options.response) / 2;
    return excess > 0 ? scalar_min(EASED_SHARE * excess, MOST_EASED * pair->size) : excess;
}

/* Keeps the impulses, and leaves the rows set for easing, in which every contact is hard. */
static void store(const contact_problem *problem, bundle *own)
{
    const carom_simulation *sim = problem->sim;
    lane_rates sides[2];
    gather(own, sim->rates.items, sides);
    for (unsigned k = 0; k < own->count; k++) {
        point_row *row = &own->rows.points[k];
        const doubles speeds = dot(passing_at(sides, row), own->rows.normal);
        doubles targets = doubles_splat(0), in_use = targets;
        for (unsigned lane = 0; lane < DOUBLE_LANES; lane++) {
            if (lane == own->width || k >= own->places[lane].own->count) break;
            const body_pair *pair = own->places[lane].pair;
            contact_point *point = &own->places[lane].own->points[k];
            point->impulse = doubles_lane(row->impulse, lane);
            point->friction = dvec3_lane(row->friction, lane);
            if (!problem->overlaps) continue;
            set_lane(&in_use, lane, 1);
            set_lane(&targets, lane,
                     opening_of(problem, pair, point, doubles_lane(speeds, lane)) /
                         problem->ahead->span);
        }
        if (problem->overlaps && sim->options.response == CAROM_RESPONSE_PENALTY) {
            row->keep = in_use;
            row->gain = in_use * weigh_point(&own->rows, row);
        }
        row->push = row->gain * targets;
        row->impulse = doubles_splat(0);
    }
}

/* Returns whether a speed has changed by more than the tolerance. */
LANE_INLINE bool sweep(const contact_problem *problem, bundle *own, stage current)
{
    body_rates *rates = current == EASE ? problem->sim->easing.items : problem->sim->rates.items;
    patch_rows *rows = &own->rows;
    lane_rates sides[2];
    gather(own, rates, sides);
    doubles change = doubles_splat(0);
    for (point_row *row = rows->points; current == WARM_START && row < rows->points + own->count;
         row++)
        apply_at(rows, row, along(row->friction, rows->normal, row->impulse), sides);
    if (current == SWEEP) change = sweep_friction(rows, own->count, sides);
    if (current != WARM_START) change = lane_max(change, sweep_normals(rows, own->count, sides));
    scatter(own, sides, rates);
    const doubles mobility = rows->inverse_masses[0] + rows->inverse_masses[1];
    return doubles_bits(lane_less(doubles_splat(problem->tolerance * problem->tolerance),
                                  change * mobility * mobility)) != 0;
}

/* A large pile does not fit in the cache. This asks for what the next two bundles will read, each
 * as soon as its address is known. */
LANE_INLINE void look_ahead(const bundle_job *job, const bundle *next, const bundle *end)
{
    if (next >= end) return;
    if (next + 1 < end) prefetch_bytes(next + 1, offsetof(bundle, rows));
    if (job->current != FILL)
        prefetch_bytes(&next->rows, offsetof(patch_rows, points) + next->count * sizeof(point_row));
    if (job->current != FILL && job->current != STORE) return;
    for (const patch_place *place = next->places; place < next->places + next->width; place++) {
        prefetch_bytes(place->pair, sizeof *place->pair);
        prefetch_bytes(place->own, offsetof(patch, points) + next->count * sizeof(contact_point));
    }
}

static carom_status run_bundles(void *data, size_t begin, size_t end)
{
    bundle_job *job = data;
    bool unsettled = false;
    for (bundle *own = job->bundles + begin; own < job->bundles + end; own++) {
        look_ahead(job, own + 1, job->bundles + end);
        if (job->current == FILL)
            fill(job->problem, own);
        else if (job->current == STORE)
            store(job->problem, own);
        else
            unsettled |= sweep(job->problem, own, job->current);
    }
    if (unsettled) atomic_store_explicit(&job->unsettled, true, memory_order_relaxed);
    return CAROM_OK;
}

/* Runs a stage on one colour after another, and tells whether it needs repeating. */
static bool run_stage(const contact_problem *problem, bundle *bundles, const size_t *starts,
                      stage current)
{
    bundle_job job = {.problem = problem, .current = current};
    atomic_init(&job.unsettled, false);
    for (int colour = 0; colour < COLOURS && starts[colour] < starts[COLOURS]; colour++) {
        const size_t count = starts[colour + 1] - starts[colour];
        job.bundles = bundles + starts[colour];
        /* The context cannot cancel, so nothing fails. */
        if (colour < COLOURS - 1 && count > BUNDLES_PER_TASK)
            (void)crm_parallel_for(problem->ahead->context, count, BUNDLES_PER_TASK, run_bundles,
                                   &job);
        else
            (void)run_bundles(&job, 0, count);
    }
    return atomic_load(&job.unsettled);
}

carom_status KERNEL(crm_solve_patches)(const contact_problem *problem)
{
    size_t starts[COLOURS + 1] = {0};
    for (int colour = 0; colour < COLOURS; colour++) {
        const size_t width = colour < COLOURS - 1 ? DOUBLE_LANES : 1;
        starts[colour + 1] =
            starts[colour] +
            (problem->starts[colour + 1] - problem->starts[colour] + width - 1) / width;
    }
    TRY(LIST_RESERVE(&problem->sim->rows, starts[COLOURS] * sizeof(bundle)));
    bundle *bundles = (void *)problem->sim->rows.items, *next = bundles;
    for (int colour = 0; colour < COLOURS; colour++) {
        const size_t width = colour < COLOURS - 1 ? DOUBLE_LANES : 1,
                     end = problem->starts[colour + 1];
        for (size_t at = problem->starts[colour]; at < end; at += width, next++) {
            next->places = problem->patches + at;
            next->width = (unsigned)(end - at < width ? end - at : width);
            next->count = next->places->own->count;
        }
    }
    (void)run_stage(problem, bundles, starts, FILL);
    (void)run_stage(problem, bundles, starts, WARM_START);
    for (uint32_t i = 0; i < problem->iterations && run_stage(problem, bundles, starts, SWEEP);)
        i++;
    (void)run_stage(problem, bundles, starts, STORE);
    for (uint32_t i = 0; problem->overlaps && i <= problem->iterations / 3 &&
                         run_stage(problem, bundles, starts, EASE);)
        i++;
    return CAROM_OK;
}
