/* One lane, in plain C; see lanes.h. */
#ifndef CAROM_BASE_LANES_PLAIN_H
#define CAROM_BASE_LANES_PLAIN_H

enum { FLOAT_LANES = 1, DOUBLE_LANES = 1 };

typedef float floats;
typedef double doubles;
typedef uint32_t words;
typedef unsigned float_mask, double_mask;

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types. */
#define OPERATIONS(T, scalar, mask, suffix)                                                        \
    LANE_INLINE T T##_splat(scalar x) { return x; }                                                \
    LANE_INLINE T T##_load(const scalar *from) { return *from; }                                   \
    LANE_INLINE void T##_store(scalar *to, T a) { *to = a; }                                       \
    LANE_INLINE T T##_min(T a, T b) { return a < b ? a : b; }                                      \
    LANE_INLINE T T##_max(T a, T b) { return a > b ? a : b; }                                      \
    LANE_INLINE T T##_abs(T a) { return fabs##suffix(a); }                                         \
    LANE_INLINE T T##_sqrt(T a) { return sqrt##suffix(a); }                                        \
    LANE_INLINE T T##_mul_add(T a, T b, T c) { return a * b + c; }                                 \
    LANE_INLINE mask T##_less(T a, T b) { return a < b; }                                          \
    LANE_INLINE mask T##_at_most(T a, T b) { return a <= b; }                                      \
    LANE_INLINE T T##_select(mask chosen, T yes, T no) { return chosen ? yes : no; }               \
    LANE_INLINE unsigned T##_bits(mask chosen) { return chosen; }                                  \
    LANE_INLINE scalar T##_least(T a) { return a; }                                                \
    LANE_INLINE scalar T##_greatest(T a) { return a; }                                             \
    LANE_INLINE scalar T##_sum(T a) { return a; }
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

OPERATIONS(floats, float, float_mask, f)
OPERATIONS(doubles, double, double_mask, )
#undef OPERATIONS

LANE_INLINE doubles doubles_all_greatest(doubles a)
{
    return a;
}

LANE_INLINE void doubles_from_rows(const char *const rows[1], size_t offset, doubles columns[4])
{
    memcpy(columns, rows[0] + offset, 4 * sizeof *columns);
}

LANE_INLINE void doubles_store_triples(double *to, doubles x, doubles y, doubles z)
{
    to[0] = x;
    to[1] = y;
    to[2] = z;
}

LANE_INLINE words words_splat(uint32_t x)
{
    return x;
}

LANE_INLINE float_mask words_equal(words a, words b)
{
    return a == b;
}

LANE_INLINE void words_pack(void *to, unsigned bits, words a)
{
    (void)bits;
    memcpy(to, &a, sizeof a);
}

#endif
