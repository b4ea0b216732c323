#include "io/text/number.h"

#include <float.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORD_DIGITS = 19,         /* Any this many fit in 64 bits. */
    DOUBLE_SCALE = 22,        /* Powers of ten up to here are exact in a double. */
    WORD_SCALE = 27,          /* Powers of five up to here fit in 63 bits. */
    DECIDING_DIGITS = 768,    /* No midpoint of two doubles has more. */
    EXPONENT_CAP = 100000000, /* Far outside the doubles, and far from overflowing. */
};

/* Appends a run of digits to `significand`, which wraps if there are too many. */
static const char *take_digits(const char *at, const char *end, uint64_t *significand)
{
    uint64_t sum = *significand;
    for (; at < end && is_digit(*at); at++) sum = 10 * sum + (uint64_t)(*at - '0');
    *significand = sum;
    return at;
}

static const char *take_sign(const char *at, const char *end, bool *negative)
{
    *negative = at < end && *at == '-';
    return at + (*negative || (at < end && *at == '+'));
}

/* Takes nothing unless a whole exponent is there. */
static const char *take_exponent(const char *text, const char *end, ptrdiff_t *exponent)
{
    *exponent = 0;
    if (text == end || (*text != 'e' && *text != 'E')) return text;
    bool negative = false;
    const char *at = take_sign(text + 1, end, &negative);
    if (at == end || !is_digit(*at)) return text;
    for (; at < end && is_digit(*at); at++)
        if (*exponent < EXPONENT_CAP) *exponent = 10 * *exponent + (*at - '0');
    if (negative) *exponent = -*exponent;
    return at;
}

/* Both operands are exact, so the one operation rounds correctly (Clinger, 1990). */
static bool convert_with_doubles(uint64_t significand, ptrdiff_t scale, double *value)
{
    static const double tens[DOUBLE_SCALE + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (FLT_EVAL_METHOD == 2) return false; /* Extended precision would round twice. */
    if (significand >> DBL_MANT_DIG || scale < -DOUBLE_SCALE || scale > DOUBLE_SCALE) return false;
    *value = scale < 0 ? (double)significand / tens[-scale] : (double)significand * tens[scale];
    return true;
}

#ifdef __SIZEOF_INT128__
__extension__ typedef unsigned __int128 uint128;

static uint64_t power_of_five(int exponent)
{
    uint64_t power = 1;
    for (uint64_t square = 5; exponent > 0; exponent >>= 1, square *= square)
        if (exponent & 1) power *= square;
    return power;
}

static double power_of_two(int exponent)
{
    const uint64_t bits = (uint64_t)(exponent + DBL_MAX_EXP - 1) << (DBL_MANT_DIG - 1);
    double power = 0;
    memcpy(&power, &bits, sizeof power);
    return power;
}

/* Serves fractions printed at full precision. Dividing by 10^k is dividing by 5^k and shifting.
 * The quotient is given 62 or 63 bits, and a remainder sets its lowest, so converting it rounds
 * just as the exact quotient would. */
static bool convert_with_integers(uint64_t significand, ptrdiff_t scale, double *value)
{
    if (significand == 0 || scale > 0 || scale < -WORD_SCALE) return false;
    const uint64_t divisor = power_of_five((int)-scale);
    const int shift = 62 + __builtin_clzll(significand) - __builtin_clzll(divisor);
    if (shift < 0) return false;
    const uint128 dividend = (uint128)significand << shift;
    const int64_t quotient = (int64_t)(dividend / divisor);
    const bool inexact = (uint128)quotient * divisor != dividend;
    *value = (double)(quotient | inexact) * power_of_two((int)scale - shift);
    return true;
}
#else
#define convert_with_integers(significand, scale, value) false
#endif

/* Serves all the rest. Respelt with no decimal mark, a number means the same in every locale. */
static double convert_with_libc(const char *at, const char *end, ptrdiff_t scale)
{
    char text[DECIDING_DIGITS + 32];
    size_t length = 0;
    bool inexact = false;
    for (; at < end; at++) {
        if (!is_digit(*at)) continue;
        if (length < DECIDING_DIGITS) {
            text[length++] = *at;
        } else {
            inexact |= *at != '0';
            scale++;
        }
    }
    text[length++] = inexact ? '1' : '0';
    (void)snprintf(text + length, sizeof text - length, "e%lld", (long long)scale - 1);
    return strtod(text, NULL);
}

const char *crm_parse_decimal(const char *text, const char *end, decimal *number)
{
    bool negative = false;
    uint64_t significand = 0;
    const char *first = take_sign(text, end, &negative);
    const char *at = take_digits(first, end, &significand);
    *number = (decimal){.digits = at - first};

    /* A comma is a decimal mark only before a digit: in "1, 2" it is a separator. */
    if (at < end && (*at == '.' || (*at == ',' && end - at > 1 && is_digit(at[1])))) {
        const char *fraction = at + 1;
        number->mark = *at;
        at = take_digits(fraction, end, &significand);
        number->places = at - fraction;
        number->digits += number->places;
    }
    if (number->digits == 0) return NULL;
    number->last_digit = at[-1];
    for (; first < at && (*first == '0' || *first == number->mark); first++)
        number->digits -= *first == '0';

    const char *after = take_exponent(at, end, &number->scale);
    number->scale -= number->places;
    if (number->digits > WORD_DIGITS ||
        !(convert_with_doubles(significand, number->scale, &number->value) ||
          convert_with_integers(significand, number->scale, &number->value)))
        number->value = convert_with_libc(first, at, number->scale);
    if (negative) number->value = -number->value;
    return after;
}
