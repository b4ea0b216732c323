/* JSON values that know where they are, so that any complaint can name its place. */
#ifndef CAROM_FILES_DOCUMENT_JSON_H
#define CAROM_FILES_DOCUMENT_JSON_H

#include "carom/writing.h"
#include "files/document/document.h"

/* A field points to its parent, so it must not outlive that. */
typedef struct field {
    const json_node *json;      /* NULL if it is absent. */
    const struct field *parent; /* NULL for the whole document. */
    const char *key;            /* NULL for an item of a list. */
    size_t index;
} field;

/* Parses an object, in any encoding of Unicode. `strict` is as for crm_parse_json(), and also
 * refuses bytes that are not of the encoding. */
carom_status crm_json_read(arena *memory, span bytes, bool strict, field *root);

static inline bool json_is(const field *value, json_kind kind)
{
    return value->json && value->json->kind == kind;
}

/* 0 for anything but a list. */
static inline size_t length_of(const field *list)
{
    return list->json && list->json->kind == JSON_IS_LIST ? list->json->count : 0;
}

static inline field get_field(const field *object, const char *key)
{
    field found = {.parent = object, .key = key};
    if (!object->json || object->json->kind != JSON_IS_OBJECT) return found;
    for (size_t i = 0; i < object->json->count && !found.json; i++)
        if (strcmp(object->json->items[i].key, key) == 0) found.json = &object->json->items[i];
    return found;
}

static inline bool has_field(const field *object, const char *key)
{
    return get_field(object, key).json != NULL;
}

static inline field get_item(const field *list, size_t index)
{
    const bool exists = list->json && index < length_of(list);
    return (field){exists ? &list->json->items[index] : NULL, list, NULL, index};
}

/* For a value that need not be a string, or has been checked. */
static inline const char *text_or(field value, const char *otherwise)
{
    return value.json && value.json->kind == JSON_IS_STRING ? value.json->text : otherwise;
}

static inline double number_or(field value, double otherwise)
{
    return value.json && value.json->kind == JSON_IS_NUMBER ? value.json->number : otherwise;
}

/* Puts a field's place before the message, as in "bodies[3].shape: ...". */
void crm_json_locate(const field *place);

static inline carom_status blame(const field *place, carom_status status)
{
    if (!is_fault_of_input(status)) return status;
    crm_json_locate(place);
    return CAROM_BAD_FILE;
}

#define FAIL_AT(place, ...)                                                                        \
    (crm_set_error(__VA_ARGS__), crm_json_locate(place), (carom_status)CAROM_BAD_FILE)

/* Sets a message such as: unknown key "postion"; did you mean "position"? */
void crm_set_unknown(const char *kind, const carom_spelling *guess);

#define UNKNOWN_AT(place, kind, guess)                                                             \
    (crm_set_unknown(kind, guess), crm_json_locate(place), (carom_status)CAROM_BAD_FILE)

/* Sets the message for a value that is not what was `wanted`. */
void crm_json_mismatch(const field *value, const char *wanted);

/* All that follow fail on an absent field too. */
static inline carom_status expect_kind(const field *value, json_kind kind, const char *wanted)
{
    if (json_is(value, kind)) return CAROM_OK;
    crm_json_mismatch(value, wanted);
    return CAROM_BAD_FILE;
}

static inline carom_status expect_object(const field *value)
{
    return expect_kind(value, JSON_IS_OBJECT, "an object");
}

static inline carom_status expect_list(const field *value)
{
    return expect_kind(value, JSON_IS_LIST, "a list");
}

static inline carom_status read_string(const field *value, const char **text)
{
    *text = text_or(*value, "");
    return expect_kind(value, JSON_IS_STRING, "a string");
}

static inline carom_status read_number(const field *value, double *number)
{
    *number = number_or(*value, 0);
    return expect_kind(value, JSON_IS_NUMBER, "a number");
}

static inline carom_status read_boolean(const field *value, bool *truth)
{
    *truth = json_is(value, JSON_IS_TRUE);
    return *truth ? CAROM_OK : expect_kind(value, JSON_IS_FALSE, "true or false");
}

carom_status crm_json_numbers(const field *list, size_t count, double *numbers);
carom_status crm_json_nonnegative(const field *value, double *number);
/* From 0 to CAROM_MAX_LENGTH. */
carom_status crm_json_extent(const field *value, double *length);
carom_status crm_json_whole(const field *value, size_t least, size_t most, size_t *whole);
/* A whole number from 0 up to, but excluding, `limit`. */
carom_status crm_json_index(const field *value, size_t limit, size_t *index);

/* Fails unless `object` is one, and has only the `known` keys, whose list ends with NULL. */
carom_status crm_json_keys(const field *object, const char *const *known);

#endif
