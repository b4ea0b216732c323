/* Users' text, which may hold any bytes, spelled so that its reader takes it as text. */
#include "base/text.h"

#include <stdio.h>

typedef struct code_range {
    uint32_t first, last;
} code_range;

/* A terminal acts on these, or reorders the line. Neither XML nor YAML allows the last two. */
static const code_range controls[] = {
    {0x00, 0x1F}, {0x7F, 0x9F}, {0x2028, 0x202E}, {0x2066, 0x2069}, {0xFFFE, 0xFFFF}};

/* A spreadsheet takes a cell that begins with one of these for a formula, even within quotes. An
 * apostrophe keeps it text. */
static const char FORMULA_STARTS[] = "=+-@\t\r";

typedef struct character {
    uint32_t code; /* The code point, or the first byte if it is not `valid` UTF-8. */
    size_t length; /* In bytes; at least 1. */
    bool valid;
} character;

static character first_character(const char *text)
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

static bool is_control(uint32_t code)
{
    for (size_t i = 0; i < sizeof controls / sizeof *controls; i++)
        if (controls[i].first <= code && code <= controls[i].last) return true;
    return false;
}

/* What takes a character's place; "" if it stands as it is. */
typedef struct escape {
    char text[12];
} escape;

static escape escape_for(character next, carom_text_style style)
{
    const unsigned code = next.code;
    const bool forbidden_in_xml = code < ' ' ? !strchr("\t\n\r", (int)code) : code >> 1 == 0x7FFF;
    const bool spelled = !next.valid || (style == CAROM_TEXT_TERMINAL && is_control(code)) ||
                         (style == CAROM_TEXT_XML && forbidden_in_xml);
    const bool quote = code == '"';
    escape made = {""};
    if (spelled)
        snprintf(made.text, sizeof made.text, next.length == 1 ? "%sx%02X" : "%su%04X",
                 style == CAROM_TEXT_JSON ? "\\\\" : "\\", code);
    else if (style == CAROM_TEXT_JSON && (is_control(code) || code == '<'))
        snprintf(made.text, sizeof made.text, "\\u%04x", code);
    else if (style == CAROM_TEXT_JSON && (quote || code == '\\'))
        snprintf(made.text, sizeof made.text, "\\%c", (char)code);
    else if (style == CAROM_TEXT_XML &&
             (is_control(code) || (code < 0x80 && strchr("<>&\"'", (int)code))))
        snprintf(made.text, sizeof made.text, "&#%u;", code);
    else if (style == CAROM_TEXT_CSV && quote)
        made = (escape){"\"\""};
    return made;
}

void crm_put_escaped(output *out, const char *text, carom_text_style style)
{
    const bool quoted = style == CAROM_TEXT_JSON || style == CAROM_TEXT_CSV;
    const char first = text[strspn(text, " \n")];
    if (quoted) crm_put_text(out, "\"");
    if (style == CAROM_TEXT_CSV && first && strchr(FORMULA_STARTS, first)) crm_put_text(out, "'");
    while (*text) {
        const character next = first_character(text);
        const escape instead = escape_for(next, style);
        if (*instead.text)
            crm_put_text(out, instead.text);
        else
            crm_put_numbers(out, text, next.length, 1);
        text += next.length;
    }
    if (quoted) crm_put_text(out, "\"");
}

carom_status carom_escape_text(const char *text, carom_text_style style, char **escaped)
{
    REQUIRE(escaped);
    *escaped = NULL;
    REQUIRE(text);
    if ((unsigned)style > CAROM_TEXT_CSV)
        return FAIL(CAROM_INVALID_INPUT, "the style is not a carom_text_style");
    carom_bytes bytes = {0};
    output out = {.bytes = &bytes};
    crm_put_escaped(&out, text, style);
    crm_put_numbers(&out, "", 1, 1);
    if (out.status == CAROM_OK)
        *escaped = (char *)bytes.items;
    else
        carom_free(bytes.items);
    return out.status;
}
