/* Patches of one colour fill the lanes of bundles, which are swept in turn. An island that this
 * does not settle goes on to Newton's method. A second solution then eases overlaps, by rates that
 * move the bodies and are then forgotten. */
#include "base/parallel.h"
#include "base/sort.h"
#include "sim/rigid/bundle.h"
#include "sim/rigid/newton.h"

enum { BUNDLES_PER_TASK = 192 / DOUBLE_LANES };

/* A part of an island's tolerance: that of its exact solution, which must also satisfy the first
 * sweep of the next step. */
static const double EXACT_TOLERANCE = 0.1;

typedef enum stage { FILL, WARM_START, SWEEP, STORE, EASE } stage;

typedef struct bundle_job {
    const contact_problem *problem;
    bundle *all;
    size_t starts[COLOURS + 1];
    /* From each colour's start: its bundles that have an island left to solve, and their number. */
    uint32_t *live;
    size_t counts[COLOURS];
    stage current;
    const uint32_t *bundles; /* Of the current colour. */
} bundle_job;

static body_rates *rates_of(const bundle_job *job)
{
    return job->current == EASE ? job->problem->sim->easing.items : job->problem->sim->rates.items;
}

LANE_INLINE void apply_impulses(const bundle_job *job, const bundle *own)
{
    const patch_rows *rows = &own->rows;
    lane_rates sides[2];
    gather(own, rates_of(job), sides);
    for (const point_row *row = rows->points; row < rows->points + own->count; row++)
        apply_at(rows, row, along(row->friction, rows->normal, row->impulse), sides);
    if (own->turns) apply_torque(rows, rows->turning.torque, sides);
    scatter(own, sides, rates_of(job));
}

LANE_INLINE void sweep(const bundle_job *job, bundle *own)
{
    double allowed[DOUBLE_LANES] = {0};
    for (unsigned lane = 0; lane < own->width && lane < DOUBLE_LANES; lane++)
        allowed[lane] = own->homes[lane]->allowed;
    const doubles tolerances = doubles_load(allowed);
    const double_mask live = lane_less(doubles_splat(0), tolerances);
    patch_rows *rows = &own->rows;
    lane_rates sides[2];
    gather(own, rates_of(job), sides);
    doubles change = doubles_splat(0);
    if (own->turns) change = sweep_turning(rows, own->count, live, sides);
    if (own->rubs) change = lane_max(change, sweep_friction(rows, own->count, live, sides));
    change = lane_max(change, own->sprung ? sweep_normals(rows, own->count, true, live, sides)
                                          : sweep_normals(rows, own->count, false, live, sides));
    scatter(own, sides, rates_of(job));
    const doubles mobility = rows->inverse_masses[0] + rows->inverse_masses[1];
    FOR_EACH_BIT (lane, doubles_bits(lane_less(tolerances, change * mobility * mobility))) {
        atomic_bool *unsettled = &own->homes[lane]->unsettled;
        if (!atomic_load_explicit(unsettled, memory_order_relaxed))
            atomic_store_explicit(unsettled, true, memory_order_relaxed);
    }
}

/* A large pile does not fit in the cache. This asks for what the next two bundles will read, each
 * as soon as its address is known. */
LANE_INLINE void look_ahead(const bundle_job *job, size_t at, size_t end)
{
    if (at >= end) return;
    if (at + 1 < end) prefetch_bytes(&job->all[job->bundles[at + 1]], offsetof(bundle, rows));
    const bundle *next = &job->all[job->bundles[at]];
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
    const bundle_job *job = data;
    for (size_t i = begin; i < end; i++) {
        bundle *own = &job->all[job->bundles[i]];
        look_ahead(job, i + 1, end);
        if (job->current == FILL)
            fill(job->problem, own);
        else if (job->current == WARM_START)
            apply_impulses(job, own);
        else if (job->current == STORE)
            store(job->problem, own);
        else
            sweep(job, own);
    }
    return CAROM_OK;
}

