/* Rows of moving features: the CPU's filter and search, a pair in each thread. */
#include "deform/pairs.h"
#include "gpu/kernels/rows.h"
#include "gpu_threads.h"
#include "primitive/impact_filter.h"

HOST_DEVICE static void sweep_feature_row(const feature_job *job, uint32_t row)
{
    const feature_batch *batch = &job->batch;
    moving_pair pair;
    if (crm_read_pair_in_row(batch, row, &pair))
        leave_row(job->left, row);
    else
        store_feature_pair(batch, row,
                           pair_proved_apart(&pair, batch->thickness, 1)
                               ? no_feature_pair()
                               : crm_feature_row_impact(batch, &pair));
}

GPU_KERNEL(crm_sweep_feature_rows, feature_job, sweep_feature_row, 168)
