#include "support/text.h"

#include "support/heap.h"

#include <stdio.h>
#include <string.h>

typedef struct code_range {
    uint32_t first, last;
} code_range;

static const code_range controls[] = {
    {0x00, 0x1F}, {0x7F, 0x9F}, {0x2028, 0x202E}, {0x2066, 0x2069}};

/* The common blocks only. wcwidth() knows them all, but would tie the output to the locale. */
static const code_range combining[] = {{0x0300, 0x036F}, {0x200B, 0x200F}, {0x20D0, 0x20FF},
                                       {0x3099, 0x309A}, {0xFE00, 0xFE0F}, {0xFEFF, 0xFEFF}};
static const code_range wide[] = {{0x1100, 0x115F},   {0x2E80, 0xA4CF},  {0xAC00, 0xD7A3},
                                  {0xF900, 0xFAFF},   {0xFF00, 0xFF60},  {0xFFE0, 0xFFE6},
                                  {0x1F300, 0x1FAFF}, {0x20000, 0x3FFFD}};

static bool is_among(uint32_t code, const code_range *ranges, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (ranges[i].first <= code && code <= ranges[i].last) return true;
    return false;
}

character first_character(const char *text)
{
    static const uint32_t least_code[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    const character byte = {.code = bytes[0], .length = 1, .valid = bytes[0] < 0x80};
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4) return byte;

    const size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) return byte;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    const bool surrogate = 0xD800 <= code && code <= 0xDFFF;
    if (code < least_code[length] || code > 0x10FFFF || surrogate) return byte;
    return (character){.code = code, .length = length, .valid = true};
}

bool is_control(uint32_t code)
{
    return is_among(code, controls, COUNT_OF(controls));
}

char *printable(const char *text)
{
    const size_t size = 4 * strlen(text) + 1; /* No escape takes more than four bytes for one. */
    char *shown = allocate(size, 1);
    size_t used = 0;
    while (*text) {
        const character next = first_character(text);
        if (next.valid && !is_control(next.code)) {
            memcpy(shown + used, text, next.length);
            used += next.length;
        } else {
            used += (size_t)snprintf(shown + used, size - used,
                                     next.length == 1 ? "\\x%02X" : "\\u%04X", (unsigned)next.code);
        }
        text += next.length;
    }
    return shown;
}

size_t text_width(const char *text)
{
    size_t width = 0;
    while (*text) {
        const character next = first_character(text);
        if (!is_among(next.code, combining, COUNT_OF(combining)))
            width += is_among(next.code, wide, COUNT_OF(wide)) ? 2 : 1;
        text += next.length;
    }
    return width;
}
