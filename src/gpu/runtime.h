/* All that carom needs of CUDA. cuda/runtime.cu supplies it, and the tests have an emulator.
 *
 * Work joins the queue's stream, and the queue's device must be the thread's current one. */
#ifndef CAROM_GPU_RUNTIME_H
#define CAROM_GPU_RUNTIME_H

#include "base/gpu.h"

CAROM_BEGIN_DECLARATIONS

/* Checks the card's device, or picks the current one for a negative number, and fills the rest. */
carom_status crm_cuda_open(gpu_card *card);

/* Makes `*device` the thread's current one, and leaves there the one that was. */
carom_status crm_cuda_switch(int *device);

/* For work that no context asks for. */
gpu_queue crm_cuda_own_queue(int device);

enum { HOST_MEMORY = -1 };

/* Finds the device whose memory holds an address, or HOST_MEMORY. */
carom_status crm_cuda_locate(gpu_queue queue, const void *address, int *device);

/* Blocks start on a multiple of this. */
enum { GPU_ALIGNMENT = 256 };

carom_status crm_cuda_allocate(gpu_queue queue, size_t bytes, void **block);
carom_status crm_cuda_release(gpu_queue queue, void *block);

/* The host's memory may be read or written until the next wait. */
carom_status crm_cuda_copy(gpu_queue queue, void *to, const void *from, size_t bytes);
carom_status crm_cuda_fill(gpu_queue queue, void *to, int byte, size_t bytes);
carom_status crm_cuda_wait(gpu_queue queue);

/* The first array of each two holds the numbers, and the second is room. A sort may swap them. */
typedef struct gpu_sorting {
    uint64_t *keys[2];
    uint32_t *values[2];
} gpu_sorting;

/* Sorts by the lowest `bits` of the keys. Equal ones keep their order. */
carom_status crm_cuda_sort(gpu_queue queue, gpu_sorting *arrays, uint32_t count, int bits);

/* Replaces each number by the sum of those before it. */
carom_status crm_cuda_scan(gpu_queue queue, uint64_t *numbers, uint32_t count);

/* A kernel runs one thread for each of `count` items, in any order, on a copy of the job. The files
 * in kernels/ define them with GPU_KERNEL. */
#define DECLARE_GPU_KERNEL(name, job_type)                                                         \
    carom_status name(gpu_queue queue, const job_type *job, uint32_t count)

CAROM_END_DECLARATIONS

#endif
