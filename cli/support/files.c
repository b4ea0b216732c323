#include "support/files.h"

#include "support/failure.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <strings.h>

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool has_ending(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

char *path_beside(const char *referrer, const char *reference)
{
    const int folder_length = reference[0] == '/' ? 0 : (int)(base_name(referrer) - referrer);
    char *path = format_text("%.*s%s", folder_length, referrer, reference);
    for (char *at = path + folder_length; *at; at++)
        if (*at == '\\') *at = '/';
    return path;
}

char *path_of_uri(const char *referrer, const char *uri)
{
    char *reference = allocate(strlen(uri) + 1, 1);
    for (char *end = reference; *uri; end++) {
        const bool escape =
            uri[0] == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2]);
        *end = escape ? (char)strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16) : *uri;
        uri += escape ? 3 : 1;
    }
    char *path = path_beside(referrer, reference);
    free(reference);
    return path;
}

bool read_stream(FILE *stream, blob *content)
{
    *content = (blob){0};
    for (size_t capacity = 1 << 16;; capacity *= 2) {
        content->bytes = allocated(realloc(content->bytes, capacity));
        content->size += fread(content->bytes + content->size, 1, capacity - content->size, stream);
        if (content->size < capacity) break;
    }
    content->bytes[content->size] = '\0';
    if (!ferror(stream)) return true;
    set_failure("%s", strerror(errno));
    free(content->bytes);
    *content = (blob){0};
    return false;
}

bool read_file(const char *path, blob *content)
{
    FILE *stream = fopen(path, "rb");
    if (!stream) return FAIL("%s: %s", path, strerror(errno));
    const bool ok = read_stream(stream, content);
    fclose(stream);
    return ok || FAIL("%s: %s", path, failure_cause());
}

static void append_utf8(blob *text, uint32_t code)
{
    static const unsigned char lead[] = {0x00, 0xC0, 0xE0, 0xF0};
    int rest = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    text->bytes[text->size++] = (char)(lead[rest] | code >> 6 * rest);
    while (rest-- > 0) text->bytes[text->size++] = (char)(0x80 | (code >> 6 * rest & 0x3F));
}

static uint32_t utf16_unit(const blob *source, size_t at, bool big_endian)
{
    if (at + 2 > source->size) return 0;
    const unsigned char *bytes = (const unsigned char *)source->bytes + at;
    return (uint32_t)bytes[!big_endian] << 8 | bytes[big_endian];
}

/* A lone surrogate or a last odd byte becomes something that no parser accepts. */
static void convert_utf16(blob *content, bool big_endian)
{
    blob text = {.bytes = allocate(content->size / 2 + 1, 3)};
    for (size_t at = 0; at < content->size; at += 2) {
        uint32_t code = utf16_unit(content, at, big_endian);
        const uint32_t next = utf16_unit(content, at + 2, big_endian);
        if ((code & 0xFC00) == 0xD800 && (next & 0xFC00) == 0xDC00) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (next & 0x3FF));
            at += 2;
        }
        append_utf8(&text, code);
    }
    free(content->bytes);
    *content = text;
}

void decode_text(blob *content)
{
    /* Text that starts with an ASCII character gives UTF-16 away even without a mark. */
    const uint32_t first = utf16_unit(content, 0, true);
    if (first == 0xFEFF || (first != 0 && first >> 8 == 0))
        convert_utf16(content, true);
    else if (first == 0xFFFE || (first != 0 && (first & 0xFF) == 0))
        convert_utf16(content, false);

    if (strncmp(content->bytes, "\xEF\xBB\xBF", 3) != 0) return;
    content->size -= 3;
    memmove(content->bytes, content->bytes + 3, content->size + 1);
}
