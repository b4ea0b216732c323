/* Appends to a list of bytes. After a failure, further writes do nothing. */
#ifndef CAROM_IO_OUTPUT_H
#define CAROM_IO_OUTPUT_H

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

typedef struct output {
    carom_bytes *bytes;
    carom_status status;
} output;

/* Numbers of `size` bytes, in little-endian. */
void crm_put_numbers(output *out, const void *numbers, size_t count, size_t size);

void crm_put_text(output *out, const char *text);

/* For short text with no floating-point number, which the locale might change. */
__attribute__((format(printf, 2, 3))) void crm_put_format(output *out, const char *format, ...);

/* Decimal text that reads back as the same double, in any locale. */
void crm_put_decimal(output *out, double number);

/* A JSON list of such numbers. */
void crm_put_decimals(output *out, const double *numbers, int count);

/* A JSON string that is also safe within an HTML script. Bytes that are not UTF-8 become U+FFFD. */
void crm_put_string(output *out, const char *text);

#endif
