/* Takes numbers from the records of a saved shape. */
#ifndef CAROM_IO_SAVED_READER_H
#define CAROM_IO_SAVED_READER_H

#include "base/memory.h"
#include "io/saved/format.h"

typedef struct record {
    carom_shape *shape;
    bool used; /* By a later record. */
} record;

typedef struct reader {
    carom_context *context;
    const char *at, *end; /* Of the current record's contents. */
    record *records;
    uint32_t record_count; /* So far. */
    /* In the shapes that no record uses yet. The last must hold them all, so a few bytes that
     * describe one huge compound after another are refused before they fill the memory. */
    size_t unused_members;
    void *arrays[2]; /* Of the current record. */
} reader;

static inline carom_status expect(const reader *in, uint64_t count, size_t size)
{
    if (count <= (size_t)(in->end - in->at) / size) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "it is too short for what it claims to hold");
}

static inline carom_status take(reader *in, void *numbers, size_t count, size_t size)
{
    TRY(expect(in, count, size));
    copy_little_endian(numbers, in->at, count, size);
    in->at += count * size;
    return CAROM_OK;
}

/* Takes a count, and that many rows of numbers. */
static inline carom_status take_rows(reader *in, size_t columns, size_t size, uint32_t *count,
                                     void **rows)
{
    TRY(take(in, count, 1, sizeof *count));
    TRY(expect(in, *count, columns * size));
    *rows = crm_allocate(*count, columns * size);
    return *rows ? take(in, *rows, columns * *count, size) : CAROM_OUT_OF_MEMORY;
}

carom_status crm_take_level_set(reader *in, carom_shape **shape);
carom_status crm_take_sphere_tree(reader *in, carom_shape **shape);

#endif
