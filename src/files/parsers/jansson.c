#include "files/parsers/parsers.h"

#include "base/text.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

static carom_status convert(arena *memory, json_t *value, int depth, json_node *node);

static carom_status convert_items(arena *memory, json_t *value, int depth, json_node *node)
{
    if (depth == MAX_JSON_DEPTH) return TOO_DEEP_FOR_JSON();
    node->count = json_array_size(value) + json_object_size(value);
    TRY(ARENA_ALLOCATE(memory, node->items, node->count));
    for (size_t i = 0; i < json_array_size(value); i++)
        TRY(convert(memory, json_array_get(value, i), depth + 1, &node->items[i]));
    json_node *item = node->items;
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at), item++) {
        const char *key = json_object_iter_key(at);
        TRY(crm_arena_copy(memory, key, strlen(key), &item->key));
        TRY(convert(memory, json_object_iter_value(at), depth + 1, item));
    }
    return CAROM_OK;
}

static carom_status convert(arena *memory, json_t *value, int depth, json_node *node)
{
    static const json_kind kinds[] = {
        [JSON_OBJECT] = JSON_IS_OBJECT, [JSON_ARRAY] = JSON_IS_LIST,
        [JSON_STRING] = JSON_IS_STRING, [JSON_INTEGER] = JSON_IS_NUMBER,
        [JSON_REAL] = JSON_IS_NUMBER,   [JSON_TRUE] = JSON_IS_TRUE,
        [JSON_FALSE] = JSON_IS_FALSE,   [JSON_NULL] = JSON_IS_NULL};
    node->kind = kinds[json_typeof(value)];
    if (node->kind >= JSON_IS_LIST) return convert_items(memory, value, depth, node);
    node->number = json_number_value(value);
    if (node->kind != JSON_IS_STRING) return CAROM_OK;
    node->count = json_string_length(value);
    return crm_arena_copy(memory, json_string_value(value), node->count, &node->text);
}

/* Jansson's own words, except where they speak of its flags. */
static carom_status refuse(const json_error_t *error)
{
    const enum json_error_code code = json_error_code(error);
    if (code == json_error_out_of_memory || !*error->text)
        return FAIL(CAROM_OUT_OF_MEMORY, "out of memory: no room for a JSON document");
    if (code == json_error_stack_overflow) return TOO_DEEP_FOR_JSON();
    return FAIL(CAROM_BAD_FILE, "line %d, column %d: %s", error->line, error->column,
                code == json_error_null_character ? "a string holds the character \\u0000"
                                                  : error->text);
}

/* The code unit of an escape such as \u00e9 that starts at `at`, or -1. */
static long escaped_unit(const char *at, const char *end)
{
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u') return -1;
    const char digits[] = {at[2], at[3], at[4], at[5], '\0'};
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

/* Copies one character of a string, or one escape, and returns where the next starts. */
static const char *mend_character(const char *at, const char *end, output *out)
{
    enum { SURROGATE_SHIFT = 10, HIGH = 0xD800 >> SURROGATE_SHIFT, LOW = HIGH + 1 };
    const long unit = escaped_unit(at, end), half = unit / (1 << SURROGATE_SHIFT);
    const bool paired = half == HIGH && escaped_unit(at + 6, end) / (1 << SURROGATE_SHIFT) == LOW;
    const size_t length = paired ? 12 : unit >= 0 ? 6 : *at == '\\' && at + 1 < end ? 2 : 1;
    const bool lost = !paired && (unit == 0 || half == HIGH || half == LOW);
    crm_put_numbers(out, lost ? "\\ufffd" : at, length, 1);
    return at + length;
}

/* Letter case counts, as it does in Python's parser. */
static bool is_word(span token, const char *word)
{
    return token.length == strlen(word) && memcmp(token.start, word, token.length) == 0;
}

/* Copies a number, a word or a mark between strings, and returns where the next starts. */
static const char *mend_token(const char *at, const char *end, output *out)
{
    span token = {at, 1};
    while (!strchr("{}[]:,", *at) && !is_space(*at) && at + token.length < end &&
           !strchr("{}[]:,\" \t\r\n", at[token.length]))
        token.length++;
    decimal number = {0};
    const char *after = crm_parse_decimal(at, at + token.length, &number);
    const bool lost = (after == at + token.length && isinf(number.value)) ||
                      is_word(token, "NaN") || is_word(token, "Infinity") ||
                      is_word(token, "-Infinity");
    crm_put_numbers(out, lost ? "null" : at, lost ? 4 : token.length, 1);
    return at + token.length;
}

/* Respells the few values that writers in JavaScript and Python give, and jansson cannot hold. */
static void mend(span text, output *out)
{
    const char *end = text.start + text.length;
    bool quoted = false;
    for (const char *at = text.start; at < end;) {
        const bool quote = *at == '"';
        at = (quoted || quote ? mend_character : mend_token)(at, end, out);
        quoted ^= quote;
    }
}

carom_status crm_parse_json(arena *memory, span text, bool strict, json_node *root)
{
    const size_t flags =
        JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | (strict ? JSON_REJECT_DUPLICATES : 0);
    json_error_t error;
    json_t *document = json_loadb(text.start, text.length, flags, &error);
    if (!document && !strict) {
        carom_bytes mended = {0};
        output out = {.bytes = &mended};
        mend(text, &out);
        if (out.status == CAROM_OK)
            document = json_loadb((const char *)mended.items, mended.count, flags, &error);
        carom_free(mended.items);
        TRY(out.status);
    }
    const carom_status status = document ? convert(memory, document, 0, root) : refuse(&error);
    json_decref(document);
    return status;
}
