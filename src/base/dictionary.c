#include "base/dictionary.h"

enum { LEAST_SLOTS = 16 };

/* FNV-1a. */
static size_t hash_of(const unsigned char *key, size_t length)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < length; i++) hash = (hash ^ key[i]) * 0x100000001b3U;
    return (size_t)(hash ^ hash >> 32);
}

/* The slot that holds a key, or where it would go. */
static uint32_t *slot_for(const dictionary *table, const void *key, size_t length)
{
    for (size_t at = hash_of(key, length);; at++) {
        uint32_t *slot = &table->slots[at & (table->slot_count - 1)];
        if (*slot == 0) return slot;
        const dictionary_entry *known = &table->entries.items[*slot - 1];
        if (known->length == length && memcmp(known->key, key, length) == 0) return slot;
    }
}

dictionary_entry *crm_dictionary_find(const dictionary *table, const void *key, size_t length)
{
    const uint32_t found = table->slots ? *slot_for(table, key, length) : 0;
    return found ? &table->entries.items[found - 1] : NULL;
}

static carom_status double_slots(dictionary *table)
{
    const size_t count = table->slots ? 2 * table->slot_count : LEAST_SLOTS;
    uint32_t *slots = NULL;
    TRY(ALLOCATE_ZEROED(slots, count));
    carom_free(table->slots);
    table->slots = slots;
    table->slot_count = count;
    for (uint32_t i = 0; i < table->entries.count; i++)
        *slot_for(table, table->entries.items[i].key, table->entries.items[i].length) = i + 1;
    return CAROM_OK;
}

carom_status crm_dictionary_set(dictionary *table, const void *key, size_t length, size_t value)
{
    if (2 * table->entries.count >= table->slot_count) TRY(double_slots(table));
    uint32_t *slot = slot_for(table, key, length);
    if (*slot == 0) {
        const char *copy = NULL;
        TRY(crm_arena_copy(&table->keys, key, length, &copy));
        TRY(LIST_PUSH(&table->entries, (dictionary_entry){copy, length, value}));
        *slot = (uint32_t)table->entries.count;
    }
    table->entries.items[*slot - 1].value = value;
    return CAROM_OK;
}

void crm_dictionary_free(dictionary *table)
{
    carom_free(table->entries.items);
    carom_free(table->slots);
    crm_arena_free(&table->keys);
    *table = (dictionary){0};
}
