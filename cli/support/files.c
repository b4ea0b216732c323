#include "support/files.h"

#include "support/failure.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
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

/* JSON and XML start with an ASCII character, which gives UTF-16 away even without a mark. */
static const char *utf16_order(const blob *content)
{
    const unsigned char *first = (const unsigned char *)content->bytes;
    if (content->size < 2 || (first[0] == 0 && first[1] == 0)) return NULL;
    if (first[0] == 0 || (first[0] == 0xFE && first[1] == 0xFF)) return "UTF-16BE";
    return first[1] == 0 || (first[0] == 0xFF && first[1] == 0xFE) ? "UTF-16LE" : NULL;
}

/* Two bytes of UTF-16 never become more than three of UTF-8. */
static bool convert_utf16(blob *content, const char *order)
{
    iconv_t converter = iconv_open("UTF-8", order);
    if ((intptr_t)converter == -1) return FAIL("%s", strerror(errno));
    size_t left = content->size, room = content->size / 2 * 3;
    char *from = content->bytes, *text = allocate(room + 1, 1), *to = text;
    const bool ok = iconv(converter, &from, &left, &to, &room) != (size_t)-1;
    iconv_close(converter);
    free(content->bytes);
    *content = (blob){text, (size_t)(to - text)};
    return ok || FAIL("its UTF-16 text is damaged or cut short");
}

bool decode_text(const char *path, blob *content)
{
    const char *order = utf16_order(content);
    if (order && !convert_utf16(content, order)) return FAIL("%s: %s", path, failure_cause());
    if (strncmp(content->bytes, "\xEF\xBB\xBF", 3) != 0) return true;
    content->size -= 3;
    memmove(content->bytes, content->bytes + 3, content->size + 1);
    return true;
}
