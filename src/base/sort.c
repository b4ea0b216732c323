#include "base/sort.h"

#include "base/memory.h"

#include <string.h>

enum { DIGIT_BITS = 8, DIGIT_VALUES = 1 << DIGIT_BITS, FEW_ENTRIES = 48 };

static void insertion_sort(keyed *entries, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const keyed entry = entries[i];
        size_t at = i;
        for (; at > 0 && entries[at - 1].key > entry.key; at--) entries[at] = entries[at - 1];
        entries[at] = entry;
    }
}

static void sort_by_digit(const keyed *from, keyed *to, size_t count, int shift)
{
    size_t next[DIGIT_VALUES] = {0};
    for (size_t i = 0; i < count; i++) next[(from[i].key >> shift) % DIGIT_VALUES]++;
    size_t start = 0;
    for (int digit = 0; digit < DIGIT_VALUES; digit++) {
        const size_t with_digit = next[digit];
        next[digit] = start;
        start += with_digit;
    }
    for (size_t i = 0; i < count; i++) to[next[(from[i].key >> shift) % DIGIT_VALUES]++] = from[i];
}

carom_status crm_sort_keyed(keyed *entries, size_t count)
{
    if (count <= FEW_ENTRIES) {
        insertion_sort(entries, count);
        return CAROM_OK;
    }
    keyed *spare = NULL;
    TRY(ALLOCATE(spare, count));
    uint64_t varying = 0;
    for (size_t i = 0; i < count; i++) varying |= entries[i].key ^ entries[0].key;

    keyed *from = entries, *to = spare;
    while (varying != 0) {
        const int shift = __builtin_ctzll(varying);
        sort_by_digit(from, to, count, shift);
        varying &= ~((uint64_t)(DIGIT_VALUES - 1) << shift);
        keyed *const sorted = to;
        to = from;
        from = sorted;
    }
    if (from != entries) memcpy(entries, from, count * sizeof *entries);
    carom_free(spare);
    return CAROM_OK;
}

carom_status crm_sort_pairs(carom_index_pairs *pairs)
{
    if (pairs->count < 2) return CAROM_OK;
    keyed *entries = NULL;
    TRY(ALLOCATE(entries, pairs->count));
    for (size_t i = 0; i < pairs->count; i++)
        entries[i] = (keyed){pair_key(pairs->items[i].a, pairs->items[i].b), 0};
    const carom_status status = crm_sort_keyed(entries, pairs->count);
    for (size_t i = 0; i < pairs->count; i++)
        pairs->items[i] =
            (carom_index_pair){(uint32_t)(entries[i].key >> 32), (uint32_t)entries[i].key};
    carom_free(entries);
    return status;
}

bool crm_has_pair(const carom_index_pairs *sorted, carom_index_pair pair)
{
    const uint64_t wanted = pair_key(pair.a, pair.b);
    size_t low = 0, high = sorted->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const uint64_t key = pair_key(sorted->items[middle].a, sorted->items[middle].b);
        if (key == wanted) return true;
        if (key < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}
