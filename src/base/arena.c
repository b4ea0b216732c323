#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { ALIGNMENT = 8, LEAST_CHUNK = 1 << 10, MOST_CHUNK = 1 << 20 };

typedef struct arena_chunk {
    struct arena_chunk *older;
    double start[];
} arena_chunk;

/* Chunks double in size, so a small document costs little and a large one few allocations. */
static bool add_chunk(arena *memory, size_t size)
{
    const size_t doubled = memory->capacity < MOST_CHUNK ? 2 * memory->capacity : MOST_CHUNK;
    const size_t usual = doubled < LEAST_CHUNK ? LEAST_CHUNK : doubled;
    const size_t capacity = size > usual ? size : usual;
    arena_chunk *chunk = crm_allocate(sizeof *chunk + capacity, 1);
    if (!chunk) return false;
    chunk->older = memory->newest;
    *memory = (arena){chunk, 0, capacity};
    return true;
}

void *crm_arena_allocate(arena *memory, size_t count, size_t item_size)
{
    size_t size = 0;
    if (__builtin_mul_overflow(count, item_size, &size) || size > PTRDIFF_MAX) size = PTRDIFF_MAX;
    size += -size % ALIGNMENT;
    const bool fits = memory->newest && size <= memory->capacity - memory->used;
    if (!fits && !add_chunk(memory, size)) return NULL;
    char *block = (char *)memory->newest->start + memory->used;
    memory->used += size;
    return memset(block, 0, size);
}

carom_status crm_arena_copy(arena *memory, const char *text, size_t length, const char **copy)
{
    char *room = NULL;
    TRY(ARENA_ALLOCATE(memory, room, length + 1));
    *copy = length > 0 ? memcpy(room, text, length) : room;
    return CAROM_OK;
}

carom_status crm_arena_format(arena *memory, const char **text, const char *format, ...)
{
    va_list values, again;
    va_start(values, format);
    va_copy(again, values);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    char *room = crm_arena_allocate(memory, size, 1);
    if (room) (void)vsnprintf(room, size, format, again);
    va_end(again);
    va_end(values);
    if (!room) return CAROM_OUT_OF_MEMORY;
    *text = room;
    return CAROM_OK;
}

void crm_arena_free(arena *memory)
{
    for (arena_chunk *chunk = memory->newest, *older = NULL; chunk; chunk = older) {
        older = chunk->older;
        carom_free(chunk);
    }
    *memory = (arena){0};
}
