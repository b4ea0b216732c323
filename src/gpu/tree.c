#include "gpu/tree.h"

static carom_status sort_once(gpu_call *call, tree_job *job, bool *crowded)
{
    const bool first = job->round == 0;
    TRY(FILLED(call, job->bounds, first ? 1 : job->count / CROWD, 0xff));
    TRY(first ? crm_bound_samples(call->queue, job, FIRST_SAMPLES)
              : crm_bound_crowds(call->queue, job, job->count));
    TRY(crm_key_boxes(call->queue, job, job->count));
    uint64_t *const fresh = job->order.keys[1];
    job->order.keys[1] = job->order.keys[0];
    job->order.keys[0] = fresh;
    TRY(crm_cuda_sort(call->queue, &job->order, job->count, first ? 32 : 64));
    TRY(FILLED(call, job->crowded, 1, false));
    TRY(crm_find_splits(call->queue, job, job->count - 1));
    return crm_gpu_fetch(call, crowded, job->crowded, sizeof *crowded);
}

carom_status crm_gpu_tree(gpu_call *call, const tree_box *boxes, uint32_t count, int ends,
                          tree_box *nodes)
{
    const size_t kept = call->scratch.count;
    tree_job job = {.boxes = boxes, .nodes = nodes, .count = count, .ends = ends};
    TRY(crm_gpu_sorting(call, count, &job.order));
    TRY(SCRATCH(call, job.heights, count));
    TRY(FILLED(call, job.other_ends, count, 0xff));
    /* Any order gives a valid tree, so the limit on the rounds can only cost speed. */
    for (bool crowded = true; crowded && job.round < MAX_SORTS; job.round++)
        TRY(sort_once(call, &job, &crowded));
    TRY(crm_link_nodes(call->queue, &job, count));
    return crm_gpu_rewind(call, kept);
}
