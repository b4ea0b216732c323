/* The numbers of one shape in a saved file. docs/saved-shapes.md is the definition. */
#ifndef CAROM_SHAPE_RECORD_H
#define CAROM_SHAPE_RECORD_H

#include "base/bytes.h"
#include "base/status.h"

typedef struct record_writer record_writer;

struct record_writer {
    output file;
    uint32_t (*record_of)(const record_writer *out, const carom_shape *part);
};

static inline void put(record_writer *out, const void *numbers, size_t count, size_t size)
{
    crm_put_numbers(&out->file, numbers, count, size);
}

static inline void put_u32(record_writer *out, uint32_t number)
{
    put(out, &number, 1, sizeof number);
}

static inline void put_doubles(record_writer *out, const void *numbers, size_t count)
{
    put(out, numbers, count, sizeof(double));
}

typedef struct record_reader record_reader;

struct record_reader {
    carom_context *context;
    uint32_t version; /* Of the format. */
    carom_shape_type type;
    const char *at, *end;
    void *arrays[2]; /* They are freed after the record. */
    /* Takes the index of an earlier record. */
    carom_status (*take_part)(record_reader *in, const carom_shape **part);
};

static inline carom_status expect(const record_reader *in, uint64_t count, size_t size)
{
    if (count <= (size_t)(in->end - in->at) / size) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "it is too short for what it claims to hold");
}

static inline carom_status take(record_reader *in, void *numbers, size_t count, size_t size)
{
    TRY(expect(in, count, size));
    copy_little_endian(numbers, in->at, count, size);
    in->at += count * size;
    return CAROM_OK;
}

/* Takes a count, and that many rows of numbers. */
static inline carom_status take_rows(record_reader *in, size_t columns, size_t size,
                                     uint32_t *count, void **rows)
{
    TRY(take(in, count, 1, sizeof *count));
    TRY(expect(in, *count, columns * size));
    *rows = crm_allocate(*count, columns * size);
    return *rows ? take(in, *rows, columns * *count, size) : CAROM_OUT_OF_MEMORY;
}

#endif
