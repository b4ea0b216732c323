/* The container of a glTF file, its buffers and their views. */
#include "files/gltf/gltf.h"
#include "files/parsers/codecs.h"

enum { GLB_HEADER = 12, CHUNK_HEADER = 8 };

/* Far beyond any file, and small enough that a sum of two, or a product with a stride, fits. */
static const size_t LARGEST_SIZE = SIZE_MAX >> 16;

carom_status crm_gltf_resolve(const field *index, const field *list, field *item)
{
    size_t at = 0;
    TRY(crm_json_index(index, length_of(list), &at));
    *item = get_item(list, at);
    return expect_object(item);
}

carom_status crm_gltf_size(const field *object, const char *key, bool required, size_t *value)
{
    const field given = get_field(object, key);
    return given.json || required ? crm_json_whole(&given, 0, LARGEST_SIZE, value) : CAROM_OK;
}

static size_t word_at(const char *bytes)
{
    return (size_t)load_bits(bytes, 4, false);
}

static bool chunk_starts_at(span bytes, size_t offset, const char *type)
{
    return offset + CHUNK_HEADER <= bytes.length && memcmp(bytes.start + offset + 4, type, 4) == 0;
}

static carom_status take_chunk(span bytes, size_t offset, span *chunk)
{
    *chunk = (span){bytes.start + offset + CHUNK_HEADER, word_at(bytes.start + offset)};
    if (chunk->length <= bytes.length - offset - CHUNK_HEADER) return CAROM_OK;
    return DAMAGED("the file is cut short at byte %zu", bytes.length);
}

static carom_status open_glb(gltf *file, span bytes, span *json)
{
    if (bytes.length >= GLB_HEADER && word_at(bytes.start + 4) != 2)
        return DAMAGED("it is of version %zu, but carom reads glTF 2", word_at(bytes.start + 4));
    if (bytes.length < GLB_HEADER + CHUNK_HEADER || word_at(bytes.start + 8) > bytes.length)
        return DAMAGED("the file is cut short at byte %zu", bytes.length);
    if (!chunk_starts_at(bytes, GLB_HEADER, "JSON"))
        return DAMAGED("the first chunk of a binary glTF file must be JSON");
    TRY(take_chunk(bytes, GLB_HEADER, json));
    /* Some writers pad the JSON without counting that in its length. */
    size_t next = GLB_HEADER + CHUNK_HEADER + json->length;
    if (!chunk_starts_at(bytes, next, "BIN")) next += -next % 4;
    return chunk_starts_at(bytes, next, "BIN") ? take_chunk(bytes, next, &file->binary_chunk)
                                               : CAROM_OK;
}

carom_status crm_gltf_open(gltf *file, span bytes)
{
    span json = bytes;
    if (bytes.length >= 4 && memcmp(bytes.start, "glTF", 4) == 0) TRY(open_glb(file, bytes, &json));
    return crm_json_read(&file->made->memory, json, false, &file->root);
}

/* RFC 4648, in either alphabet. */
static carom_status decode_base64(block_list *blocks, span text, span *bytes)
{
    enum { SKIPPED = 64, INVALID = 128 };
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t values[256];
    memset(values, INVALID, sizeof values);
    for (uint8_t i = 0; i < 64; i++) values[(uint8_t)alphabet[i]] = i;
    for (const char *at = "= \t\r\n"; *at; at++) values[(uint8_t)*at] = SKIPPED;
    values['-'] = values['+'];
    values['_'] = values['/'];

    char *start = NULL;
    TRY(crm_add_block(blocks, text.length / 4 * 3 + 3, &start));
    char *out = start;
    uint32_t bits = 0, held = 0;
    for (const uint8_t *at = (const uint8_t *)text.start, *end = at + text.length; at < end; at++) {
        for (; held == 0 && end - at > 4; at += 4, out += 3) {
            const uint32_t a = values[at[0]], b = values[at[1]], c = values[at[2]],
                           d = values[at[3]];
            if ((a | b | c | d) >= SKIPPED) break;
            out[0] = (char)(a << 2 | b >> 4);
            out[1] = (char)(b << 4 | c >> 2);
            out[2] = (char)(c << 6 | d);
        }
        if (values[*at] == INVALID) return DAMAGED("its base64 text is damaged");
        if (values[*at] == SKIPPED) continue;
        bits = bits << 6 | values[*at];
        held += 6;
        if (held >= 8) *out++ = (char)(bits >> (held -= 8));
    }
    *bytes = (span){start, (size_t)(out - start)};
    return CAROM_OK;
}

