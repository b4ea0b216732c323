/* Looking names up, and guessing which one was meant. */
#ifndef CLI_SUPPORT_NAMES_H
#define CLI_SUPPORT_NAMES_H

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>

/* A hash table from names, which it copies, to numbers. A zeroed one is empty. */
typedef struct name_table {
    json_t *entries;
} name_table;

void names_set(name_table *table, const char *name, size_t number);
/* `number` may be NULL, and is untouched if the name is absent. */
bool names_find(const name_table *table, const char *name, size_t *number);
void names_free(name_table *table);

/* Finds the nearest of the words that it is shown. Start with only `typed` set. */
typedef struct spelling {
    const char *typed;
    const char *nearest; /* NULL until a word has been considered. */
    size_t edits;
} spelling;

void spelling_consider(spelling *guess, const char *word);
spelling spelling_among_keys(const char *typed, json_t *object);

/* Tells whether the nearest word is near enough to have been meant. */
bool spelling_is_close(const spelling *guess);

/* Fails with a message such as: unknown key "postion"; did you mean "position"? */
void set_unknown(const char *kind, const spelling *guess);
#define FAIL_UNKNOWN(kind, guess) (set_unknown(kind, guess), false)

#endif
