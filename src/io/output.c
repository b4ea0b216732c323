#include "io/output.h"

#include "carom/writing.h"
#include "io/text/number.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void crm_put_text(output *out, const char *text)
{
    crm_put_numbers(out, text, strlen(text), 1);
}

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

/* The bytes of the first character, or 0 if they are not UTF-8. */
static size_t length_of_character(const unsigned char *text)
{
    const size_t length = *text < 0x80   ? 1
                          : *text < 0xC2 ? 0
                          : *text < 0xE0 ? 2
                          : *text < 0xF0 ? 3
                          : *text < 0xF5 ? 4
                                         : 0;
    for (size_t i = 1; i < length; i++)
        if ((text[i] & 0xC0) != 0x80) return 0;
    const unsigned lead = length > 2 ? (unsigned)*text << 8 | text[1] : 0xE100;
    const bool refused = lead < 0xE0A0 || (lead >= 0xEDA0 && lead < 0xEE00) ||
                         (lead >= 0xF000 && lead < 0xF090) || lead >= 0xF490;
    return refused ? 0 : length;
}

void crm_put_string(output *out, const char *text)
{
    crm_put_text(out, "\"");
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        const size_t length = length_of_character(at);
        if (length == 0 || *at < ' ' || strchr("\"\\<>&", *at))
            crm_put_format(out, "\\u%04x", length == 0 ? 0xFFFDU : *at);
        else
            crm_put_numbers(out, at, length, 1);
        at += length + (length == 0);
    }
    crm_put_text(out, "\"");
}