static carom_status read_uri(model *made, const field *uri, size_t length, span *bytes)
{
    const char *text = NULL, *path = NULL;
    TRY(read_string(uri, &text));
    const span scheme = {text, strcspn(text, ":/\\")};
    const bool has_scheme = text[scheme.length] == ':' && scheme.length > 1;
    if (has_scheme && span_is(scheme, "data")) {
        const char *comma = strchr(text, ',');
        if (!comma || comma - text < 7 || !span_is((span){comma - 7, 7}, ";base64"))
            return FAIL_AT(uri, "the data must be in base64");
        const span payload = {comma + 1, uri->json->count - (size_t)(comma + 1 - text)};
        return blame(uri, decode_base64(&made->blocks, payload, bytes));
    }
    if (has_scheme || strncmp(text, "//", 2) == 0)
        return FAIL_AT(uri,
                       "\"%.200s\" is an address, which carom never opens; put the buffer beside "
                       "the file, and give its name",
                       text);
    TRY(crm_unescape_uri(&made->memory, text, &text));
    TRY(crm_path_beside(&made->memory, made->path, text, &path));
    TRY(blame(uri, crm_read_bytes(&made->blocks, path, length, bytes)));
    made->allowance += bytes->length;
    return CAROM_OK;
}

static carom_status read_buffer(gltf *file, const field *buffer, span *bytes)
{
    const field uri = get_field(buffer, "uri");
    size_t length = 0;
    span found = file->binary_chunk;
    TRY(crm_gltf_size(buffer, "byteLength", true, &length));
    if (uri.json && !json_is(&uri, JSON_IS_NULL))
        TRY(read_uri(file->made, &uri, length, &found));
    else if (buffer->index > 0 || !found.start)
        return FAIL_AT(buffer, "it has no \"uri\", and is not the file's binary chunk");
    if (found.length < length)
        return FAIL_AT(buffer, "it claims %zu bytes, but has %zu; is it cut short?", length,
                       found.length);
    *bytes = (span){found.start, length};
    return CAROM_OK;
}

/* For an object with a buffer, an offset and a length. */
static carom_status read_range(gltf *file, const field *range, span *bytes)
{
    const field index = get_field(range, "buffer");
    field buffer;
    size_t offset = 0, length = 0;
    TRY(crm_gltf_resolve(&index, &file->buffers, &buffer));
    TRY(crm_gltf_size(range, "byteOffset", false, &offset));
    TRY(crm_gltf_size(range, "byteLength", true, &length));
    span *whole = &file->buffer_bytes[buffer.index];
    if (!whole->start) TRY(read_buffer(file, &buffer, whole));
    if (offset + length > whole->length)
        return FAIL_AT(range, "%zu bytes from byte %zu do not fit in a buffer of %zu", length,
                       offset, whole->length);
    *bytes = (span){whole->start + offset, length};
    return CAROM_OK;
}

#ifdef CAROM_HAS_MESHOPT
static carom_status decompress(gltf *file, const field *settings, span *bytes)
{
    enum { LONGEST_ROW = 256, LEAST_ROW = 16 };
    const field mode = get_field(settings, "mode"), stride = get_field(settings, "byteStride");
    meshopt_stream stream = {.filter = text_or(get_field(settings, "filter"), "NONE")};
    span packed;
    char *content = NULL;
    TRY(read_range(file, settings, &packed));
    TRY(read_string(&mode, &stream.mode));
    TRY(crm_json_whole(&stride, 1, LONGEST_ROW, &stream.stride));
    TRY(crm_gltf_size(settings, "count", true, &stream.count));
    const size_t size = stream.count * stream.stride;
    TRY(blame(settings, crm_spend(file->made, size / LEAST_ROW)));
    TRY(crm_add_block(&file->made->blocks, size, &content));
    stream.bytes = packed.start;
    stream.size = packed.length;
    *bytes = (span){content, size};
    return blame(settings, crm_meshopt_decode(&stream, content));
}
#else
static carom_status decompress(gltf *file, const field *settings, span *bytes)
{
    (void)file, (void)bytes;
    return FAIL_AT(settings, "this carom was built without meshoptimizer; install that "
                             "(libmeshoptimizer-dev on Debian), and then carom again");
}
#endif

carom_status crm_gltf_view(gltf *file, const field *index, span *bytes, size_t *stride)
{
    field view;
    TRY(crm_gltf_resolve(index, &file->views, &view));
    TRY(crm_gltf_size(&view, "byteStride", false, stride));
    span *known = &file->view_bytes[view.index];
    if (!known->start) {
        const field extensions = get_field(&view, "extensions");
        field settings = get_field(&extensions, "EXT_meshopt_compression");
        if (!settings.json) settings = get_field(&extensions, "KHR_meshopt_compression");
        TRY(settings.json && file->uses_meshopt ? decompress(file, &settings, known)
                                                : read_range(file, &view, known));
    }
    *bytes = *known;
    return CAROM_OK;
}
