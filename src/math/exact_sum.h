/* Polynomials in doubles, summed without any rounding. */
#ifndef CAROM_MATH_EXACT_SUM_H
#define CAROM_MATH_EXACT_SUM_H

#include <stddef.h>

typedef struct product_of_three {
    double factors[3];
} product_of_three;

enum { MAX_EXACT_TERMS = 24 };

/* -1, 0 or 1. The factors must be finite. */
int crm_sign_of_sum(const product_of_three *terms, size_t count);

/* The sum, to within two roundings, split as by frexp(): it may be beyond the range of a double. */
double crm_value_of_sum(const product_of_three *terms, size_t count, int *exponent);

#endif
