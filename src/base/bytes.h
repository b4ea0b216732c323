/* Numbers as little-endian bytes. */
#ifndef CAROM_BASE_BYTES_H
#define CAROM_BASE_BYTES_H

#include "base/memory.h"
#include "carom/saved.h"

#include <string.h>

/* Copies numbers of `size` bytes between this machine's byte order and little-endian. */
static inline void copy_little_endian(void *to, const void *from, size_t count, size_t size)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    for (size_t i = 0; i < count * size; i++)
        ((char *)to)[i] = ((const char *)from)[i ^ (size - 1)];
#else
    if (count > 0) memcpy(to, from, count * size);
#endif
}

/* Appends to a list of bytes. After a failure, further writes do nothing. */
typedef struct output {
    carom_bytes *bytes;
    carom_status status;
} output;

/* Numbers of `size` bytes, in little-endian. */
SHARED_API void crm_put_numbers(output *out, const void *numbers, size_t count, size_t size);

#endif
