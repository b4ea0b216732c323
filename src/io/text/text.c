#include "io/text/text.h"

enum { QUOTED_BYTES = 40, CONTROL_Z = 0x1a };

void crm_set_expectation_error(const scanner *in, const char *wanted)
{
    scanner rest = *in;
    const span word = take_word(&rest);
    if (word.length == 0) {
        crm_set_file_error(in, in->at, "expected %s, but the %s ends", wanted,
                           rest.at == rest.end ? "file" : "line");
        return;
    }
    /* Bytes from a damaged file must not reach a terminal as they are. */
    char quoted[QUOTED_BYTES + 1] = {0};
    for (size_t i = 0; i < word.length && i < QUOTED_BYTES; i++)
        quoted[i] = (char)(word.start[i] >= ' ' && word.start[i] <= '~' ? word.start[i] : '?');
    crm_set_file_error(in, in->at, "expected %s, but found \"%s%s\"", wanted, quoted,
                       word.length > QUOTED_BYTES ? "..." : "");
}

carom_status crm_begin_text(scanner *in)
{
    if (in->at < in->end && (in->end[-1] == '\0' || in->end[-1] == CONTROL_Z)) in->end--;
    const char *zero = memchr(in->at, '\0', bytes_left(in));
    if (!zero) return CAROM_OK;
    return REFUSE(in, zero, "found a zero byte; the file is damaged, or is not UTF-8 text");
}

span crm_take_line(scanner *in)
{
    skip_blanks(in);
    const char *start = in->at;
    skip_line(in);
    const char *end = in->at;
    while (end > start && is_blank(end[-1])) end--;
    return (span){start, (size_t)(end - start)};
}

carom_status crm_take_integer(scanner *in, const char *what, int64_t *value)
{
    find_word(in);
    const char *start = in->at;
    if (accept_integer(in, value)) {
        /* Writers that hold every column as a float print 3 as 3.0. */
        if (peek(in) == '.')
            for (in->at++; peek(in) == '0';) in->at++;
        if (ends_number(in, in->at)) return CAROM_OK;
    }
    in->at = start;
    return EXPECTED(in, what);
}

carom_status crm_take_count(scanner *in, const char *what, uint64_t *count)
{
    find_word(in);
    if (peek(in) == '-') return EXPECTED(in, what);
    int64_t value = 0;
    TRY(crm_take_integer(in, what, &value));
    *count = (uint64_t)value;
    return CAROM_OK;
}
