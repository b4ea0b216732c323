#include "exercises/exercises.h"

#include <stdio.h>
#include <unistd.h>

enum { MOST_SCRATCH = 64 };

static _Thread_local struct {
    void *blocks[MOST_SCRATCH];
    size_t count;
} held;

void *scratch(size_t count, size_t item_size)
{
    void *block = held.count < MOST_SCRATCH ? calloc(count, item_size) : NULL;
    if (!block) FAIL_TEST("there is no room for more scratch");
    return held.blocks[held.count++] = block;
}

const char *scratch_path(const char *ending)
{
    enum { ROOM = 64 };
    char *path = SCRATCH(char, ROOM);
    snprintf(path, ROOM, "exercise-%ld.%s", (long)getpid(), ending);
    return path;
}

uint64_t digest_of(trial t, carom_context *context)
{
    t.context = context;
    t.run(&t);
    while (held.count > 0) free(held.blocks[--held.count]);
    return t.digest;
}

void note_bytes(trial *t, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        t->digest = random_bits(&(generator){t->digest ^ word});
    }
}

void note_shape(trial *t, carom_shape *shape)
{
    carom_bytes bytes = {0};
    PERSIST_LIST(carom_shape_encode(shape, &bytes), bytes);
    NOTE_LIST(t, bytes);
    carom_free(bytes.items);
    carom_shape_release(shape);
}
