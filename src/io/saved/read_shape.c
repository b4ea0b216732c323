/* Reads saved shapes. Each goes through its usual constructor, so no byte is taken on trust. */
#include "io/saved/format.h"
#include "io/scanner.h"
#include "shape/compound/compound.h"

#include <inttypes.h>

typedef struct record {
    carom_shape *shape;
    bool used; /* By a later record. */
} record;

typedef struct reader {
    record_reader current;
    record *records;
    uint32_t record_count; /* So far. */
    /* In the shapes that no record uses yet. The last must hold them all, so a few bytes that
     * describe one huge compound after another are refused before they fill the memory. */
    size_t unused_members;
} reader;

static carom_status take_part(record_reader *current, const carom_shape **shape)
{
    reader *in = (reader *)current;
    uint32_t index = 0;
    TRY(take(current, &index, 1, sizeof index));
    if (index >= in->record_count)
        return FAIL(CAROM_INVALID_INPUT, "it refers to record %" PRIu32 ", which is not before it",
                    index);
    *shape = in->records[index].shape;
    if (!in->records[index].used) in->unused_members -= members_in(*shape);
    in->records[index].used = true;
    return CAROM_OK;
}

static carom_status take_contents(record_reader *in, const char *last, carom_shape **shape)
{
    uint32_t type = 0;
    uint64_t length = 0;
    in->end = last;
    TRY(take(in, &type, 1, sizeof type));
    TRY(take(in, &length, 1, sizeof length));
    TRY(expect(in, length, 1));
    in->end = in->at + length;
    const shape_ops *ops = crm_ops_of(type);
    if (!ops)
        return FAIL(CAROM_BAD_FILE,
                    "it holds a type of shape (%" PRIu32 ") that is newer than carom %s; "
                    "upgrade to read it",
                    type, carom_version());
    in->type = ops->type;
    const carom_status status = ops->load(in, shape);
    for (int i = 0; i < 2; i++) {
        carom_free(in->arrays[i]);
        in->arrays[i] = NULL;
    }
    TRY(status);
    return in->at == in->end ? CAROM_OK
                             : FAIL(CAROM_INVALID_INPUT, "it is longer than its contents");
}

static carom_status take_record(reader *in, const char *last)
{
    carom_shape **shape = &in->records[in->record_count].shape;
    TRY(take_contents(&in->current, last, shape));
    in->unused_members += members_in(*shape);
    if (in->unused_members > CAROM_MAX_PARTS)
        return FAIL(CAROM_INVALID_INPUT, "there are more than %d parts", CAROM_MAX_PARTS);
    return CAROM_OK;
}

static carom_status take_records(reader *in, uint32_t count, const char *last)
{
    for (; in->record_count < count; in->record_count++) {
        const carom_status status = take_record(in, last);
        if (status == CAROM_INVALID_INPUT)
            return FAIL(CAROM_BAD_FILE, "record %" PRIu32 " is invalid: %s", in->record_count,
                        carom_last_error());
        TRY(status);
    }
    if (in->current.at != last)
        return FAIL(CAROM_BAD_FILE, "there are bytes after the last record");
    for (uint32_t i = 0; i + 1 < count; i++)
        if (!in->records[i].used)
            return FAIL(CAROM_BAD_FILE, "record %" PRIu32 " is no part of the shape", i);
    return CAROM_OK;
}

static carom_status decode(carom_context *context, const char *bytes, size_t size,
                           carom_shape **shape)
{
    uint32_t count = 0;
    TRY(crm_open_envelope(&SAVED_SHAPE, bytes, size, RECORD_HEAD_BYTES, &count));
    reader in = {.current = {.context = context,
                             .version = envelope_version(bytes),
                             .at = bytes + HEADER_BYTES,
                             .take_part = take_part}};
    TRY(ALLOCATE_ZEROED(in.records, count));
    const carom_status status = take_records(&in, count, bytes + size - CHECKSUM_BYTES);
    if (status == CAROM_OK) *shape = carom_shape_retain(in.records[count - 1].shape);
    for (uint32_t i = 0; i < count; i++) carom_shape_release(in.records[i].shape);
    carom_free(in.records);
    return status;
}

carom_status carom_shape_decode(carom_context *context, const void *bytes, size_t size,
                                carom_shape **shape)
{
    REQUIRE(shape);
    *shape = NULL;
    if (size > 0) REQUIRE(bytes);
    return name_source(decode(context, bytes, size, shape), "the saved shape");
}

carom_status carom_shape_load(carom_context *context, const char *path, carom_shape **shape)
{
    REQUIRE(shape);
    *shape = NULL;
    REQUIRE(path);
    char *bytes = NULL;
    size_t size = 0;
    TRY(crm_read_enveloped_file(&SAVED_SHAPE, path, &bytes, &size));
    const carom_status status = name_source(decode(context, bytes, size, shape), path);
    carom_free(bytes);
    return status;
}
