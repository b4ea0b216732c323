/* 512-bit lanes for x86-64; see lanes.h. */
#ifndef CAROM_BASE_LANES_AVX512_H
#define CAROM_BASE_LANES_AVX512_H

#include <immintrin.h>

enum { FLOAT_LANES = 16, DOUBLE_LANES = 8 };

typedef float floats __attribute__((vector_size(64)));
typedef double doubles __attribute__((vector_size(64)));
typedef uint32_t words __attribute__((vector_size(64)));
typedef __mmask16 float_mask;
typedef __mmask8 double_mask;

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types. */
#define OPERATIONS(T, scalar, mask, p)                                                             \
    LANE_INLINE T T##_splat(scalar x) { return _mm512_set1_##p(x); }                               \
    LANE_INLINE T T##_load(const scalar *from) { return _mm512_loadu_##p(from); }                  \
    LANE_INLINE void T##_store(scalar *to, T a) { _mm512_storeu_##p(to, a); }                      \
    LANE_INLINE T T##_min(T a, T b) { return _mm512_min_##p(a, b); }                               \
    LANE_INLINE T T##_max(T a, T b) { return _mm512_max_##p(a, b); }                               \
    LANE_INLINE T T##_abs(T a) { return _mm512_abs_##p(a); }                                       \
    LANE_INLINE T T##_sqrt(T a) { return _mm512_sqrt_##p(a); }                                     \
    LANE_INLINE T T##_mul_add(T a, T b, T c) { return _mm512_fmadd_##p(a, b, c); }                 \
    LANE_INLINE mask T##_less(T a, T b) { return _mm512_cmp_##p##_mask(a, b, _CMP_LT_OQ); }        \
    LANE_INLINE mask T##_at_most(T a, T b) { return _mm512_cmp_##p##_mask(a, b, _CMP_LE_OQ); }     \
    LANE_INLINE T T##_select(mask chosen, T yes, T no)                                             \
        { return _mm512_mask_blend_##p(chosen, no, yes); }                                         \
    LANE_INLINE unsigned T##_bits(mask chosen) { return chosen; }                                  \
    LANE_INLINE scalar T##_least(T a) { return _mm512_reduce_min_##p(a); }                         \
    LANE_INLINE scalar T##_greatest(T a) { return _mm512_reduce_max_##p(a); }                      \
    LANE_INLINE scalar T##_sum(T a) { return _mm512_reduce_add_##p(a); }
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

OPERATIONS(floats, float, float_mask, ps)
OPERATIONS(doubles, double, double_mask, pd)
#undef OPERATIONS

LANE_INLINE doubles doubles_all_greatest(doubles a)
{
    a = _mm512_max_pd(a, _mm512_permute_pd(a, 0x55));
    a = _mm512_max_pd(a, _mm512_shuffle_f64x2(a, a, 0xb1));
    return _mm512_max_pd(a, _mm512_shuffle_f64x2(a, a, 0x4e));
}

LANE_INLINE void doubles_from_rows(const char *const rows[8], size_t offset, doubles columns[4])
{
    doubles both[4]; /* Rows 0 and 2, 1 and 3, 4 and 6, 5 and 7. */
    for (int i = 0; i < 4; i++) {
        const int row = i + (i & 2);
        both[i] = _mm512_insertf64x4(
            _mm512_castpd256_pd512(_mm256_loadu_pd((const double *)(rows[row] + offset))),
            _mm256_loadu_pd((const double *)(rows[row + 2] + offset)), 1);
    }
    const doubles even[2] = {_mm512_unpacklo_pd(both[0], both[1]),
                             _mm512_unpacklo_pd(both[2], both[3])};
    const doubles odd[2] = {_mm512_unpackhi_pd(both[0], both[1]),
                            _mm512_unpackhi_pd(both[2], both[3])};
    columns[0] = _mm512_shuffle_f64x2(even[0], even[1], 0x88);
    columns[1] = _mm512_shuffle_f64x2(odd[0], odd[1], 0x88);
    columns[2] = _mm512_shuffle_f64x2(even[0], even[1], 0xdd);
    columns[3] = _mm512_shuffle_f64x2(odd[0], odd[1], 0xdd);
}

LANE_INLINE void doubles_store_triples(double *to, doubles x, doubles y, doubles z)
{
    static const int64_t from_xy[3][8] = {
        {0, 8, 0, 1, 9, 0, 2, 10}, {0, 3, 11, 0, 4, 12, 0, 5}, {13, 0, 6, 14, 0, 7, 15, 0}};
    static const int64_t from_z[3][8] = {
        {0, 0, 0, 0, 0, 1, 0, 0}, {2, 0, 0, 3, 0, 0, 4, 0}, {0, 5, 0, 0, 6, 0, 0, 7}};
    static const double_mask places_of_z[3] = {0x24, 0x49, 0x92};
    for (size_t i = 0; i < 3; i++) {
        const doubles xy = _mm512_permutex2var_pd(x, _mm512_loadu_si512(from_xy[i]), y);
        doubles_store(to + 8 * i, _mm512_mask_permutexvar_pd(xy, places_of_z[i],
                                                             _mm512_loadu_si512(from_z[i]), z));
    }
}

LANE_INLINE words words_splat(uint32_t x)
{
    return (words){0} + x;
}

LANE_INLINE float_mask words_equal(words a, words b)
{
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}

/* Two steps, because Zen 4 runs the compressing store in microcode. */
LANE_INLINE void words_pack(void *to, unsigned bits, words a)
{
    _mm512_storeu_si512(to, _mm512_maskz_compress_epi32((__mmask16)bits, (__m512i)a));
}

#endif
