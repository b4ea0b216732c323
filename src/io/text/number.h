/* Decimal text to doubles, correctly rounded and in any locale. */
#ifndef CAROM_IO_TEXT_NUMBER_H
#define CAROM_IO_TEXT_NUMBER_H

#include "base/status.h"

/* A number, and how it was spelt. The examples are for 0.01250e1. */
typedef struct decimal {
    double value;     /* Infinite if it overflows. */
    ptrdiff_t digits; /* From the first that is not zero: 4. */
    ptrdiff_t places; /* Digits after the mark: 5. */
    ptrdiff_t scale;  /* The power of ten that the last digit stands for: -4. */
    char mark;        /* '.' or ',', or 0 if it has none. */
    char last_digit;  /* '0'. */
} decimal;

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Reads the longest number that starts at `text`, with a point or a comma as its decimal mark.
 * Returns where it ends, or NULL if there is none. */
SHARED_API const char *crm_parse_decimal(const char *text, const char *end, decimal *number);

#endif
