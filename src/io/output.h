/* Appends numbers and strings to an output. */
#ifndef CAROM_IO_OUTPUT_H
#define CAROM_IO_OUTPUT_H

#include "base/text.h"

/* For short text with no floating-point number, which the locale might change. */
__attribute__((format(printf, 2, 3))) void crm_put_format(output *out, const char *format, ...);

/* Decimal text that reads back as the same double, in any locale. */
void crm_put_decimal(output *out, double number);

/* A JSON list of such numbers. */
void crm_put_decimals(output *out, const double *numbers, int count);

static inline void crm_put_string(output *out, const char *text)
{
    crm_put_escaped(out, text, CAROM_TEXT_JSON);
}

#endif
