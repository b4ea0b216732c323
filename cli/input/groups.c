#include "input/groups.h"

#include <string.h>

/* The library takes an empty mask to mean all groups, so the highest bit stands in for it. */
enum { DEFAULT_BIT = 0, NOBODY_BIT = 63, MAX_NAMED_GROUPS = NOBODY_BIT - 1 };

static bool read_group(group_table *table, const field *entry, size_t *bit)
{
    const char *name = NULL;
    if (!read_string(entry, &name)) return false;
    *bit = DEFAULT_BIT;
    if (strcmp(name, "default") == 0 || names_find(&table->bits, name, bit)) return true;
    *bit = json_object_size(table->bits.entries) + 1;
    if (*bit > MAX_NAMED_GROUPS)
        return FAIL_AT(entry, "\"%s\" is past the limit of %d groups", name, MAX_NAMED_GROUPS);
    names_set(&table->bits, name, *bit);
    return true;
}

static bool read_group_list(group_table *table, const field *list, uint64_t *bits)
{
    if (list->json && !expect_list(list)) return false;
    for (size_t i = 0; i < length_of(list); i++) {
        const field entry = element(list, i);
        size_t bit = 0;
        if (!read_group(table, &entry, &bit)) return false;
        *bits |= UINT64_C(1) << bit;
    }
    return true;
}

bool read_groups(group_table *table, const field *entry, carom_body_options *options)
{
    const field groups = member(entry, "groups"), mask = member(entry, "mask");
    options->groups = 0;
    options->mask = mask.json ? UINT64_C(1) << NOBODY_BIT : 0;
    if (!read_group_list(table, &groups, &options->groups)) return false;
    if (groups.json && options->groups == 0)
        return FAIL_AT(&groups, "a body needs a group; leave the key out for \"default\", or give "
                                "\"mask\": [] to meet nothing");
    table->occupied |= options->groups;
    return read_group_list(table, &mask, &options->mask);
}

void warn_of_empty_groups(const group_table *table)
{
    json_t *names = table->bits.entries;
    for (void *at = json_object_iter(names); at; at = json_object_iter_next(names, at))
        if (!(table->occupied >> json_integer_value(json_object_iter_value(at)) & 1))
            print_warning("a mask names the group \"%s\", but no body is in it",
                          json_object_iter_key(at));
}
