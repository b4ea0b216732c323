/* 128-bit lanes for ARM64; see lanes.h. */
#ifndef CAROM_BASE_LANES_NEON_H
#define CAROM_BASE_LANES_NEON_H

#include <arm_neon.h>

enum { FLOAT_LANES = 4, DOUBLE_LANES = 2 };

typedef float32x4_t floats;
typedef float64x2_t doubles;
typedef uint32x4_t words, float_mask;
typedef uint64x2_t double_mask;

#define LANE_BITS_32 ((float_mask){1, 2, 4, 8})
#define LANE_BITS_64 ((double_mask){1, 2})

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types. */
#define OPERATIONS(T, scalar, mask, n)                                                             \
    LANE_INLINE T T##_splat(scalar x) { return vdupq_n_f##n(x); }                                  \
    LANE_INLINE T T##_load(const scalar *from) { return vld1q_f##n(from); }                        \
    LANE_INLINE void T##_store(scalar *to, T a) { vst1q_f##n(to, a); }                             \
    LANE_INLINE T T##_min(T a, T b) { return vminq_f##n(a, b); }                                   \
    LANE_INLINE T T##_max(T a, T b) { return vmaxq_f##n(a, b); }                                   \
    LANE_INLINE T T##_abs(T a) { return vabsq_f##n(a); }                                           \
    LANE_INLINE T T##_sqrt(T a) { return vsqrtq_f##n(a); }                                         \
    LANE_INLINE T T##_mul_add(T a, T b, T c) { return vfmaq_f##n(c, a, b); }                       \
    LANE_INLINE mask T##_less(T a, T b) { return vcltq_f##n(a, b); }                               \
    LANE_INLINE mask T##_at_most(T a, T b) { return vcleq_f##n(a, b); }                            \
    LANE_INLINE T T##_select(mask chosen, T yes, T no) { return vbslq_f##n(chosen, yes, no); }     \
    LANE_INLINE unsigned T##_bits(mask chosen)                                                     \
        { return (unsigned)vaddvq_u##n(chosen & LANE_BITS_##n); }                                  \
    LANE_INLINE scalar T##_least(T a) { return vminvq_f##n(a); }                                   \
    LANE_INLINE scalar T##_greatest(T a) { return vmaxvq_f##n(a); }                                \
    LANE_INLINE scalar T##_sum(T a) { return vaddvq_f##n(a); }
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

OPERATIONS(floats, float, float_mask, 32)
OPERATIONS(doubles, double, double_mask, 64)
#undef LANE_BITS_32
#undef LANE_BITS_64
#undef OPERATIONS

LANE_INLINE doubles doubles_all_greatest(doubles a)
{
    return vpmaxq_f64(a, a);
}

LANE_INLINE void doubles_from_rows(const char *const rows[2], size_t offset, doubles columns[4])
{
    doubles first[2], second[2];
    memcpy(first, rows[0] + offset, sizeof first);
    memcpy(second, rows[1] + offset, sizeof second);
    for (int i = 0; i < 2; i++) {
        columns[2 * i] = vzip1q_f64(first[i], second[i]);
        columns[2 * i + 1] = vzip2q_f64(first[i], second[i]);
    }
}

LANE_INLINE void doubles_store_triples(double *to, doubles x, doubles y, doubles z)
{
    const float64x2x3_t columns = {{x, y, z}};
    vst3q_f64(to, columns);
}

LANE_INLINE words words_splat(uint32_t x)
{
    return vdupq_n_u32(x);
}

LANE_INLINE float_mask words_equal(words a, words b)
{
    return vceqq_u32(a, b);
}

LANE_INLINE void words_pack(void *to, unsigned bits, words a)
{
    char *next = (char *)to;
    for (int i = 0; i < FLOAT_LANES; i++) {
        const uint32_t word = a[i];
        memcpy(next, &word, sizeof word);
        next += (bits >> i & 1) * sizeof word;
    }
}

#endif
