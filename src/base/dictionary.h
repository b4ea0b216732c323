/* A hash table from names, or any other bytes, to numbers. */
#ifndef CAROM_BASE_DICTIONARY_H
#define CAROM_BASE_DICTIONARY_H

#include "base/arena.h"

#include <string.h>

typedef struct dictionary_entry {
    const char *key; /* A copy, followed by a zero. */
    size_t length, value;
} dictionary_entry;

/* It starts zeroed. */
typedef struct dictionary {
    LIST(dictionary_entry) entries; /* In the order of adding. */
    uint32_t *slots;                /* An entry plus one, or 0 if free. At least half stay free. */
    size_t slot_count;
    arena keys;
} dictionary;

/* The entry, or NULL. It stays in place until the next is added. */
SHARED_API dictionary_entry *crm_dictionary_find(const dictionary *table, const void *key,
                                                 size_t length);

/* Adds an entry, or replaces its value. */
SHARED_API carom_status crm_dictionary_set(dictionary *table, const void *key, size_t length,
                                           size_t value);

SHARED_API void crm_dictionary_free(dictionary *table);

/* `value` may be NULL, and is untouched if the name is absent. */
static inline bool look_up(const dictionary *table, const char *name, size_t *value)
{
    const dictionary_entry *found = crm_dictionary_find(table, name, strlen(name));
    if (found && value) *value = found->value;
    return found != NULL;
}

static inline carom_status enter(dictionary *table, const char *name, size_t value)
{
    return crm_dictionary_set(table, name, strlen(name), value);
}

#endif
