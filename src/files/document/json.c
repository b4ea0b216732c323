#include "files/document/json.h"

#include "carom/geometry.h"

#include <math.h>

carom_status crm_json_read(arena *memory, span bytes, bool strict, field *root)
{
    json_node *top = NULL;
    TRY(ARENA_ALLOCATE(memory, top, 1));
    *root = (field){.json = top};
    block_list blocks = {0};
    span text;
    carom_status status = crm_decode_document(&blocks, bytes, NULL, strict ? NULL : "\\\\x", &text);
    if (status == CAROM_OK) status = crm_parse_json(memory, text, strict, top);
    crm_free_blocks(&blocks);
    TRY(status);
    return expect_object(root);
}

void crm_json_locate(const field *place)
{
    if (place->parent) crm_set_error(": %s", carom_last_error());
    for (; place->parent; place = place->parent) {
        if (place->key)
            crm_set_error("%s%.200s%s", place->parent->parent ? "." : "", place->key,
                          carom_last_error());
        else
            crm_set_error("[%zu]%s", place->index, carom_last_error());
    }
}

void crm_set_unknown(const char *kind, const carom_spelling *guess)
{
    crm_set_error("unknown %s \"%.200s\"", kind, guess->typed);
    if (guess->close)
        crm_set_error("%s; did you mean \"%.200s\"?", carom_last_error(), guess->nearest);
    else if (guess->nearest)
        crm_set_error("%s; the nearest is \"%.200s\"", carom_last_error(), guess->nearest);
}

void crm_json_mismatch(const field *value, const char *wanted)
{
    static const char *const kinds[] = {
        [JSON_IS_NULL] = "null",       [JSON_IS_FALSE] = "false",     [JSON_IS_TRUE] = "true",
        [JSON_IS_NUMBER] = "a number", [JSON_IS_STRING] = "a string", [JSON_IS_LIST] = "a list",
        [JSON_IS_OBJECT] = "an object"};
    if (value->json)
        crm_set_error("expected %s, but found %s", wanted, kinds[value->json->kind]);
    else
        crm_set_error("is missing; expected %s", wanted);
    crm_json_locate(value);
}

carom_status crm_json_numbers(const field *list, size_t count, double *numbers)
{
    TRY(expect_list(list));
    if (length_of(list) != count)
        return FAIL_AT(list, "expected %zu numbers, but found %zu", count, length_of(list));
    for (size_t i = 0; i < count; i++) {
        const field entry = get_item(list, i);
        TRY(read_number(&entry, &numbers[i]));
    }
    return CAROM_OK;
}

carom_status crm_json_nonnegative(const field *value, double *number)
{
    TRY(read_number(value, number));
    return *number >= 0 ? CAROM_OK : FAIL_AT(value, "expected at least 0, but found %g", *number);
}

carom_status crm_json_extent(const field *value, double *length)
{
    TRY(crm_json_nonnegative(value, length));
    if (*length <= CAROM_MAX_LENGTH) return CAROM_OK;
    return FAIL_AT(value, "expected at most %g, but found %g", CAROM_MAX_LENGTH, *length);
}

carom_status crm_json_whole(const field *value, size_t least, size_t most, size_t *whole)
{
    double number = 0;
    TRY(read_number(value, &number));
    if (number != floor(number) || number < (double)least || number > (double)most)
        return FAIL_AT(value, "expected a whole number from %zu to %zu, but found %.15g", least,
                       most, number);
    *whole = (size_t)number;
    return CAROM_OK;
}

carom_status crm_json_index(const field *value, size_t limit, size_t *index)
{
    double number = 0;
    TRY(read_number(value, &number));
    if (number != floor(number))
        return FAIL_AT(value, "expected a whole number, but found %.15g", number);
    if (limit == 0) return FAIL_AT(value, "%.15g is an index into an empty list", number);
    if (number < 0 || number >= (double)limit)
        return FAIL_AT(value, "%.15g is out of the range 0 to %zu", number, limit - 1);
    *index = (size_t)number;
    return CAROM_OK;
}

static carom_status expect_known_key(const field *object, const char *key, const char *const *known)
{
    for (size_t i = 0; known[i]; i++)
        if (strcmp(key, known[i]) == 0) return CAROM_OK;
    carom_spelling guess = {.typed = key};
    for (size_t i = 0; known[i]; i++) carom_spelling_consider(&guess, known[i]);
    return UNKNOWN_AT(object, "key", &guess);
}

carom_status crm_json_keys(const field *object, const char *const *known)
{
    TRY(expect_object(object));
    for (size_t i = 0; i < object->json->count; i++)
        TRY(expect_known_key(object, object->json->items[i].key, known));
    return CAROM_OK;
}
