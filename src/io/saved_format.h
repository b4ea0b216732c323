/* What the writer and the reader of saved shapes share. docs/saved-shapes.md is the definition. */
#ifndef CAROM_IO_SAVED_FORMAT_H
#define CAROM_IO_SAVED_FORMAT_H

#include "carom/saved.h"

#include <string.h>

/* Like PNG's, it is changed by whatever treats the file as text. */
#define SAVED_SIGNATURE "\211CAROM\r\n"

enum {
    SAVED_VERSION = 1,
    SIGNATURE_BYTES = 8,
    HEADER_BYTES = 24,
    CHECKSUM_BYTES = 4,
    RECORD_HEAD_BYTES = 12,
    PART_BYTES = 60,
};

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

#endif
