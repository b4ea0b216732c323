/* What the files in kernels/ need of a GPU's threads. The tests' emulator has a header of the same
 * name. Threads share nothing but these atomic operations, so any order of them is valid. */
#ifndef CAROM_GPU_THREADS_H
#define CAROM_GPU_THREADS_H

#include "gpu/cuda/check.h"

enum { THREADS_PER_BLOCK = 128 };

template <class Job>
static carom_status launch(void (*kernel)(Job, uint32_t), gpu_queue queue, const Job *job,
                           uint32_t count, const char *doing)
{
    if (count == 0) return CAROM_OK;
    void *arguments[] = {(void *)job, &count};
    return crm_cuda_check(cudaLaunchKernel(kernel, (count - 1) / THREADS_PER_BLOCK + 1,
                                           THREADS_PER_BLOCK, arguments, 0,
                                           (cudaStream_t)queue.stream),
                          doing);
}

/* Defines a kernel that calls `function(job, item)`, with at most so many registers a thread. */
#define GPU_KERNEL(name, job_type, function, registers)                                            \
    __global__ static void __launch_bounds__(THREADS_PER_BLOCK,                                    \
                                             65536 / THREADS_PER_BLOCK / (registers))              \
        name##_threads(const __grid_constant__ job_type job, uint32_t count)                       \
    {                                                                                              \
        const uint32_t item = blockIdx.x * THREADS_PER_BLOCK + threadIdx.x;                        \
        if (item < count) function(&job, item);                                                    \
    }                                                                                              \
    DECLARE_GPU_KERNEL(name, job_type)                                                             \
    {                                                                                              \
        return launch(name##_threads, queue, job, count, "start " #function);                      \
    }

/* Counts one more, and returns the count before. */
__device__ static inline uint64_t gpu_count(uint64_t *counter)
{
    return atomicAdd((unsigned long long *)counter, 1);
}

/* Lowers a number to `value`, unless it is lower already. */
__device__ static inline void gpu_lower(uint64_t *least, uint64_t value)
{
    if (value < *(volatile uint64_t *)least) atomicMin((unsigned long long *)least, value);
}

/* A number that other threads may be lowering. */
__device__ static inline uint64_t gpu_latest(const uint64_t *least)
{
    return *(const volatile uint64_t *)least;
}

/* Exchanges a number. A thread that receives it sees all that this one wrote before. */
__device__ static inline uint32_t gpu_hand_over(uint32_t *place, uint32_t value)
{
    __threadfence();
    const uint32_t received = atomicExch(place, value);
    __threadfence();
    return received;
}

#endif
