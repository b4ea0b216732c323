#include "io/output.h"

#include "carom/writing.h"
#include "io/text/number.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void crm_put_format(output *out, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    crm_put_text(out, text);
}

/* Whatever the locale has for a decimal mark becomes a point. */
static carom_number_text spell(double number, int digits)
{
    char local[48];
    snprintf(local, sizeof local, "%.*g", digits, number);
    carom_number_text plain = {""};
    size_t length = 0;
    for (const char *at = local; *at; at++) {
        if (is_digit(*at) || strchr("+-e", *at))
            plain.text[length++] = *at;
        else if (length == 0 || plain.text[length - 1] != '.')
            plain.text[length++] = '.';
    }
    return plain;
}

/* 17 digits always suffice, but would turn 0.1 into 0.10000000000000001. */
carom_number_text carom_format_number(double number)
{
    number = isfinite(number) ? number + 0.0 : 0;
    const carom_number_text brief = spell(number, 15);
    decimal read;
    const bool parsed = crm_parse_decimal(brief.text, brief.text + strlen(brief.text), &read);
    return parsed && read.value == number ? brief : spell(number, 17);
}

void crm_put_decimal(output *out, double number)
{
    crm_put_text(out, carom_format_number(number).text);
}

void crm_put_decimals(output *out, const double *numbers, int count)
{
    for (int i = 0; i < count; i++) {
        crm_put_text(out, i ? "," : "[");
        crm_put_decimal(out, numbers[i]);
    }
    crm_put_text(out, "]");
}
