/* Numbers as the sum of two doubles, good to about 104 bits (Dekker, 1971), and vectors of them. */
#ifndef CAROM_MATH_DOUBLE_DOUBLE_H
#define CAROM_MATH_DOUBLE_DOUBLE_H

#include "math/vector.h"

typedef struct twofold {
    double high, low;
} twofold;

typedef struct twofold3 {
    twofold at[3];
} twofold3;

static inline twofold twofold_sum(double a, double b)
{
    const double sum = a + b, from_b = sum - a;
    return (twofold){sum, (a - (sum - from_b)) + (b - from_b)};
}

static inline twofold twofold_add(twofold a, twofold b)
{
    const twofold sum = twofold_sum(a.high, b.high);
    return twofold_sum(sum.high, sum.low + (a.low + b.low));
}

static inline twofold twofold_sub(twofold a, twofold b)
{
    return twofold_add(a, (twofold){-b.high, -b.low});
}

static inline twofold twofold_multiply(twofold a, twofold b)
{
    const double product = a.high * b.high;
    return twofold_sum(product, fma(a.high, b.high, -product) + (a.low * b.high + a.high * b.low));
}

static inline twofold twofold_divide(twofold a, twofold b)
{
    const double first = a.high / b.high;
    return twofold_sum(first,
                       twofold_sub(a, twofold_multiply(b, (twofold){first, 0})).high / b.high);
}

static inline twofold3 twofold3_of(vec3 a)
{
    return (twofold3){{{a.x, 0}, {a.y, 0}, {a.z, 0}}};
}

/* to - from, exactly. */
static inline twofold3 twofold3_between(vec3 from, vec3 to)
{
    return (twofold3){
        {twofold_sum(to.x, -from.x), twofold_sum(to.y, -from.y), twofold_sum(to.z, -from.z)}};
}

static inline vec3 twofold3_rounded(twofold3 a)
{
    return vec3_of(a.at[0].high, a.at[1].high, a.at[2].high);
}

static inline twofold3 twofold3_add(twofold3 a, twofold3 b)
{
    for (int i = 0; i < 3; i++) a.at[i] = twofold_add(a.at[i], b.at[i]);
    return a;
}

static inline twofold3 twofold3_scaled(twofold3 a, twofold factor)
{
    for (int i = 0; i < 3; i++) a.at[i] = twofold_multiply(a.at[i], factor);
    return a;
}

static inline twofold twofold3_dot(twofold3 a, twofold3 b)
{
    twofold sum = twofold_multiply(a.at[0], b.at[0]);
    for (int i = 1; i < 3; i++) sum = twofold_add(sum, twofold_multiply(a.at[i], b.at[i]));
    return sum;
}

static inline twofold3 twofold3_cross(twofold3 a, twofold3 b)
{
    twofold3 product;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        product.at[i] =
            twofold_sub(twofold_multiply(a.at[j], b.at[k]), twofold_multiply(a.at[k], b.at[j]));
    }
    return product;
}

/* (b - a) × (c - a), with its direction within 2^-40 radians however thin the triangle is. */
LANE_INLINE vec3 accurate_area_vector(vec3 a, vec3 b, vec3 c)
{
    const vec3 u = sub(b, a), v = sub(c, a), plain = cross(u, v);
    if (__builtin_expect(squared(plain) >= 0x1p-20 * squared(u) * squared(v), 1)) return plain;
    return twofold3_rounded(twofold3_cross(twofold3_between(a, b), twofold3_between(a, c)));
}

#endif
