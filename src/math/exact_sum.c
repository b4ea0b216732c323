#include "math/exact_sum.h"

#include <assert.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* A double is a 53-bit integer times one of 2046 powers of two. Two 27-bit digits hold the integer,
 * and leave room in 64 bits to multiply and add digits without carrying at once. */
enum {
    DIGIT_BITS = 27,
    TERM_DIGITS = 6,
    SUM_DIGITS = 3 * 2046 / DIGIT_BITS + TERM_DIGITS + 1,
};
static const uint64_t DIGIT_MASK = ((uint64_t)1 << DIGIT_BITS) - 1;

typedef struct integer_term {
    uint64_t digits[TERM_DIGITS];
    int exponent; /* In bits above the least that a term can have. */
    bool negative;
} integer_term;

/* Multiplies the `length` digits of a term by a double, which gives two more. */
static inline void multiply(integer_term *term, int length, double factor)
{
    uint64_t bits = 0;
    memcpy(&bits, &factor, sizeof bits);
    const int biased = (int)(bits >> 52 & 0x7ff);
    const uint64_t integer = (bits & (((uint64_t)1 << 52) - 1)) | (uint64_t)(biased != 0) << 52;
    term->exponent += biased != 0 ? biased - 1 : 0;
    term->negative ^= bits >> 63;

    uint64_t carry = 0, previous = 0;
    for (int i = 0; i < length + 2 && i < TERM_DIGITS; i++) {
        const uint64_t digit = term->digits[i];
        carry += digit * (integer & DIGIT_MASK) + previous * (integer >> DIGIT_BITS);
        term->digits[i] = carry & DIGIT_MASK;
        carry >>= DIGIT_BITS;
        previous = digit;
    }
}

/* Fills the digits from `*first` up to `*end`, without carrying. All the others stand for zero. */
static inline void add_up(const product_of_three *terms, size_t count, int64_t sum[SUM_DIGITS],
                          int *first, int *end)
{
    assert(count <= MAX_EXACT_TERMS);
    integer_term integers[MAX_EXACT_TERMS];
    size_t kept = 0;
    int low = SUM_DIGITS, high = 0;
    for (size_t i = 0; i < count; i++) {
        const double *factors = terms[i].factors;
        if (factors[0] == 0 || factors[1] == 0 || factors[2] == 0) continue;
        integer_term term = {{1}, 0, false};
        for (int k = 0; k < 3; k++) multiply(&term, 2 * k, factors[k]);
        const int place = term.exponent / DIGIT_BITS;
        if (place < low) low = place;
        if (place + TERM_DIGITS > high) high = place + TERM_DIGITS;
        integers[kept++] = term;
    }
    *first = low;
    *end = high;
    if (kept == 0) return;

    memset(sum + low, 0, (size_t)(high - low) * sizeof *sum);
    for (size_t i = 0; i < kept; i++) {
        const integer_term *term = &integers[i];
        const int64_t weight = (int64_t)1 << term->exponent % DIGIT_BITS;
        for (int k = 0; k < TERM_DIGITS; k++)
            sum[term->exponent / DIGIT_BITS + k] +=
                (int64_t)term->digits[k] * (term->negative ? -weight : weight);
    }
}

int crm_sign_of_sum(const product_of_three *terms, size_t count)
{
    int64_t sum[SUM_DIGITS];
    int low = 0, high = 0;
    add_up(terms, count, sum, &low, &high);

    /* Carrying leaves every digit at least zero, so only the last carry can be negative. */
    int64_t carry = 0;
    uint64_t any = 0;
    for (int k = low; k < high; k++) {
        carry += sum[k];
        any |= (uint64_t)carry & DIGIT_MASK;
        carry >>= DIGIT_BITS;
    }
    return carry < 0 ? -1 : carry > 0 || any != 0;
}

double crm_value_of_sum(const product_of_three *terms, size_t count, int *exponent)
{
    int64_t sum[SUM_DIGITS], carry = 0;
    int low = 0, high = 0;
    add_up(terms, count, sum, &low, &high);
    for (int k = low; k < high; k++) {
        carry += sum[k];
        sum[k] = (int64_t)((uint64_t)carry & DIGIT_MASK);
        carry >>= DIGIT_BITS;
    }

    /* Digits cancel only while the value is small, and so still exact. */
    double value = (double)carry;
    while (high > low && fabs(value) < 0x1p60)
        value = value * (1 << DIGIT_BITS) + (double)sum[--high];
    value = frexp(value, exponent);
    *exponent += high * DIGIT_BITS - 3 * 1074;
    return value;
}
