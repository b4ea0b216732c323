#include "output/literals.h"

#include "support/text.h"

#include <string.h>

carom_number_text exact_float(double number)
{
    const carom_number_text plain = carom_format_number(number);
    if (strchr(plain.text, '.')) return plain;
    const int mantissa = (int)strcspn(plain.text, "e");
    carom_number_text pointed;
    snprintf(pointed.text, sizeof pointed.text, "%.*s.0%.5s", mantissa, plain.text,
             plain.text + mantissa);
    return pointed;
}

/* Neither XML nor YAML allows these two in a file. */
static bool is_noncharacter(uint32_t code)
{
    return code == 0xFFFE || code == 0xFFFF;
}

void put_quoted(FILE *stream, const char *text)
{
    fputc('"', stream);
    while (*text) {
        const character next = first_character(text);
        if (!next.valid)
            fprintf(stream, "\\\\x%02X", (unsigned)next.code);
        else if (is_control(next.code) || is_noncharacter(next.code))
            fprintf(stream, "\\u%04x", (unsigned)next.code);
        else if (*text == '"' || *text == '\\')
            fprintf(stream, "\\%c", *text);
        else
            fwrite(text, 1, next.length, stream);
        text += next.length;
    }
    fputc('"', stream);
}

void put_markup(FILE *stream, const char *text)
{
    while (*text) {
        const character next = first_character(text);
        if (!next.valid || (next.code < ' ' && !strchr("\t\n\r", *text)))
            fprintf(stream, "\\x%02X", (unsigned)next.code);
        else if (is_noncharacter(next.code))
            fprintf(stream, "\\u%04X", (unsigned)next.code);
        else if (is_control(next.code) || strchr("<>&\"'", *text))
            fprintf(stream, "&#%u;", (unsigned)next.code);
        else
            fwrite(text, 1, next.length, stream);
        text += next.length;
    }
}