/* On one colour after another. */
static void run_stage(bundle_job *job, stage current)
{
    const size_t *starts = job->starts;
    job->current = current;
    for (int colour = 0; colour < COLOURS && starts[colour] < starts[COLOURS]; colour++) {
        const size_t count = job->counts[colour];
        job->bundles = job->live + starts[colour];
        /* The context cannot cancel, so nothing fails. */
        if (colour < COLOURS - 1 && count > BUNDLES_PER_TASK)
            (void)crm_parallel_for(job->problem->ahead->context, count, BUNDLES_PER_TASK,
                                   run_bundles, job);
        else
            (void)run_bundles(job, 0, count);
    }
}

static void revive_bundles(bundle_job *job)
{
    for (uint32_t i = 0; i < job->starts[COLOURS]; i++) job->live[i] = i;
    for (int colour = 0; colour < COLOURS; colour++)
        job->counts[colour] = job->starts[colour + 1] - job->starts[colour];
}

static void drop_settled_bundles(bundle_job *job)
{
    for (int colour = 0; colour < COLOURS && job->starts[colour] < job->starts[COLOURS]; colour++) {
        uint32_t *live = job->live + job->starts[colour];
        size_t kept = 0;
        for (size_t i = 0; i < job->counts[colour]; i++) {
            const bundle *own = &job->all[live[i]];
            unsigned lane = 0;
            while (lane < own->width && own->homes[lane]->sweeps_left == 0) lane++;
            if (lane < own->width) live[kept++] = live[i];
        }
        job->counts[colour] = kept;
    }
}

/* Returns whether there are any. */
static bool allow_sweeps(island *own, uint32_t count)
{
    const double tolerance = count == 1 ? own->last_tolerance : own->tolerance;
    own->sweeps_left = count;
    own->allowed = count > 0 ? tolerance * tolerance + TINY_SQUARE : 0;
    if (count > 0) atomic_init(&own->unsettled, false);
    return count > 0;
}

/* Each island is swept until it settles, or has had its sweeps. */
static void sweep_islands(bundle_job *job, stage current)
{
    island *const first = job->problem->islands.items;
    island *const end = first + job->problem->islands.count;
    size_t left = 0;
    for (island *own = first; own < end; own++) {
        atomic_init(&own->unsettled, false);
        if (current == EASE && own->wedged) own->last_tolerance = own->tolerance;
        left += allow_sweeps(own, current == SWEEP ? own->sweeps
                                                   : own->overlaps * (own->sweeps / 3 + 1));
    }
    job->current = current;
    for (size_t before = job->problem->islands.count; left > 0;) {
        if (left < before) drop_settled_bundles(job);
        run_stage(job, current);
        before = left;
        for (island *own = first; own < end; own++)
            if (own->sweeps_left > 0) {
                own->sweeps_taken += current == SWEEP;
                left -= !allow_sweeps(own, own->unsettled ? own->sweeps_left - 1 : 0);
            }
    }
    revive_bundles(job);
}

static void copy_lane(bundle *own, unsigned lane, lone_patch *lone, bool back)
{
    const size_t used = offsetof(patch_rows, points) + lone->count * sizeof(point_row);
    for (size_t at = 0; at < sizeof(patch_rows); at += sizeof(doubles)) {
        const bool in_use = at >= offsetof(patch_rows, turning)   ? own->turns
                            : at >= offsetof(patch_rows, springs) ? own->sprung
                                                                  : at < used;
        if (!in_use) continue;
        char *place = (char *)&own->rows + at + lane * sizeof(double);
        double *number = &lone->numbers[at / sizeof(doubles)];
        memcpy(back ? place : (void *)number, back ? (void *)number : place, sizeof(double));
    }
}

typedef struct exact_job {
    const bundle_job *sweeps;
    LIST(keyed) lanes; /* By island. A value is a bundle times DOUBLE_LANES, plus a lane. */
} exact_job;

