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

bool open_glb(blob *content, blob *json)
{
    if (content->size < JSON_START || memcmp(content->bytes, "glTF", 4) != 0)
        return FAIL("it does not start as a binary glTF file does");
    const size_t json_length = read_word(content->bytes + JSON_LENGTH);
    if (read_word(content->bytes + FILE_LENGTH) > content->size ||
        json_length > content->size - JSON_START)
        return FAIL("the file is cut short at byte %zu", content->size);

    json->size = json_length;
    json->bytes = content->bytes + JSON_START;
    for (size_t i = json->size; i > 0 && json->bytes[i - 1] == '\0'; i--) json->bytes[i - 1] = ' ';
    return true;
}

void replace_glb_json(blob *content, blob json)
{
    size_t rest = JSON_START + read_word(content->bytes + JSON_LENGTH);
    if (!data_chunk_starts_at(content, rest)) rest += -rest % 4;
    const size_t rest_size = rest < content->size ? content->size - rest : 0;
    const size_t json_length = json.size + -json.size % 4,
                 size = JSON_START + json_length + rest_size;

    char *bytes = allocate(size + 1, 1);
    memcpy(bytes, content->bytes, JSON_START);
    write_word(bytes + FILE_LENGTH, size);
    write_word(bytes + JSON_LENGTH, json_length);
    memset(bytes + JSON_START, ' ', json_length);
    memcpy(bytes + JSON_START, json.bytes, json.size);
    if (rest_size > 0) memcpy(bytes + size - rest_size, content->bytes + rest, rest_size);
    free(content->bytes);
    *content = (blob){bytes, size};
}
