/* All that a build without CUDA has of this folder. */
#include "base/gpu.h"

const gpu_backend *crm_gpu_backend(void)
{
    return NULL;
}