static carom_status solve_exactly(const bundle_job *job, island *home, const keyed *lanes)
{
    island_problem problem = {.count = home->patches,
                              .rates = rates_of(job),
                              .mass = home->mass,
                              .tolerance = EXACT_TOLERANCE * home->last_tolerance,
                              .most_work = crm_exact_credit(job->problem, home)};
    TRY(ALLOCATE_ZEROED(problem.patches, problem.count));
    for (size_t i = 0; i < problem.count; i++) {
        bundle *own = &job->all[lanes[i].value / DOUBLE_LANES];
        const unsigned lane = lanes[i].value % DOUBLE_LANES;
        for (int side = 0; side < 2; side++)
            problem.patches[i].slots[side] = own->slots[side][lane];
        problem.patches[i].count = own->places[lane].own->count;
        copy_lane(own, lane, &problem.patches[i], false);
    }
    const carom_status status = crm_solve_island(&problem);
    crm_charge_island(job->problem, home, problem.work);
    for (size_t i = 0; i < problem.count; i++) {
        bundle *own = &job->all[lanes[i].value / DOUBLE_LANES];
        const unsigned lane = lanes[i].value % DOUBLE_LANES;
        copy_lane(own, lane, &problem.patches[i], true);
        if (job->current == EASE) own->places[lane].own->wedged = problem.patches[i].wedged;
    }
    carom_free(problem.patches);
    return status;
}

/* Takes the islands whose first lanes are in the range. */
static carom_status solve_some(void *data, size_t begin, size_t end)
{
    const exact_job *job = data;
    for (const keyed *at = job->lanes.items + begin; at < job->lanes.items + end; at++)
        if (at == job->lanes.items || at->key != at[-1].key)
            TRY(solve_exactly(job->sweeps, &job->sweeps->problem->islands.items[at->key], at));
    return CAROM_OK;
}

static carom_status solve_unsettled(exact_job *job)
{
    const contact_problem *problem = job->sweeps->problem;
    size_t count = 0;
    for (size_t i = 0; i < problem->islands.count; i++) {
        island *own = &problem->islands.items[i];
        if (own->unsettled && crm_exact_credit(problem, own) == 0) own->unsettled = false;
        if (own->unsettled) count += own->patches;
    }
    job->lanes.count = 0;
    if (count == 0) return CAROM_OK;
    TRY(LIST_RESERVE(&job->lanes, count));
    for (size_t i = 0; i < job->sweeps->starts[COLOURS]; i++) {
        const bundle *own = &job->sweeps->all[i];
        for (unsigned lane = 0; lane < own->width && lane < DOUBLE_LANES; lane++)
            if (own->homes[lane]->unsettled)
                job->lanes.items[job->lanes.count++] = (keyed){
                    (uint64_t)(own->homes[lane] - problem->islands.items), i * DOUBLE_LANES + lane};
    }
    TRY(crm_sort_keyed(job->lanes.items, count));
    return crm_parallel_for(problem->ahead->context, count, 64, solve_some, job);
}

static carom_status make_bundles(bundle_job *job)
{
    const contact_problem *problem = job->problem;
    for (int colour = 0; colour < COLOURS; colour++) {
        const size_t width = colour < COLOURS - 1 ? DOUBLE_LANES : 1;
        job->starts[colour + 1] =
            job->starts[colour] +
            (problem->starts[colour + 1] - problem->starts[colour] + width - 1) / width;
    }
    TRY(LIST_RESERVE(&problem->sim->rows, job->starts[COLOURS] * sizeof(bundle)));
    bundle *next = job->all = (void *)problem->sim->rows.items;
    for (int colour = 0; colour < COLOURS; colour++) {
        const size_t width = colour < COLOURS - 1 ? DOUBLE_LANES : 1,
                     end = problem->starts[colour + 1];
        for (size_t at = problem->starts[colour]; at < end; at += width, next++) {
            next->places = problem->patches + at;
            next->width = (unsigned)(end - at < width ? end - at : width);
            next->count = 0;
            for (const patch_place *place = next->places; place < next->places + next->width;
                 place++)
                if (place->count > next->count) next->count = place->count;
        }
    }
    TRY(ALLOCATE(job->live, job->starts[COLOURS]));
    revive_bundles(job);
    return CAROM_OK;
}

carom_status KERNEL(crm_solve_patches)(const contact_problem *problem)
{
    bundle_job job = {.problem = problem};
    exact_job exact = {.sweeps = &job};
    TRY(make_bundles(&job));
    run_stage(&job, FILL);
    run_stage(&job, WARM_START);
    sweep_islands(&job, SWEEP);
    carom_status status = solve_unsettled(&exact);
    if (status == CAROM_OK) {
        run_stage(&job, STORE);
        sweep_islands(&job, EASE);
        status = solve_unsettled(&exact);
    }
    carom_free(exact.lanes.items);
    carom_free(job.live);
    return status;
}
