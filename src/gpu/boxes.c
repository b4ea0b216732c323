/* The broad phase. Pairs are counted before they are written, so the list always holds them all. */
#include "gpu/kernels/boxes.h"

#include "bounds/box_pairs.h"
#include "gpu/backend.h"
#include "gpu/tree.h"

/* The CPU's trees are in doubles, and it has the words for a box that is invalid. */
static carom_status pair_on_cpu(gpu_call *call, const box_job *job, bool held,
                                carom_index_pairs *pairs)
{
    box_copy_job copy = {job->lower, job->upper, NULL};
    aabb *boxes = NULL;
    TRY(SCRATCH(call, copy.boxes, job->count));
    TRY(HOST_SCRATCH(call, boxes, job->count));
    TRY(crm_copy_boxes(call->queue, &copy, job->count));
    TRY(crm_gpu_fetch(call, boxes, copy.boxes, job->count * sizeof *boxes));
    TRY(crm_overlapping_boxes(call->context, carom_view_f64(&boxes->lower.x, 6),
                              carom_view_f64(&boxes->upper.x, 6), job->count, pairs));
    return held ? crm_gpu_send_list(call, pairs, sizeof *pairs->items) : CAROM_OK;
}

static carom_status pair_boxes(gpu_call *call, box_job job, carom_index_pairs *pairs)
{
    const uint32_t count = job.count;
    bool held = false;
    TRY(crm_gpu_view(call, &job.upper, count, 3, "upper", &held));
    TRY(crm_gpu_view(call, &job.lower, count, 3, "lower", &held));
    struct {
        uint64_t pairs, for_cpu;
    } totals;
    TRY(SCRATCH(call, job.starts, (size_t)count + 2));
    TRY(crm_cuda_fill(call->queue, job.starts + count, 0, sizeof totals));
    job.for_cpu = job.starts + count + 1;
    TRY(SCRATCH(call, job.nodes, 2 * (size_t)count));

    const size_t kept = call->scratch.count;
    TRY(SCRATCH(call, job.origin, 1));
    TRY(SCRATCH(call, job.boxes, count));
    TRY(crm_find_box_origin(call->queue, &job, 1));
    TRY(crm_round_boxes(call->queue, &job, count));
    TRY(crm_gpu_tree(call, job.boxes, count, 1, job.nodes));
    TRY(crm_gpu_rewind(call, kept));

    TRY(SCRATCH(call, job.partners, (size_t)KEPT_PARTNERS * count));
    TRY(crm_count_box_pairs(call->queue, &job, count));
    TRY(crm_cuda_scan(call->queue, job.starts, count + 1));
    TRY(crm_gpu_fetch(call, &totals, job.starts + count, sizeof totals));
    if (totals.for_cpu) return pair_on_cpu(call, &job, held, pairs);
    TRY(crm_gpu_start_list(call, pairs, totals.pairs, sizeof *pairs->items, held, &job.pairs));
    TRY(crm_write_box_pairs(call->queue, &job, count));
    return crm_gpu_finish_list(call, pairs, sizeof *pairs->items, job.pairs);
}

carom_status crm_gpu_boxes(carom_context *context, carom_view lower, carom_view upper, size_t count,
                           carom_index_pairs *pairs)
{
    if (count == 0) return CAROM_OK;
    gpu_call call;
    TRY(crm_gpu_begin(context, &call));
    const box_job job = {.lower = lower, .upper = upper, .count = (uint32_t)count};
    return crm_gpu_end(&call, pair_boxes(&call, job, pairs));
}
