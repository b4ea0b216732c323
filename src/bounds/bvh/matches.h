/* Pairs of items, gathered without a branch for each and reported in bulk. */
#ifndef CAROM_BOUNDS_BVH_MATCHES_H
#define CAROM_BOUNDS_BVH_MATCHES_H

#include "base/lanes.h"
#include "base/memory.h"

/* Report once there are more than this many. */
enum { MATCHES_HELD = 256 };

typedef struct matches {
    uint32_t many[MATCHES_HELD + BLOCK], one[MATCHES_HELD + BLOCK];
} matches;

/* Pairs some lanes of a block of items with one other item. Returns the new count. */
LANE_INLINE unsigned matches_add(matches *found, unsigned count, const uint32_t *items,
                                 unsigned lanes, uint32_t item)
{
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES)
        words_store(found->one + count + at, words_splat(item));
    return count + block_pack(found->many + count, lanes, items);
}

/* Puts the lower item of each pair first if `ordered`, and otherwise the one from the block. */
static inline carom_status matches_report(const matches *found, size_t count, bool ordered,
                                          carom_index_pairs *pairs)
{
    if (count == 0) return CAROM_OK;
    TRY(LIST_RESERVE(pairs, count));
    carom_index_pair *restrict out = pairs->items + pairs->count;
    for (size_t i = 0; i < count; i++) {
        const uint32_t a = found->many[i], b = found->one[i];
        const uint32_t low = a < b ? a : b, high = a < b ? b : a;
        out[i].a = ordered ? low : a;
        out[i].b = ordered ? high : b;
    }
    pairs->count += count;
    return CAROM_OK;
}

#endif
