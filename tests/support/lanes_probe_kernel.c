#include "lanes_probe.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types. */
#define PROBE(T, scalar, width)                                                                    \
    lane_results KERNEL(probe_##T)(const scalar a[BLOCK], const scalar b[BLOCK])                   \
    {                                                                                              \
        lane_results out = {.least = INFINITY, .greatest = -INFINITY};                             \
        double *const columns[] = {out.min, out.max, out.root_of_abs, out.mul_add, out.selected};  \
        for (int at = 0; at < BLOCK; at += (width)) {                                              \
            const T x = T##_load(a + at), y = T##_load(b + at);                                    \
            const T results[] = {lane_min(x, y), lane_max(x, y), lane_sqrt(lane_abs(x)),           \
                                 lane_mul_add(x, y, T##_splat(3)),                                 \
                                 lane_select(lane_less(x, y), x + 1, -y)};                         \
            for (int k = 0; k < 5; k++) {                                                          \
                scalar lanes[width];                                                               \
                T##_store(lanes, results[k]);                                                      \
                for (int i = 0; i < (width); i++) columns[k][at + i] = lanes[i];                   \
            }                                                                                      \
            out.least = fmin(out.least, T##_least(x));                                             \
            out.greatest = fmax(out.greatest, T##_greatest(x));                                    \
            out.sum += T##_sum(x);                                                                 \
            out.less |= T##_bits(lane_less(x, y)) << at;                                           \
            out.at_most |= T##_bits(lane_at_most(x, y)) << at;                                     \
        }                                                                                          \
        return out;                                                                                \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

PROBE(floats, float, FLOAT_LANES)
PROBE(doubles, double, DOUBLE_LANES)

unsigned KERNEL(probe_pack)(uint32_t *to, unsigned bits, const uint32_t block[BLOCK])
{
    return block_pack(to, bits, block);
}
