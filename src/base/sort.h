/* Sorting by integer keys, in linear time. */
#ifndef CAROM_BASE_SORT_H
#define CAROM_BASE_SORT_H

#include "base/status.h"

#include <string.h>

typedef struct keyed {
    uint64_t key, value;
} keyed;

static inline uint64_t pair_key(uint32_t first, uint32_t second)
{
    return (uint64_t)first << 32 | second;
}

/* Doubles from zero up sort as their bits do. */
static inline uint64_t key_of_length(double length)
{
    uint64_t bits = 0;
    memcpy(&bits, &length, sizeof bits);
    return bits;
}

/* For any double but NaN. The two zeros have one key. */
static inline uint64_t key_of_number(double number)
{
    const uint64_t zero = (uint64_t)1 << 63;
    return number < 0 ? zero - key_of_length(-number) : zero + key_of_length(number + 0.0);
}

/* Equal keys keep their order. */
SHARED_API carom_status crm_sort_keyed(keyed *entries, size_t count);

/* Sorts by `a`, then by `b`. */
carom_status crm_sort_pairs(carom_index_pairs *pairs);

/* Whether a sorted list holds a pair. */
bool crm_has_pair(const carom_index_pairs *sorted, carom_index_pair pair);

#endif
