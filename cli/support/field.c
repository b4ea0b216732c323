#include "support/field.h"

#include "carom/geometry.h"
#include "support/names.h"

#include <math.h>
#include <string.h>

/* Jansson's own words, except where they speak of its flags or leave the remedy unclear. */
static const char *syntax_error(const json_error_t *error)
{
    switch (json_error_code(error)) {
    case json_error_stack_overflow: return "lists and objects are nested too deeply";
    case json_error_invalid_utf8: return "the text is not valid UTF-8; save the file as UTF-8";
    case json_error_null_character: return "a string holds the character \\u0000";
    default: return error->text;
    }
}

bool parse_document(const char *path, blob text, size_t flags, field *root)
{
    flags |= JSON_REJECT_DUPLICATES | JSON_DECODE_ANY;
    json_error_t error;
    *root = (field){.json = json_loadb(text.bytes, text.size, flags, &error), .key = path};
    if (text.size == 0) return FAIL_AT(root, "the file is empty");
    if (!root->json)
        return FAIL_AT(root, "line %d, column %d: %s", error.line, error.column,
                       syntax_error(&error));
    if (expect_object(root)) return true;
    json_decref(root->json);
    root->json = NULL;
    return false;
}

bool read_document(const char *path, field *root)
{
    *root = (field){0};
    blob text;
    if (!read_file(path, &text)) return false;
    const bool parsed =
        decode_text(path, &text) && parse_document(path, text, JSON_DECODE_INT_AS_REAL, root);
    free(text.bytes);
    return parsed;
}

field member(const field *object, const char *key)
{
    return (field){.json = json_object_get(object->json, key), .parent = object, .key = key};
}

field element(const field *list, size_t index)
{
    return (field){.json = json_array_get(list->json, index), .parent = list, .index = index};
}

void locate_failure(const field *place)
{
    set_failure("%s%s", place->parent ? ": " : "", failure_cause());
    for (; place->parent; place = place->parent) {
        if (place->key)
            set_failure("%s%s%s", place->parent->parent ? "." : "", place->key, failure_cause());
        else
            set_failure("[%zu]%s", place->index, failure_cause());
    }
    set_failure("%s: %s", place->key, failure_cause());
}

static bool expect(const field *value, bool satisfied, const char *wanted)
{
    static const char *const kinds[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "a list",  [JSON_STRING] = "a string",
        [JSON_INTEGER] = "a number", [JSON_REAL] = "a number", [JSON_TRUE] = "true",
        [JSON_FALSE] = "false",      [JSON_NULL] = "null"};
    if (satisfied) return true;
    if (!value->json) return FAIL_AT(value, "is missing; expected %s", wanted);
    return FAIL_AT(value, "expected %s, but found %s", wanted, kinds[json_typeof(value->json)]);
}

bool expect_object(const field *value)
{
    return expect(value, json_is_object(value->json), "an object");
}

bool expect_list(const field *value)
{
    return expect(value, json_is_array(value->json), "a list");
}

bool read_string(const field *value, const char **text)
{
    *text = json_string_value(value->json);
    return expect(value, *text != NULL, "a string");
}

bool read_boolean(const field *value, bool *truth)
{
    *truth = json_is_true(value->json);
    return expect(value, json_is_boolean(value->json), "true or false");
}

bool read_number(const field *value, double *number)
{
    *number = json_number_value(value->json);
    return expect(value, json_is_number(value->json), "a number");
}

bool read_nonnegative(const field *value, double *number)
{
    return read_number(value, number) &&
           (*number >= 0 || FAIL_AT(value, "expected at least 0, but found %g", *number));
}

bool read_numbers(const field *list, size_t count, double *numbers)
{
    if (!expect_list(list)) return false;
    if (length_of(list) != count)
        return FAIL_AT(list, "expected %zu numbers, but found %zu", count, length_of(list));
    for (size_t i = 0; i < count; i++) {
        const field entry = element(list, i);
        if (!read_number(&entry, &numbers[i])) return false;
    }
    return true;
}

bool read_extent(const field *value, double *length)
{
    return read_nonnegative(value, length) &&
           (*length <= CAROM_MAX_LENGTH ||
            FAIL_AT(value, "expected at most %g, but found %g", CAROM_MAX_LENGTH, *length));
}

bool read_whole(const field *value, uint32_t least, uint32_t most, uint32_t *whole)
{
    double number = 0;
    if (!read_number(value, &number)) return false;
    if (number != floor(number) || number < least || number > most)
        return FAIL_AT(value, "expected a whole number from %u to %u, but found %.15g",
                       (unsigned)least, (unsigned)most, number);
    *whole = (uint32_t)number;
    return true;
}

bool read_index(const field *value, size_t limit, size_t *index)
{
    double number = 0;
    if (!read_number(value, &number)) return false;
    if (number != floor(number))
        return FAIL_AT(value, "expected a whole number, but found %.15g", number);
    if (limit == 0) return FAIL_AT(value, "%.15g is an index into an empty list", number);
    if (number < 0 || number >= (double)limit)
        return FAIL_AT(value, "%.15g is out of the range 0 to %zu", number, limit - 1);
    *index = (size_t)number;
    return true;
}

static bool expect_known_key(const field *object, const char *key, const char *const *known)
{
    for (size_t i = 0; known[i]; i++)
        if (strcmp(key, known[i]) == 0) return true;
    spelling guess = {.typed = key};
    for (size_t i = 0; known[i]; i++) spelling_consider(&guess, known[i]);
    set_unknown("key", &guess);
    return BLAME(object);
}

bool expect_keys(const field *object, const char *const *known)
{
    if (!expect_object(object)) return false;
    json_t *json = object->json;
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at))
        if (!expect_known_key(object, json_object_iter_key(at), known)) return false;
    return true;
}
