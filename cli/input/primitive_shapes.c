/* The shapes that a few lengths describe. */
#include "carom/primitives.h"
#include "input/shape_types.h"

#include <string.h>

enum { MOST_LENGTHS = 3 };

/* Appends the one length of a key, or its three along the axes. */
static bool read_lengths(const field *shape, const char *key, double *lengths, size_t *count)
{
    const field value = member(shape, key);
    if (strcmp(key, "size") != 0 && strcmp(key, "radii") != 0)
        return read_nonnegative(&value, &lengths[(*count)++]);
    if (!read_numbers(&value, 3, lengths + *count)) return false;
    for (size_t i = 0; i < 3; i++) {
        const field entry = element(&value, i);
        if (!read_nonnegative(&entry, &lengths[(*count)++])) return false;
    }
    return true;
}

bool read_primitive(shape_reader *reader, const field *shape, carom_shape_type type,
                    const char *const *keys, size_t *asset_index)
{
    double lengths[MOST_LENGTHS];
    size_t count = 0;
    for (; *keys; keys++)
        if (!read_lengths(shape, *keys, lengths, &count)) return false;
    carom_shape *made = NULL;
    return adopt(reader, shape, carom_primitive_create(type, lengths, count, &made), &made,
                 asset_index);
}
