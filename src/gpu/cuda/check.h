/* CUDA's errors as statuses. */
#ifndef CAROM_GPU_CUDA_CHECK_H
#define CAROM_GPU_CUDA_CHECK_H

#include "gpu/runtime.h"

#include <cuda_runtime.h>

/* `doing` completes "the GPU failed to". */
carom_status crm_cuda_check(cudaError_t error, const char *doing);

#endif
