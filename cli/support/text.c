#include "support/text.h"

#include "support/heap.h"

typedef struct code_range {
    uint32_t first, last;
} code_range;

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

static char *escaped(const char *text, carom_text_style style)
{
    char *made = NULL;
    (void)carom_escape_text(text, style, &made);
    return allocated(made);
}

void put_escaped(FILE *stream, const char *text, carom_text_style style)
{
    char *made = escaped(text, style);
    fputs(made, stream);
    carom_free(made);
}

char *printable(const char *text)
{
    char *made = escaped(text, CAROM_TEXT_TERMINAL), *shown = copy_text(made);
    carom_free(made);
    return shown;
}

size_t text_width(const char *text)
{
    size_t width = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        uint32_t code = *at & (*at < 0x80 ? 0x7FU : *at < 0xE0 ? 0x1FU : 0x0FU);
        for (at++; (*at & 0xC0) == 0x80; at++) code = code << 6 | (*at & 0x3FU);
        if (!is_among(code, combining, COUNT_OF(combining)))
            width += is_among(code, wide, COUNT_OF(wide)) ? 2 : 1;
    }
    return width;
}
