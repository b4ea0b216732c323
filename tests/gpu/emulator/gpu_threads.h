/* src/gpu/cuda/gpu_threads.h, for threads that run one after another. */
#ifndef CAROM_GPU_THREADS_H
#define CAROM_GPU_THREADS_H

#include "emulator.h"

#define GPU_KERNEL(name, job_type, function, registers)                                            \
    static void name##_thread(const void *job, uint32_t item)                                      \
    {                                                                                              \
        function(job, item);                                                                       \
    }                                                                                              \
    DECLARE_GPU_KERNEL(name, job_type)                                                             \
    {                                                                                              \
        return emulate_kernel(queue, name##_thread, job, count);                                   \
    }

static inline uint64_t gpu_count(uint64_t *counter)
{
    return (*counter)++;
}

static inline void gpu_lower(uint64_t *least, uint64_t value)
{
    if (value < *least) *least = value;
}

static inline uint64_t gpu_latest(const uint64_t *least)
{
    return *least;
}

static inline uint32_t gpu_hand_over(uint32_t *place, uint32_t value)
{
    const uint32_t received = *place;
    *place = value;
    return received;
}

#endif
