/* Pairs of convex shapes and half-spaces: a thread runs the CPU's own methods for one pair. */
#include "batch/columns.h"
#include "gpu/kernels/rows.h"
#include "gpu_threads.h"
#include "query/separation.h"

HOST_DEVICE static const carom_shape *convex_in_row(carom_view shapes, uint32_t row)
{
    const resident_shape *resident = (const resident_shape *)pointer_in_row(shapes, row);
    const carom_shape *shape = resident ? &resident->as.shape : NULL;
    return shape && (shape->kind == KIND_CONVEX || shape->kind == KIND_HALFSPACE) ? shape : NULL;
}

/* Gives CAROM_OUT_OF_MEMORY if the room is too small for an overlap. */
LANE_INLINE carom_status answer_pair(const pair_job *job, uint32_t row, const polytope_room *room)
{
    const carom_pose poses[2] = {view_pose(job->poses[0], row), view_pose(job->poses[1], row)};
    shape_pair pair;
    TRY(crm_pair_from(convex_in_row(job->shapes[0], row), &poses[0],
                      convex_in_row(job->shapes[1], row), &poses[1], &pair));
    pair_answer answer = {.found = {.a = NO_SITE, .b = NO_SITE}};
    convex_gap *gap = &answer.found.gap;
    if (pair_has(&pair, KIND_HALFSPACE)) {
        answer.found = crm_halfspace_gap(&pair);
    } else if (job->collides && sphere_gap(&pair) > job->limit) {
        gap->lower = sphere_gap(&pair);
    } else {
        const convex_pair bodies = {body_of(pair.a), body_of(pair.b), &pair.b_to_a, pair.error};
        const gap_goal goal = {
            .cutoff = job->limit, .enough = job->collides ? job->limit : -INFINITY, .room = room};
        TRY(ACTIVE_KERNEL(crm_convex_gap)(&bodies, &goal, gap));
    }
    if (job->collides) {
        job->collides[row] = !(gap->lower > job->limit);
        return CAROM_OK;
    }
    answer.deepest = middle_of(gap);
    const carom_separation separation = separation_of(&pair, &answer, job->limit);
    store_separation(&job->columns, row, &separation);
    return CAROM_OK;
}

LANE_INLINE void answer_or_pass_on(const pair_job *job, uint32_t row, polytope_room room)
{
    const carom_status status = answer_pair(job, row, &room);
    if (status == CAROM_OUT_OF_MEMORY && job->deep.rows)
        job->deep.rows[gpu_count(job->deep.count)] = row;
    else if (status != CAROM_OK)
        leave_row(job->left, row);
}

/* A depth takes ten times as long as a gap, so overlaps wait for threads of their own. */
HOST_DEVICE static void measure_pair(const pair_job *job, uint32_t row)
{
    answer_or_pass_on(job, row, (polytope_room){.capacity = 0});
}

HOST_DEVICE static void measure_overlaps(const pair_job *job, uint32_t item)
{
    const polytope_room first = job->rooms;
    const size_t before = (size_t)item * first.capacity;
    const polytope_room own = {first.vertices + before, first.faces + 2 * before,
                               first.depths + 2 * before, first.scratch + 8 * before,
                               first.capacity};
    for (uint32_t i = item; i < job->overlap_count; i += job->room_count)
        answer_or_pass_on(job, job->overlaps[i], own);
}

#ifndef PAIR_REGISTERS
#define PAIR_REGISTERS 168
#endif
GPU_KERNEL(crm_measure_pairs, pair_job, measure_pair, PAIR_REGISTERS)
GPU_KERNEL(crm_measure_overlaps, pair_job, measure_overlaps, PAIR_REGISTERS)
