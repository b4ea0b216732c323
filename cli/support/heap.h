/* Memory for the program. When it runs out the program ends with status 2, so callers need not
 * check. Everything here is released with free(). */
#ifndef CLI_SUPPORT_HEAP_H
#define CLI_SUPPORT_HEAP_H

#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PRINTF_LIKE(format_index, first_index)                                                     \
    __attribute__((format(printf, format_index, first_index)))

/* Returns `block`, the result of an allocation, unless it is NULL. */
void *allocated(void *block) __attribute__((returns_nonnull));

/* Zeroed room for `count` items. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* Makes room for one more item in an array that has only ever grown through this function, one item
 * at a time. Its capacity is the next power of two, so that needs no field of its own. */
void *make_room(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

#define APPEND(items, count, ...)                                                                  \
    do {                                                                                           \
        (items) = make_room(items, count, sizeof *(items));                                        \
        (items)[count] = (__VA_ARGS__);                                                            \
        (count)++;                                                                                 \
    } while (0)

char *copy_text(const char *text) __attribute__((returns_nonnull));
char *format_text(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));
char *vformat_text(const char *format, va_list values) PRINTF_LIKE(1, 0);

#endif
