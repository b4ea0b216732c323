/* Pairs of shapes, pairs of moving features, and the poses that they are given in. */
#include "batch/pair_rows.h"
#include "gpu/backend.h"
#include "gpu/rows.h"
#include "gpu/shapes.h"

/* A polytope is too large for a thread's stack, so each processor gets a number of rooms. Nearly
 * all flat-sided pairs fit in the first size, and most curved ones in the second. */
static const struct room_plan {
    unsigned vertices, for_each_processor;
} ROOMS[] = {{48, 384}, {256, 64}};

enum { ROOM_SIZES = sizeof ROOMS / sizeof *ROOMS };

static carom_status start_queue(gpu_call *call, uint32_t room, row_queue *queue)
{
    TRY(SCRATCH(call, queue->rows, room));
    return FILLED(call, queue->count, 1, 0);
}

static carom_status measure_overlaps(gpu_call *call, pair_job *job, struct room_plan plan)
{
    const uint32_t most = plan.for_each_processor * call->context->card.processors;
    job->room_count = job->overlap_count < most ? job->overlap_count : most;
    const size_t kept = call->scratch.count, vertices = (size_t)job->room_count * plan.vertices;
    job->rooms.capacity = plan.vertices;
    TRY(SCRATCH(call, job->rooms.vertices, vertices));
    TRY(SCRATCH(call, job->rooms.faces, 2 * vertices));
    TRY(SCRATCH(call, job->rooms.depths, 2 * vertices));
    TRY(SCRATCH(call, job->rooms.scratch, 8 * vertices));
    TRY(crm_measure_overlaps(call->queue, job, job->room_count));
    return crm_gpu_rewind(call, kept);
}

static carom_status launch_pairs(gpu_call *call, void *data, uint32_t count)
{
    pair_job *job = data;
    TRY(start_queue(call, count, &job->deep));
    TRY(crm_measure_pairs(call->queue, job, count));
    for (size_t size = 0; size < ROOM_SIZES; size++) {
        uint64_t waiting = 0;
        TRY(crm_gpu_fetch(call, &waiting, job->deep.count, sizeof waiting));
        if (waiting == 0) break;
        job->overlaps = job->deep.rows;
        job->overlap_count = (uint32_t)waiting;
        job->deep = (row_queue){0};
        if (size + 1 < ROOM_SIZES) TRY(start_queue(call, job->overlap_count, &job->deep));
        TRY(measure_overlaps(call, job, ROOMS[size]));
    }
    return CAROM_OK;
}

static carom_status answer_pair(const void *data, size_t row)
{
    const pair_job *job = data;
    const carom_shape *a = pointer_in_row(job->shapes[0], row);
    const carom_shape *b = pointer_in_row(job->shapes[1], row);
    const carom_pose poses[2] = {view_pose(job->poses[0], row), view_pose(job->poses[1], row)};
    if (job->collides)
        return carom_collide(a, &poses[0], b, &poses[1], job->limit, &job->collides[row]);
    carom_separation separation;
    TRY(carom_distance(a, &poses[0], b, &poses[1], job->limit, &separation));
    store_separation(&job->columns, row, &separation);
    return CAROM_OK;
}

carom_status crm_gpu_pairs(carom_context *context, const pair_batch *batch, size_t count)
{
    const carom_posed_shapes *sides = batch->sides;
    pair_job job = {.shapes = {crm_view_of_shapes(&sides[0]), crm_view_of_shapes(&sides[1])},
                    .poses = {sides[0].poses, sides[1].poses},
                    .limit = batch->limit,
                    .collides = batch->collides,
                    .columns = batch->columns};
#define COLUMN(name) ROW_OUTPUT(job.columns, name)
    const row_plan plan = {&job,
                           &job.left,
                           {{&job.shapes[0], 0, "a.shapes"},
                            {&job.shapes[1], 0, "b.shapes"},
                            {&job.poses[0], 7, "a.poses"},
                            {&job.poses[1], 7, "b.poses"}},
                           {ROW_OUTPUT(job, collides), COLUMN(distance), COLUMN(lower),
                            COLUMN(upper), COLUMN(normal), COLUMN(point_a), COLUMN(point_b),
                            COLUMN(deepest), COLUMN(part_a), COLUMN(part_b), COLUMN(triangle_a),
                            COLUMN(triangle_b), COLUMN(flags), COLUMN(u), COLUMN(v)},
                           launch_pairs,
                           answer_pair};
#undef COLUMN
    return crm_gpu_rows(context, &plan, count);
}

static carom_status launch_features(gpu_call *call, void *job, uint32_t count)
{
    return crm_sweep_feature_rows(call->queue, job, count);
}

static carom_status answer_features(const void *job, size_t row)
{
    const feature_batch *batch = &((const feature_job *)job)->batch;
    moving_pair pair;
    TRY(crm_read_pair_in_row(batch, row, &pair));
    store_feature_pair(batch, row, crm_feature_row_impact(batch, &pair));
    return CAROM_OK;
}

carom_status crm_gpu_features(carom_context *context, const feature_batch *batch, size_t count)
{
    feature_job job = {.batch = *batch};
    const row_plan plan = {&job,
                           &job.left,
                           {{&job.batch.points, 6 * batch->vertices, "points"}},
                           {ROW_OUTPUT(job.batch, times), ROW_OUTPUT(job.batch, impacts)},
                           launch_features,
                           answer_features};
    return crm_gpu_rows(context, &plan, count);
}

static carom_status launch_matrices(gpu_call *call, void *job, uint32_t count)
{
    return crm_convert_matrices(call->queue, job, count);
}

static carom_status answer_matrix(const void *data, size_t row)
{
    const matrix_job *job = data;
    double numbers[16];
    view_read(job->matrices, row, 16, numbers);
    return crm_pose_of_matrix(numbers, &job->poses[row]);
}

carom_status crm_gpu_poses(carom_context *context, carom_view matrices, size_t count,
                           carom_pose *poses)
{
    matrix_job job = {.matrices = matrices, .poses = poses};
    const row_plan plan = {&job,
                           &job.left,
                           {{&job.matrices, 16, "matrices"}},
                           {ROW_OUTPUT(job, poses)},
                           launch_matrices,
                           answer_matrix};
    return crm_gpu_rows(context, &plan, count);
}
