/* Writes a record for a shape and for each of its parts. */
#include "carom/writing.h"
#include "io/saved/format.h"
#include "shape/ops.h"

typedef struct written_shape {
    const carom_shape *shape;
    uint32_t record;
} written_shape;

typedef struct writer {
    record_writer record;
    uint32_t records;
    written_shape *table; /* Open addressing, and at most half full. */
    size_t table_size;
} writer;

static written_shape *entry_for(written_shape *table, size_t size, const carom_shape *shape)
{
    size_t slot = (size_t)((uint64_t)(uintptr_t)shape * 0x9e3779b97f4a7c15U >> 32) % size;
    while (table[slot].shape && table[slot].shape != shape) slot = (slot + 1) % size;
    return &table[slot];
}

static carom_status make_room_in_table(writer *out)
{
    if (out->table && 2 * (size_t)out->records < out->table_size) return CAROM_OK;
    const size_t size = 2 * out->table_size + 16;
    written_shape *table = NULL;
    TRY(ALLOCATE_ZEROED(table, size));
    for (const written_shape *old = out->table; old && old < out->table + out->table_size; old++)
        if (old->shape) *entry_for(table, size, old->shape) = *old;
    carom_free(out->table);
    out->table = table;
    out->table_size = size;
    return CAROM_OK;
}

static uint32_t record_of(const record_writer *record, const carom_shape *part)
{
    const writer *out = (const writer *)record;
    return entry_for(out->table, out->table_size, part)->record;
}

/* Writes the records that a shape refers to, and then its own, unless it has one already. */
static carom_status put_shape(writer *out, const carom_shape *shape)
{
    if (out->table && entry_for(out->table, out->table_size, shape)->shape) return CAROM_OK;
    const carom_part *parts = NULL;
    const size_t part_count = shape->ops->parts ? shape->ops->parts(shape, &parts) : 0;
    for (size_t i = 0; i < part_count; i++) TRY(put_shape(out, parts[i].shape));
    TRY(make_room_in_table(out));
    *entry_for(out->table, out->table_size, shape) = (written_shape){shape, out->records++};

    uint64_t length = 0;
    put_u32(&out->record, shape->type);
    put(&out->record, &length, 1, sizeof length);
    const size_t start = out->record.file.bytes->count;
    shape->ops->save(shape, &out->record);
    TRY(out->record.file.status);
    length = out->record.file.bytes->count - start;
    copy_little_endian(out->record.file.bytes->items + start - sizeof length, &length, 1,
                       sizeof length);
    return CAROM_OK;
}

static carom_status put_file(writer *out, const carom_shape *shape)
{
    crm_begin_envelope(&out->record.file, &SAVED_SHAPE);
    TRY(put_shape(out, shape));
    crm_seal_envelope(&out->record.file, &SAVED_SHAPE, out->records);
    return out->record.file.status;
}

carom_status carom_shape_encode(const carom_shape *shape, carom_bytes *bytes)
{
    REQUIRE(bytes);
    bytes->count = 0;
    REQUIRE(shape);
    writer out = {.record = {.file.bytes = bytes, .record_of = record_of}};
    const carom_status status = put_file(&out, shape);
    carom_free(out.table);
    if (status != CAROM_OK) bytes->count = 0;
    return status;
}

carom_status carom_shape_save(const carom_shape *shape, const char *path)
{
    REQUIRE(path);
    carom_bytes bytes = {0};
    carom_status status = carom_shape_encode(shape, &bytes);
    if (status == CAROM_OK) status = carom_replace_file(path, bytes.items, bytes.count);
    carom_free(bytes.items);
    return status;
}
