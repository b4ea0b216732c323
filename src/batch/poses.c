/* Matrices into poses, by the array. */
#include "base/gpu.h"
#include "base/parallel.h"
#include "base/view.h"
#include "math/pose.h"

enum { MATRICES_PER_TASK = 4096 };

typedef struct matrix_rows {
    carom_view matrices;
    carom_pose *poses;
} matrix_rows;

static carom_status convert_rows(void *data, size_t begin, size_t end)
{
    const matrix_rows *job = data;
    for (size_t row = begin; row < end; row++) {
        double numbers[16];
        view_read(job->matrices, row, 16, numbers);
        if (crm_pose_of_matrix(numbers, &job->poses[row])) return FAIL_IN_ROW(row);
    }
    return CAROM_OK;
}

carom_status carom_pose_from_matrix_batch(carom_context *context, carom_view matrices, size_t count,
                                          carom_pose *poses)
{
    if (count > 0) REQUIRE(poses);
    TRY(view_check(matrices, count, "matrices"));
    const gpu_backend *gpu = crm_gpu_of(context);
    return gpu ? gpu->poses(context, matrices, count, poses)
               : crm_parallel_for(context, count, MATRICES_PER_TASK, convert_rows,
                                  &(matrix_rows){matrices, poses});
}
