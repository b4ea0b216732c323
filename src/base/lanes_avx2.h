/* 256-bit lanes for x86-64; see lanes.h. */
#ifndef CAROM_BASE_LANES_AVX2_H
#define CAROM_BASE_LANES_AVX2_H

#include <immintrin.h>

enum { FLOAT_LANES = 8, DOUBLE_LANES = 4 };

typedef float floats __attribute__((vector_size(32)));
typedef double doubles __attribute__((vector_size(32)));
typedef uint32_t words __attribute__((vector_size(32)));
typedef int32_t float_mask __attribute__((vector_size(32)));
typedef int64_t double_mask __attribute__((vector_size(32)));

/* Folds all the lanes of `a` into one number. */
#define FOLD_ps(operation, a)                                                                      \
    (a) = _mm256_##operation##_ps(a, _mm256_permute2f128_ps(a, a, 1)),                             \
    (a) = _mm256_##operation##_ps(a, _mm256_permute_ps(a, 0x4e)),                                  \
    _mm256_##operation##_ps(a, _mm256_permute_ps(a, 0xb1))[0]
#define FOLD_pd(operation, a)                                                                      \
    (a) = _mm256_##operation##_pd(a, _mm256_permute2f128_pd(a, a, 1)),                             \
    _mm256_##operation##_pd(a, _mm256_permute_pd(a, 5))[0]

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types. */
#define OPERATIONS(T, scalar, mask, p)                                                             \
    LANE_INLINE T T##_splat(scalar x) { return _mm256_set1_##p(x); }                               \
    LANE_INLINE T T##_load(const scalar *from) { return _mm256_loadu_##p(from); }                  \
    LANE_INLINE void T##_store(scalar *to, T a) { _mm256_storeu_##p(to, a); }                      \
    LANE_INLINE T T##_min(T a, T b) { return _mm256_min_##p(a, b); }                               \
    LANE_INLINE T T##_max(T a, T b) { return _mm256_max_##p(a, b); }                               \
    LANE_INLINE T T##_abs(T a) { return _mm256_andnot_##p(T##_splat(-(scalar)0), a); }             \
    LANE_INLINE T T##_sqrt(T a) { return _mm256_sqrt_##p(a); }                                     \
    LANE_INLINE T T##_mul_add(T a, T b, T c) { return _mm256_fmadd_##p(a, b, c); }                 \
    LANE_INLINE mask T##_less(T a, T b) { return (mask)_mm256_cmp_##p(a, b, _CMP_LT_OQ); }         \
    LANE_INLINE mask T##_at_most(T a, T b) { return (mask)_mm256_cmp_##p(a, b, _CMP_LE_OQ); }      \
    LANE_INLINE T T##_select(mask chosen, T yes, T no)                                             \
        { return _mm256_blendv_##p(no, yes, (T)chosen); }                                          \
    LANE_INLINE unsigned T##_bits(mask chosen)                                                     \
        { return (unsigned)_mm256_movemask_##p((T)chosen); }                                       \
    LANE_INLINE scalar T##_least(T a) { return FOLD_##p(min, a); }                                 \
    LANE_INLINE scalar T##_greatest(T a) { return FOLD_##p(max, a); }                              \
    LANE_INLINE scalar T##_sum(T a) { return FOLD_##p(add, a); }
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

OPERATIONS(floats, float, float_mask, ps)
OPERATIONS(doubles, double, double_mask, pd)
#undef FOLD_ps
#undef FOLD_pd
#undef OPERATIONS

LANE_INLINE doubles doubles_all_greatest(doubles a)
{
    a = _mm256_max_pd(a, _mm256_permute_pd(a, 5));
    return _mm256_max_pd(a, _mm256_permute2f128_pd(a, a, 1));
}

LANE_INLINE void doubles_from_rows(const char *const rows[4], size_t offset, doubles columns[4])
{
    for (size_t at = 0; at < 4; at += 2) {
        const size_t place = offset + at * sizeof(double);
        const doubles even = _mm256_loadu2_m128d((const double *)(rows[2] + place),
                                                 (const double *)(rows[0] + place));
        const doubles odd = _mm256_loadu2_m128d((const double *)(rows[3] + place),
                                                (const double *)(rows[1] + place));
        columns[at] = _mm256_unpacklo_pd(even, odd);
        columns[at + 1] = _mm256_unpackhi_pd(even, odd);
    }
}

LANE_INLINE void doubles_store_triples(double *to, doubles x, doubles y, doubles z)
{
    const doubles xy = _mm256_unpacklo_pd(x, y), zx = _mm256_blend_pd(z, x, 0xa);
    const doubles yz = _mm256_unpackhi_pd(y, z);
    doubles_store(to, _mm256_permute2f128_pd(xy, zx, 0x20));
    doubles_store(to + 4, _mm256_blend_pd(yz, xy, 0xc));
    doubles_store(to + 8, _mm256_permute2f128_pd(zx, yz, 0x31));
}

LANE_INLINE words words_splat(uint32_t x)
{
    return (words){0} + x;
}

LANE_INLINE float_mask words_equal(words a, words b)
{
    return a == b;
}

/* The positions of the set bits of a byte, a hex digit each and lowest first. */
#define PLACE(bits, i) (((bits) >> (i)&1U) * (i) << 4 * __builtin_popcount((bits) % (1U << (i))))
#define PLACES_1(b)                                                                                \
    (PLACE(b, 1) | PLACE(b, 2) | PLACE(b, 3) | PLACE(b, 4) | PLACE(b, 5) | PLACE(b, 6) |           \
     PLACE(b, 7))
#define PLACES_4(b) PLACES_1(b), PLACES_1((b) + 1), PLACES_1((b) + 2), PLACES_1((b) + 3)
#define PLACES_16(b) PLACES_4(b), PLACES_4((b) + 4), PLACES_4((b) + 8), PLACES_4((b) + 12)
#define PLACES_64(b) PLACES_16(b), PLACES_16((b) + 16), PLACES_16((b) + 32), PLACES_16((b) + 48)

LANE_INLINE void words_pack(void *to, unsigned bits, words a)
{
    static const uint32_t places[256] = {PLACES_64(0U), PLACES_64(64U), PLACES_64(128U),
                                         PLACES_64(192U)};
    const words sources = words_splat(places[bits]) >> (words){0, 4, 8, 12, 16, 20, 24, 28};
    _mm256_storeu_si256((__m256i *)to, _mm256_permutevar8x32_epi32((__m256i)a, (__m256i)sources));
}

#undef PLACE
#undef PLACES_1
#undef PLACES_4
#undef PLACES_16
#undef PLACES_64

#endif
