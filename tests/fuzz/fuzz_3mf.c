/* Reads the input as 3MF. Checksums would stop almost every mutation of an archive, so input that
 * is none is packed as the model part of one. */
#include "model.h"

#include <zip.h>

static const char RELATIONSHIPS[] =
    "<Relationships><Relationship Type='/3dmodel' Target='/a'/></Relationships>";

static void add_part(zip_t *zip, const char *name, const char *bytes, size_t size)
{
    const zip_int64_t index = zip_file_add(zip, name, zip_source_buffer(zip, bytes, size, 0), 0);
    EXPECT(index >= 0 && zip_set_file_compression(zip, (zip_uint64_t)index, ZIP_CM_STORE, 0) == 0);
}

bool try_input(char *bytes, size_t size)
{
    if (size >= 2 && memcmp(bytes, "PK", 2) == 0) return try_model(bytes, size, "a.3mf");
    zip_source_t *packed = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *zip = zip_open_from_source(packed, ZIP_TRUNCATE, NULL);
    EXPECT(zip);
    zip_source_keep(packed);
    add_part(zip, "_rels/.rels", RELATIONSHIPS, strlen(RELATIONSHIPS));
    add_part(zip, "a", bytes, size);
    const size_t room = size + 1024;
    char *archive = malloc(room);
    EXPECT(archive && zip_close(zip) == 0 && zip_source_open(packed) == 0);
    const zip_int64_t length = zip_source_read(packed, archive, room);
    const bool ok = length > 0 && try_model(archive, (size_t)length, "a.3mf");
    zip_source_close(packed);
    zip_source_free(packed);
    free(archive);
    return ok;
}
