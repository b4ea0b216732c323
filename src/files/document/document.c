#include "files/document/document.h"

#include "io/whole_file.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>

carom_status crm_add_block(block_list *blocks, size_t size, char **block)
{
    TRY(LIST_RESERVE(blocks, 1));
    TRY(ALLOCATE(*block, size));
    return LIST_PUSH(blocks, *block);
}

void crm_free_blocks(block_list *blocks)
{
    for (size_t i = 0; i < blocks->count; i++) carom_free(blocks->items[i]);
    carom_free((void *)blocks->items);
    *blocks = (block_list){0};
}

carom_status crm_read_bytes(block_list *blocks, const char *path, size_t most, span *bytes)
{
    size_t size = 0;
    char *block = NULL;
    TRY(crm_measure_file(path, &size));
    if (size > most) size = most;
    TRY(crm_add_block(blocks, size, &block));
    *bytes = (span){block, size};
    return crm_read_file(path, block, size);
}

/* The encoding that the first bytes show, as XML's appendix F and RFC 4627 lay down; or NULL. A
 * document starts with a byte-order mark, which this skips, or with an ASCII character. */
static const char *take_signature(span *bytes)
{
    static const struct {
        const char *pattern, *encoding; /* In a pattern, 0 is a zero and ? is any other byte. */
        size_t mark;
    } signatures[] = {{"\xEF\xBB\xBF", "UTF-8", 3},
                      {"\xFF\xFE"
                       "00",
                       "UTF-32LE", 4},
                      {"00\xFE\xFF", "UTF-32BE", 4},
                      {"\xFF\xFE", "UTF-16LE", 2},
                      {"\xFE\xFF", "UTF-16BE", 2},
                      {"?0", "UTF-16LE", 0},
                      {"0?", "UTF-16BE", 0}};
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        const char *at = signatures[i].pattern, *byte = bytes->start;
        while (*at && byte < bytes->start + bytes->length &&
               (*at == '?' ? *byte != 0 : *byte == (*at == '0' ? 0 : *at)))
            at++, byte++;
        if (*at) continue;
        *bytes = (span){bytes->start + signatures[i].mark, bytes->length - signatures[i].mark};
        return signatures[i].encoding;
    }
    return NULL;
}

static bool is_ascii(span bytes)
{
    unsigned char seen = 0;
    for (size_t i = 0; i < bytes.length; i++) seen |= (unsigned char)bytes.start[i];
    return seen < 0x80;
}

/* How many of the bytes may take more room once they are converted. */
static size_t count_growing(span bytes, const char *encoding)
{
    if (strcmp(encoding, "UTF-8") != 0) return bytes.length;
    size_t count = 0;
    for (size_t i = 0; i < bytes.length; i++) count += (unsigned char)bytes.start[i] >> 7;
    return count;
}

static carom_status refuse_bytes(span done, const char *encoding)
{
    size_t line = 1;
    for (size_t i = 0; i < done.length; i++) line += done.start[i] == '\n';
    if (strcmp(encoding, "UTF-8") == 0)
        return DAMAGED("line %zu: the text is not valid UTF-8; save the file as UTF-8", line);
    return DAMAGED("line %zu: its %.6s text is damaged or cut short", line, encoding);
}

static carom_status convert(block_list *blocks, iconv_t converter, const char *encoding,
                            const char *escape, span *text)
{
    enum { MOST_GROWTH = 5 }; /* That of a byte that is spelled out in JSON. */
    size_t left = text->length,
           room = left + (MOST_GROWTH - 1) * count_growing(*text, encoding) + 1;
    char *from = (char *)text->start, *start = NULL;
    TRY(crm_add_block(blocks, room, &start));
    char *to = start;
    while (iconv(converter, &from, &left, &to, &room) == (size_t)-1) {
        if (!escape || errno == E2BIG || room <= MOST_GROWTH)
            return refuse_bytes((span){start, (size_t)(to - start)}, encoding);
        const size_t spelled = (size_t)snprintf(to, room, "%s%02X", escape, (unsigned char)*from++);
        left--;
        to += spelled;
        room -= spelled;
    }
    *text = (span){start, (size_t)(to - start)};
    return CAROM_OK;
}

carom_status crm_decode_document(block_list *blocks, span bytes, const char *declared,
                                 const char *escape, span *text)
{
    const char *shown = take_signature(&bytes);
    const char *encoding = shown ? shown : declared ? declared : "UTF-8";
    const bool wide = shown && strcmp(shown, "UTF-8") != 0;
    *text = bytes;
    if (wide || !is_ascii(bytes)) {
        iconv_t converter = iconv_open("UTF-8", encoding);
        if ((intptr_t)converter == -1)
            return DAMAGED("its encoding, %.40s, is not known here; save the file as UTF-8",
                           encoding);
        const carom_status status =
            convert(blocks, converter, encoding, wide ? NULL : escape, text);
        iconv_close(converter);
        TRY(status);
    }
    while (text->length > 0 && strchr("\x1a \t\r\n", text->start[text->length - 1])) text->length--;
    return text->length > 0 ? CAROM_OK : DAMAGED("the file is empty");
}

carom_status crm_path_beside(arena *memory, const char *referrer, const char *reference,
                             const char **path)
{
    const int folder = reference[0] == '/' ? 0 : (int)(base_name(referrer) - referrer);
    TRY(crm_arena_format(memory, path, "%.*s%s", folder, referrer, reference));
    for (char *at = (char *)*path + folder; *at; at++)
        if (*at == '\\') *at = '/';
    return CAROM_OK;
}

static bool is_hexadecimal(char c)
{
    return is_digit(c) || (lower_case(c) >= 'a' && lower_case(c) <= 'f');
}

carom_status crm_unescape_uri(arena *memory, const char *uri, const char **plain)
{
    char *end = NULL;
    TRY(ARENA_ALLOCATE(memory, end, strlen(uri) + 1));
    for (*plain = end; *uri; end++) {
        const bool escape = uri[0] == '%' && is_hexadecimal(uri[1]) && is_hexadecimal(uri[2]);
        *end = (char)(escape ? strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16) : *uri);
        uri += escape ? 3 : 1;
    }
    return CAROM_OK;
}
