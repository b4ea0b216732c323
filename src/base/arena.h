/* Many small blocks that end together, as those of a parsed document do. */
#ifndef CAROM_BASE_ARENA_H
#define CAROM_BASE_ARENA_H

#include "base/memory.h"

/* It starts zeroed. */
typedef struct arena {
    struct arena_chunk *newest;
    size_t used, capacity; /* Of that chunk. */
} arena;

/* Zeroed room for `count` items, aligned for a double or a pointer. On failure sets the message and
 * returns NULL. */
SHARED_API void *crm_arena_allocate(arena *memory, size_t count, size_t item_size);

/* Points `pointer` at `count` zeroed items, and evaluates to a status. */
#define ARENA_ALLOCATE(memory, pointer, count)                                                     \
    (((pointer) = crm_arena_allocate((memory), (count), sizeof *(pointer))) ? CAROM_OK             \
                                                                            : CAROM_OUT_OF_MEMORY)

/* Both give text that ends in a zero. */
SHARED_API carom_status crm_arena_copy(arena *memory, const char *text, size_t length,
                                       const char **copy);
SHARED_API __attribute__((format(printf, 3, 4))) carom_status
crm_arena_format(arena *memory, const char **text, const char *format, ...);

SHARED_API void crm_arena_free(arena *memory);

#endif
