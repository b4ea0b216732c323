#include "support/heap.h"

#include "support/failure.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

void *allocated(void *block)
{
    if (block) return block;
    fputs("carom: out of memory\n", stderr);
    _Exit(STATUS_ERROR);
}

void *allocate(size_t count, size_t size)
{
    return allocated(calloc(count ? count : 1, size));
}

void *make_room(void *items, size_t count, size_t size)
{
    const bool full = (count & (count - 1)) == 0;
    if (!full) return items;
    const size_t capacity = count ? 2 * count : 1;
    return allocated(capacity <= SIZE_MAX / size ? realloc(items, capacity * size) : NULL);
}

char *copy_text(const char *text)
{
    return allocated(strdup(text));
}

char *vformat_text(const char *format, va_list values)
{
    char *text = NULL;
    return allocated(vasprintf(&text, format, values) < 0 ? NULL : text);
}

char *format_text(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text = vformat_text(format, values);
    va_end(values);
    return text;
}
