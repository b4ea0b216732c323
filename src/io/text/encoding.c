#include "io/text/encoding.h"

#include "base/memory.h"

enum {
    ORDER_MARK = 0xfeff,
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    SURROGATE_BITS = 0x3ff,
    REPLACEMENT = 0xfffd,
};

static uint32_t peek_unit(const scanner *in, bool big_endian)
{
    return bytes_left(in) < 2 ? 0 : (uint32_t)load_bits(in->at, 2, big_endian);
}

static bool is_surrogate(uint32_t unit, uint32_t kind)
{
    return (unit & ~(uint32_t)SURROGATE_BITS) == kind;
}

static uint32_t take_character(scanner *in, bool big_endian)
{
    const uint32_t first = peek_unit(in, big_endian);
    in->at += 2;
    if (is_surrogate(first, LOW_SURROGATE)) return REPLACEMENT;
    if (!is_surrogate(first, HIGH_SURROGATE)) return first;
    const uint32_t second = peek_unit(in, big_endian);
    if (!is_surrogate(second, LOW_SURROGATE)) return REPLACEMENT;
    in->at += 2;
    return 0x10000 + ((first & SURROGATE_BITS) << 10 | (second & SURROGATE_BITS));
}

static char *put_utf8(char *out, uint32_t character)
{
    static const uint32_t lead[] = {0x00, 0xc0, 0xe0, 0xf0};
    int tail = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    *out++ = (char)(lead[tail] | character >> 6 * tail);
    while (tail-- > 0) *out++ = (char)(0x80 | (character >> 6 * tail & 0x3f));
    return out;
}

carom_status crm_decode_text(scanner *in, char **copy)
{
    if (skip_utf8_mark(in)) return CAROM_OK;
    const bool big_endian = peek_unit(in, true) == ORDER_MARK;
    if (peek_unit(in, big_endian) != ORDER_MARK) return CAROM_OK;
    if (bytes_left(in) % 2 != 0) return REFUSE(in, NULL, "its UTF-16 text is cut short");

    /* Two bytes of UTF-16 never become more than three of UTF-8. */
    TRY(ALLOCATE(*copy, bytes_left(in) / 2 * 3));
    char *out = *copy;
    for (in->at += 2; in->at < in->end;) out = put_utf8(out, take_character(in, big_endian));
    in->start = in->at = in->reported = *copy;
    in->end = out;
    return CAROM_OK;
}
