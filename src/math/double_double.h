/* Numbers as the sum of two doubles, good to about 104 bits (Dekker, 1971), and vectors of them. */
#ifndef CAROM_MATH_DOUBLE_DOUBLE_H
#define CAROM_MATH_DOUBLE_DOUBLE_H

#include "math/vector.h"

/* The squared sine of an angle below which a plain cross product has lost too many digits. */
static const double SLIVER = 0x1p-20;

typedef struct double_double {
    double high, low;
} double_double;

typedef struct dd_vec3 {
    double_double at[3];
} dd_vec3;

static inline double_double dd_sum(double a, double b)
{
    const double sum = a + b, from_b = sum - a;
    return (double_double){sum, (a - (sum - from_b)) + (b - from_b)};
}

static inline double_double dd_add(double_double a, double_double b)
{
    const double_double sum = dd_sum(a.high, b.high);
    return dd_sum(sum.high, sum.low + (a.low + b.low));
}

static inline double_double dd_sub(double_double a, double_double b)
{
    return dd_add(a, (double_double){-b.high, -b.low});
}

static inline double_double dd_multiply(double_double a, double_double b)
{
    const double product = a.high * b.high;
    return dd_sum(product, fma(a.high, b.high, -product) + (a.low * b.high + a.high * b.low));
}

static inline double_double dd_divide(double_double a, double_double b)
{
    const double first = a.high / b.high;
    return dd_sum(first, dd_sub(a, dd_multiply(b, (double_double){first, 0})).high / b.high);
}

static inline dd_vec3 dd3_of(vec3 a)
{
    return (dd_vec3){{{a.x, 0}, {a.y, 0}, {a.z, 0}}};
}

/* to - from, exactly. */
static inline dd_vec3 dd3_between(vec3 from, vec3 to)
{
    return (dd_vec3){{dd_sum(to.x, -from.x), dd_sum(to.y, -from.y), dd_sum(to.z, -from.z)}};
}

static inline vec3 dd3_rounded(dd_vec3 a)
{
    return vec3_of(a.at[0].high, a.at[1].high, a.at[2].high);
}

static inline dd_vec3 dd3_add(dd_vec3 a, dd_vec3 b)
{
    for (int i = 0; i < 3; i++) a.at[i] = dd_add(a.at[i], b.at[i]);
    return a;
}

static inline dd_vec3 dd3_scaled(dd_vec3 a, double_double factor)
{
    for (int i = 0; i < 3; i++) a.at[i] = dd_multiply(a.at[i], factor);
    return a;
}

static inline double_double dd3_dot(dd_vec3 a, dd_vec3 b)
{
    double_double sum = dd_multiply(a.at[0], b.at[0]);
    for (int i = 1; i < 3; i++) sum = dd_add(sum, dd_multiply(a.at[i], b.at[i]));
    return sum;
}

static inline dd_vec3 dd3_cross(dd_vec3 a, dd_vec3 b)
{
    dd_vec3 product;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        product.at[i] = dd_sub(dd_multiply(a.at[j], b.at[k]), dd_multiply(a.at[k], b.at[j]));
    }
    return product;
}

/* (b - a) × (c - a), with its direction within 2^-40 radians however thin the triangle is. */
LANE_INLINE vec3 accurate_area_vector(vec3 a, vec3 b, vec3 c)
{
    const vec3 u = sub(b, a), v = sub(c, a), plain = cross(u, v);
    if (__builtin_expect(squared(plain) >= SLIVER * squared(u) * squared(v), 1)) return plain;
    return dd3_rounded(dd3_cross(dd3_between(a, b), dd3_between(a, c)));
}

#endif
