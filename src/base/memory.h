/* Blocks and growing lists, through the caller's allocator. carom_free() releases both. */
#ifndef CAROM_BASE_MEMORY_H
#define CAROM_BASE_MEMORY_H

#include "base/status.h"

/* Every block starts on a cache line, so the widest vector can be loaded from it. */
enum { BLOCK_ALIGNMENT = 64 };

/* Room for `count` items, which may be 0. On failure sets the message and returns NULL. */
SHARED_API void *crm_allocate(size_t count, size_t item_size);
SHARED_API void *crm_allocate_zeroed(size_t count, size_t item_size);

/* What a block costs its allocator; 0 for NULL. */
size_t crm_block_bytes(const void *block);

/* The bytes that this process could have at most; infinite if that is not known. */
double crm_memory_limit(void);

/* Points `pointer` at `count` new items, and evaluates to a status. */
#define ALLOCATE(pointer, count)                                                                   \
    (((pointer) = crm_allocate((count), sizeof *(pointer))) ? CAROM_OK : CAROM_OUT_OF_MEMORY)
#define ALLOCATE_ZEROED(pointer, count)                                                            \
    (((pointer) = crm_allocate_zeroed((count), sizeof *(pointer))) ? CAROM_OK : CAROM_OUT_OF_MEMORY)

/* A growing list, laid out as the public ones are. It starts zeroed. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot be parenthesised. */     \
        size_t count, capacity;                                                                    \
    }

/* Moves the first `count` items of the block at `*items_address` to one with room for at least
 * `needed`. On failure nothing changes. */
SHARED_API carom_status crm_grow(void *items_address, size_t *capacity, size_t count, size_t needed,
                                 size_t item_size);

/* Makes room for `extra` more items, and evaluates to a status. `list` is read more than once. */
#define LIST_RESERVE(list, extra)                                                                  \
    ((list)->capacity - (list)->count >= (size_t)(extra)                                           \
         ? CAROM_OK                                                                                \
         : crm_grow(&(list)->items, &(list)->capacity, (list)->count, (list)->count + (extra),     \
                    sizeof *(list)->items))

/* Appends one item, and evaluates to a status. */
#define LIST_PUSH(list, ...)                                                                       \
    (LIST_RESERVE(list, 1) != CAROM_OK                                                             \
         ? CAROM_OUT_OF_MEMORY                                                                     \
         : ((list)->items[(list)->count] = (__VA_ARGS__), (list)->count++, CAROM_OK))

#endif
