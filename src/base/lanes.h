/* Numbers side by side, so that a geometric routine is written once for every processor.
 *
 * `floats`, `doubles` and `words` (32-bit integers) are as wide as the instruction set that the
 * file is compiled for. Outside a kernel, and for plain C, they are one ordinary number. They take
 * the usual arithmetic operators, also with a scalar. A comparison gives a mask, which takes `&`
 * and `|` and goes into lane_select(), or into floats_bits() and doubles_bits() for a bit per lane.
 *
 * Each back end defines the same operations for both `floats_` and `doubles_`:
 *   splat, load, store      Memory may be at any alignment.
 *   min, max, abs, sqrt     The result of min and max is unspecified if a lane is NaN.
 *   mul_add                 a * b + c, with one rounding or two.
 *   less, at_most           False if a lane is NaN.
 *   select, bits, least, greatest, sum
 * and these:
 *   doubles_all_greatest    Leaves the greatest in every lane.
 *   doubles_from_rows       Reads four numbers from one address for each lane.
 *   doubles_store_triples   Stores three numbers of the first lane, then of the next, and so on.
 *   words_splat, words_equal
 *   words_pack              Stores the lanes whose bits are set, in order. It needs room for all
 *                           the lanes, and leaves junk in the rest. */
#ifndef CAROM_BASE_LANES_H
#define CAROM_BASE_LANES_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Vectors must stay in registers, whatever the optimiser thinks of a function's size. Under a
 * sanitizer they do not anyway, and such long functions would take minutes to compile. */
#ifdef __SANITIZE_ADDRESS__
#define LANE_INLINE static inline
#else
#define LANE_INLINE static inline __attribute__((always_inline))
#endif

#if defined(LANES_AVX512)
#include "base/lanes_avx512.h"
#elif defined(LANES_AVX2)
#include "base/lanes_avx2.h"
#elif defined(LANES_NEON)
#include "base/lanes_neon.h"
#else
#include "base/lanes_plain.h"
#endif

#ifdef __cplusplus
template <class F, class D> static inline F *lane_pick(floats, F *for_floats, D *)
{
    return for_floats;
}
template <class F, class D> static inline D *lane_pick(doubles, F *, D *for_doubles)
{
    return for_doubles;
}
#define LANE_OPERATION(x, name) lane_pick((x), floats_##name, doubles_##name)
#else
#define LANE_OPERATION(x, name) _Generic((x), floats : floats_##name, doubles : doubles_##name)
#endif

#define lane_min(a, b) LANE_OPERATION(a, min)(a, b)
#define lane_max(a, b) LANE_OPERATION(a, max)(a, b)
#define lane_abs(a) LANE_OPERATION(a, abs)(a)
#define lane_sqrt(a) LANE_OPERATION(a, sqrt)(a)
#define lane_mul_add(a, b, c) LANE_OPERATION(a, mul_add)(a, b, c)
#define lane_less(a, b) LANE_OPERATION(a, less)(a, b)
#define lane_at_most(a, b) LANE_OPERATION(a, at_most)(a, b)
#define lane_select(mask, yes, no) LANE_OPERATION(yes, select)(mask, yes, no)

LANE_INLINE words words_load(const void *from)
{
    words a;
    memcpy(&a, from, sizeof a);
    return a;
}

LANE_INLINE void words_store(void *to, words a)
{
    memcpy(to, &a, sizeof a);
}

/* The lanes of `chosen` that are not in `excluded`. */
LANE_INLINE double_mask doubles_unless(double_mask chosen, double_mask excluded)
{
    return (double_mask)(chosen & ~excluded);
}

LANE_INLINE double doubles_lane(doubles a, unsigned lane)
{
    double numbers[DOUBLE_LANES];
    doubles_store(numbers, a);
    return numbers[lane];
}

/* Data is laid out in blocks of this many lanes on every processor. */
enum { BLOCK = 16 };

/* The bits of the first `count` lanes, for a count up to 31. */
static inline unsigned first_bits(unsigned count)
{
    return (1U << count) - 1;
}

static inline unsigned count_bits(unsigned bits)
{
    return (unsigned)__builtin_popcount(bits);
}

/* Runs a statement with `index` set to each bit of `bits` in turn, lowest first. */
#define FOR_EACH_BIT(index, bits)                                                                  \
    for (unsigned index##_left = (bits), index = 0; /* NOLINT(bugprone-macro-parentheses) */       \
         index##_left != 0 && ((index) = (unsigned)__builtin_ctz(index##_left), true);             \
         index##_left &= index##_left - 1)

/* Asks the memory for a line without waiting for it. Without the empty statement, GCC takes a
 * function that only does this to have no effect, and drops its calls. */
LANE_INLINE void prefetch(const void *address)
{
    __builtin_prefetch(address);
    __asm__ volatile("");
}

LANE_INLINE void prefetch_bytes(const void *start, size_t bytes)
{
#pragma GCC unroll 16
    for (size_t at = 0; at < bytes; at += 64) prefetch((const char *)start + at);
}

/* 0, 1, 2 and so on. */
LANE_INLINE words words_counting(void)
{
    static const uint32_t numbers[BLOCK] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return words_load(numbers);
}

/* Like words_pack() for a whole block. Returns how many it stored. */
LANE_INLINE unsigned block_pack(uint32_t *to, unsigned bits, const uint32_t *block)
{
    unsigned count = 0;
    for (int at = 0; at < BLOCK; at += FLOAT_LANES) {
        const unsigned chosen = bits >> at & first_bits(FLOAT_LANES);
        words_pack(to + count, chosen, words_load(block + at));
        count += count_bits(chosen);
    }
    return count;
}

#endif
