/* A GPU in the host's memory, so that src/gpu is tested on machines without one.
 *
 * It runs the kernels' own code, an item at a time and out of order. Its memory is poisoned, ends
 * at a guard page, and cannot be touched between kernels and copies. */
#ifndef TESTS_GPU_EMULATOR_H
#define TESTS_GPU_EMULATOR_H

#include "gpu/runtime.h"

enum { EMULATED_DEVICES = 2 };

carom_status emulate_kernel(gpu_queue queue, void (*run)(const void *job, uint32_t item),
                            const void *job, uint32_t count);

/* Fails one call of the runtime, after so many others; none if that is negative. Tells whether the
 * failure that was planned before has happened. */
bool emulator_fail_after(long calls);

/* Blocks that have not been freed. */
size_t emulator_live_blocks(void);

/* For the tests in Python: counts some of the host's memory as the first device's, and takes that
 * back when `bytes` is 0. */
CAROM_API void emulator_adopt(void *start, size_t bytes);

/* The stream of the latest kernel, and all bytes so far that went between host and device. */
CAROM_API void *emulator_last_stream(void);
CAROM_API size_t emulator_bytes_moved(void);

#endif
