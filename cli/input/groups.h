/* Turns the group names of scene files into the bits that the library filters by. */
#ifndef CLI_INPUT_GROUPS_H
#define CLI_INPUT_GROUPS_H

#include "carom/scene.h"
#include "support/field.h"
#include "support/names.h"

/* Start with a zeroed one. */
typedef struct group_table {
    name_table bits;   /* Every name but "default", which has the lowest bit. */
    uint64_t occupied; /* The groups that some body lists. */
} group_table;

/* Reads the "groups" and the "mask" of a body. */
bool read_groups(group_table *table, const field *entry, carom_body_options *options);

/* A mistyped name in a mask would hide collisions, but may also be meant for another file. */
void warn_of_empty_groups(const group_table *table);

#endif
