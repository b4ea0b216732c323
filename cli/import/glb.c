#include "import/glb.h"

#include "support/failure.h"

#include <string.h>

/* Offsets in bytes. */
enum { FILE_LENGTH = 8, JSON_LENGTH = 12, JSON_START = 20 };

static size_t read_word(const char *at)
{
    size_t word = 0;
    for (int i = 3; i >= 0; i--) word = word << 8 | (unsigned char)at[i];
    return word;
}

static void write_word(char *at, size_t word)
{
    for (int i = 0; i < 4; i++) at[i] = (char)(word >> 8 * i & 0xFF);
}

static bool data_chunk_starts_at(const blob *content, size_t offset)
{
    return offset + 8 <= content->size && memcmp(content->bytes + offset + 4, "BIN", 4) == 0;
}

/* Returns the new length of the JSON. */
static size_t align_data_chunk(blob *content, size_t json_length)
{
    const size_t end = JSON_START + json_length, padding = -json_length % 4;
    if (padding == 0 || !data_chunk_starts_at(content, end)) return json_length;
    content->bytes = allocated(realloc(content->bytes, content->size + padding + 1));
    memmove(content->bytes + end + padding, content->bytes + end, content->size - end + 1);
    memset(content->bytes + end, ' ', padding);
    content->size += padding;
    write_word(content->bytes + FILE_LENGTH, content->size);
    write_word(content->bytes + JSON_LENGTH, json_length + padding);
    return json_length + padding;
}

bool open_glb(blob *content, blob *json)
{
    if (content->size < JSON_START || memcmp(content->bytes, "glTF", 4) != 0)
        return FAIL("it does not start as a binary glTF file does");
    const size_t json_length = read_word(content->bytes + JSON_LENGTH);
    if (read_word(content->bytes + FILE_LENGTH) > content->size ||
        json_length > content->size - JSON_START)
        return FAIL("the file is cut short at byte %zu", content->size);

    json->size = align_data_chunk(content, json_length);
    json->bytes = content->bytes + JSON_START;
    for (size_t i = json->size; i > 0 && json->bytes[i - 1] == '\0'; i--) json->bytes[i - 1] = ' ';
    return true;
}
