/* Places along the Z-order curve (Morton, 1966). */
#ifndef CAROM_GPU_KERNELS_MORTON_H
#define CAROM_GPU_KERNELS_MORTON_H

#include "base/host_device.h"

#include <math.h>
#include <stdint.h>

/* 30 bits, for coordinates from 0 to 1. Others are clamped, and NaN counts as 0. */
HOST_DEVICE static inline uint32_t morton_code(const float place[3])
{
    uint32_t code = 0;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t bits = (uint32_t)fminf(fmaxf(1024 * place[axis], 0), 1023);
        bits = (bits | bits << 16) & 0x030000ffU;
        bits = (bits | bits << 8) & 0x0300f00fU;
        bits = (bits | bits << 4) & 0x030c30c3U;
        bits = (bits | bits << 2) & 0x09249249U;
        code = code << 1 | bits;
    }
    return code;
}

#endif
