/* Single doubles, under the names that the lanes use. Unlike fmin and fmax, these inline. */
#ifndef CAROM_MATH_SCALAR_H
#define CAROM_MATH_SCALAR_H

#include "math/tolerances.h"

#include <math.h>
#include <stdbool.h>

#define PI 3.14159265358979323846

static inline double scalar_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double scalar_max(double a, double b)
{
    return a > b ? a : b;
}

static inline double scalar_clamp(double a, double low, double high)
{
    return scalar_min(scalar_max(a, low), high);
}

static inline double scalar_abs(double a)
{
    return fabs(a);
}

static inline double scalar_sqrt(double a)
{
    return sqrt(a);
}

/* Never fused, so that scalar code gives the same bits inside a kernel and outside. */
static inline double scalar_mul_add(double a, double b, double c)
{
    return a * b + c;
}

static inline bool scalar_less(double a, double b)
{
    return a < b;
}

static inline double scalar_select(bool chosen, double yes, double no)
{
    return chosen ? yes : no;
}

/* The least power of two above `a`, or 1 for zero. Scaling by it does not round. */
static inline double power_of_two_above(double a)
{
    int exponent = 0;
    (void)frexp(a, &exponent);
    return ldexp(1, exponent);
}

#endif
