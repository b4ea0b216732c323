/* Moving rows between the GPU's arrays and the CPU's, and the kernels that only convert a row. */
#include "gpu/kernels/rows.h"

#include "gpu_threads.h"

HOST_DEVICE static char *spread_row(const row_move *job, uint32_t item)
{
    return job->spread + (ptrdiff_t)job->rows[item] * job->stride;
}

HOST_DEVICE static void gather_row(const row_move *job, uint32_t item)
{
    memcpy(job->packed + item * job->bytes, spread_row(job, item), job->bytes);
}

HOST_DEVICE static void scatter_row(const row_move *job, uint32_t item)
{
    memcpy(spread_row(job, item), job->packed + item * job->bytes, job->bytes);
}

HOST_DEVICE static void gather_shape(const row_move *job, uint32_t item)
{
    const resident_shape *resident = *(const resident_shape *const *)spread_row(job, item);
    ((const carom_shape **)job->packed)[item] = resident ? resident->original : NULL;
}

HOST_DEVICE static void convert_matrix(const matrix_job *job, uint32_t row)
{
    double numbers[16];
    view_read(job->matrices, row, 16, numbers);
    if (crm_pose_of_matrix(numbers, &job->poses[row])) leave_row(job->left, row);
}

GPU_KERNEL(crm_gather_rows, row_move, gather_row, 64)
GPU_KERNEL(crm_scatter_rows, row_move, scatter_row, 64)
GPU_KERNEL(crm_gather_shapes, row_move, gather_shape, 64)
GPU_KERNEL(crm_convert_matrices, matrix_job, convert_matrix, 128)
