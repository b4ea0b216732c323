/* Chooses a split by the surface area heuristic (SAH) over bins, as in Wald (2007).
 *
 * Each lane of a block is one bin, so an item goes into its bins along all the keys at once. Beside
 * the three centres, one side is binned too, which can set the large items apart. Only exact
 * operations combine items, so every processor chooses alike. */
#ifndef CAROM_BOUNDS_BVH_BINNED_SAH_H
#define CAROM_BOUNDS_BVH_BINNED_SAH_H

#include "bounds/bvh/hierarchy.h"

/* An item's keys are its centre and then its sides. */
enum { FIRST_SIDE_KEY = 3, KEYS = 6 };

enum { BINNED_KEYS = 4, BINS = BLOCK / BINNED_KEYS, BINNED_AT_ONCE = 4 * BLOCK };

typedef struct key_span {
    int key;
    float low, high;
} key_span;

/* The items whose key is at most `limit` go to the front. */
typedef struct key_split {
    int key;
    float limit;
    uint32_t front; /* How many those are; 0 if there is no split. */
} key_split;

/* For each bin, how far its items reach up from the lowest centre along each axis, and then down
 * from the highest. None is negative, so an item outside the bin can count as zero. */
typedef struct bin_block {
    float reaches[6][BLOCK], counts[BLOCK];
} bin_block;

static inline float bin_limit(key_span span, int bin)
{
    return span.low + (span.high - span.low) * ((float)(bin + 1) / BINS);
}

/* A bit for each bin of an item, in the low bits of a float's mantissa. */
LANE_INLINE floats bins_of(float *const keys[KEYS], const key_span spans[BINNED_KEYS], uint32_t at)
{
    floats sum = floats_splat(0x1p23F);
    for (int k = 0; k < BINNED_KEYS; k++) {
        const floats key = floats_load(keys[spans[k].key] + at);
        floats bit = floats_splat((float)(1 << k * BINS));
        for (int bin = 1; bin < BINS; bin++)
            bit = lane_select(lane_less(floats_splat(bin_limit(spans[k], bin - 1)), key),
                              floats_splat((float)(1 << (k * BINS + bin))), bit);
        sum += bit;
    }
    return sum;
}

LANE_INLINE void fill_bins(float *const keys[KEYS], const key_span spans[BINNED_KEYS],
                           uint32_t begin, uint32_t count, bin_block *bins)
{
    float reaches[6][BINNED_AT_ONCE];
    uint32_t homes[BINNED_AT_ONCE];
    for (uint32_t at = 0; at < count; at += FLOAT_LANES) {
        const floats bits = bins_of(keys, spans, begin + at);
        words_store(homes + at, words_load(&bits));
        for (int k = 0; k < 3; k++) {
            const floats centre = floats_load(keys[k] + begin + at);
            const floats half = 0.5F * floats_load(keys[FIRST_SIDE_KEY + k] + begin + at);
            floats_store(reaches[k] + at, centre - spans[k].low + half);
            floats_store(reaches[3 + k] + at, spans[k].high - centre + half);
        }
    }
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
        floats most[6], counts = floats_load(bins->counts + at);
        for (int k = 0; k < 6; k++) most[k] = floats_load(bins->reaches[k] + at);
        const words own = words_splat(1) << (words_counting() + at);
        for (uint32_t i = 0; i < count; i++) {
            const float_mask holds = words_equal(words_splat(homes[i]) & own, own);
            const floats share = lane_select(holds, floats_splat(1), floats_splat(0));
            counts += share;
            for (int k = 0; k < 6; k++) most[k] = lane_max(most[k], share * reaches[k][i]);
        }
        floats_store(bins->counts + at, counts);
        for (int k = 0; k < 6; k++) floats_store(bins->reaches[k] + at, most[k]);
    }
}

/* Some bins together. */
typedef struct bin_union {
    float reaches[6];
    uint32_t count;
} bin_union;

/* Adds a bin, and returns the area of the whole times the leaves that it needs. */
LANE_INLINE double cost_with(bin_union *whole, const bin_block *bins, int lane,
                             const key_span spans[3])
{
    whole->count += (uint32_t)bins->counts[lane];
    double sides[3];
    for (int k = 0; k < 6; k++)
        whole->reaches[k] =
            whole->reaches[k] > bins->reaches[k][lane] ? whole->reaches[k] : bins->reaches[k][lane];
    for (int k = 0; k < 3; k++)
        sides[k] = whole->reaches[k] + whole->reaches[3 + k] - (spans[k].high - spans[k].low);
    const uint32_t leaves = (whole->count + BLOCK - 1) / BLOCK;
    return aabb_half_area(vec3_of(sides[0], sides[1], sides[2])) * leaves;
}

/* `spans` are those of the centres and of one side. The keys are read a vector past the range. */
static key_split cheapest_split(float *const keys[KEYS], const key_span spans[BINNED_KEYS],
                                index_range range)
{
    bin_block bins = {0};
    for (uint32_t at = range.begin; at < range.end; at += BINNED_AT_ONCE)
        fill_bins(keys, spans, at,
                  range.end - at < BINNED_AT_ONCE ? range.end - at : BINNED_AT_ONCE, &bins);
    key_split best = {0};
    double least = INFINITY;
    for (int k = 0; k < BINNED_KEYS; k++) {
        double back_costs[BINS];
        bin_union front = {0}, back = {0};
        for (int bin = BINS - 1; bin > 0; bin--)
            back_costs[bin] = cost_with(&back, &bins, k * BINS + bin, spans);
        for (int bin = 0; bin < BINS - 1; bin++) {
            const double cost =
                cost_with(&front, &bins, k * BINS + bin, spans) + back_costs[bin + 1];
            const float limit = bin_limit(spans[k], bin);
            if (cost >= least || limit >= spans[k].high) continue;
            least = cost;
            best = (key_split){spans[k].key, limit, front.count};
        }
    }
    return best;
}

#endif
