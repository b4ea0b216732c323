/* JSON values that know where they are, so that any complaint can name its file and place. */
#ifndef CLI_SUPPORT_FIELD_H
#define CLI_SUPPORT_FIELD_H

#include "support/failure.h"
#include "support/files.h"

#include <jansson.h>

/* A field points to its parent, so it must not outlive it. */
typedef struct field {
    json_t *json;               /* NULL if the key is absent. */
    const struct field *parent; /* NULL for the whole document. */
    const char *key;            /* The file's path for the document; NULL for an element. */
    size_t index;
} field;

/* Parses an object, with any further Jansson `flags`. End with json_decref(root->json). */
bool parse_document(const char *path, blob text, size_t flags, field *root);

/* The same for a file in UTF-8 or UTF-16, whose numbers all become doubles. */
bool read_document(const char *path, field *root);

field member(const field *object, const char *key);
field element(const field *list, size_t index);

/* 0 for an absent field. */
static inline size_t length_of(const field *list)
{
    return json_array_size(list->json);
}

/* Puts a field's place before the failure's cause, as in "cell.json: bodies[3].shape: ...". */
void locate_failure(const field *place);

#define BLAME(place) (locate_failure(place), false)
#define FAIL_AT(place, ...) (set_failure(__VA_ARGS__), BLAME(place))

/* These fail on an absent field too. */
bool expect_object(const field *value);
bool expect_list(const field *value);
bool read_string(const field *value, const char **text);
bool read_boolean(const field *value, bool *truth);
bool read_number(const field *value, double *number);
bool read_nonnegative(const field *value, double *number);
bool read_numbers(const field *list, size_t count, double *numbers);
/* From 0 to CAROM_MAX_LENGTH. */
bool read_extent(const field *value, double *length);
bool read_whole(const field *value, uint32_t least, uint32_t most, uint32_t *whole);
/* A whole number from 0 up to, but excluding, `limit`. */
bool read_index(const field *value, size_t limit, size_t *index);

/* Fails unless `object` is one, and has only the `known` keys, whose list ends with NULL. */
bool expect_keys(const field *object, const char *const *known);

#endif
