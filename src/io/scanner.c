#include "io/scanner.h"

#include <stdarg.h>
#include <stdio.h>

static size_t line_of(const scanner *in, const char *place)
{
    size_t line = 1;
    for (const char *at = in->start; at < place; at++)
        line += *at == '\n' || (*at == '\r' && (at + 1 == in->end || at[1] != '\n'));
    return line;
}

void crm_set_file_error(const scanner *in, const char *place, const char *format, ...)
{
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    if (!place)
        crm_set_error("%s: %s", in->name, cause);
    else if (in->binary)
        crm_set_error("%s: byte %zu: %s", in->name, (size_t)(place - in->start), cause);
    else
        crm_set_error("%s: line %zu: %s", in->name, line_of(in, place), cause);
}

carom_status crm_check_claim(const scanner *in, const char *place, uint64_t count,
                             size_t least_bytes, const char *records)
{
    if (count <= bytes_left(in) / least_bytes) return CAROM_OK;
    return REFUSE(in, place, "%llu %s cannot fit in the %zu bytes left; is the file cut short?",
                  (unsigned long long)count, records, bytes_left(in));
}

carom_status crm_expect_padding(const scanner *in)
{
    for (const char *at = in->at; at < in->end; at++)
        if (*at != '\0' && !strchr(" \t\r\n\x1a", *at))
            return REFUSE(in, in->at, "%zu bytes follow the data that the header declares",
                          bytes_left(in));
    return CAROM_OK;
}
