#include "files/parsers/parsers.h"

#include <zip.h>

static carom_status refuse(zip_error_t *error)
{
    return FAIL(zip_error_code_zip(error) == ZIP_ER_MEMORY ? CAROM_OUT_OF_MEMORY : CAROM_BAD_FILE,
                "%s", zip_error_strerror(error));
}

carom_status crm_zip_open(arena *memory, span bytes, zip_archive *archive)
{
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *input = zip_source_buffer_create(bytes.start, bytes.length, 0, &error);
    zip_t *zip = input ? zip_open_from_source(input, ZIP_RDONLY, &error) : NULL;
    *archive = (zip_archive){.handle = zip};
    const carom_status status = zip ? CAROM_OK : refuse(&error);
    zip_error_fini(&error);
    if (!zip) {
        zip_source_free(input);
        return status;
    }
    archive->count = (size_t)zip_get_num_entries(zip, 0);
    TRY(ARENA_ALLOCATE(memory, archive->entries, archive->count));
    for (size_t i = 0; i < archive->count; i++) {
        zip_stat_t facts;
        if (zip_stat_index(zip, i, 0, &facts) != 0) return refuse(zip_get_error(zip));
        archive->entries[i] = (zip_entry){facts.name, facts.size};
    }
    return CAROM_OK;
}

carom_status crm_zip_read(const zip_archive *archive, size_t entry, char *content)
{
    const uint64_t size = archive->entries[entry].size;
    zip_stat_t facts;
    if (zip_stat_index(archive->handle, entry, 0, &facts) != 0)
        return refuse(zip_get_error(archive->handle));
    if (facts.comp_method != ZIP_CM_STORE && facts.comp_method != ZIP_CM_DEFLATE)
        return FAIL(CAROM_BAD_FILE, "it is compressed by another method than deflate");
    zip_file_t *file = zip_fopen_index(archive->handle, entry, 0);
    if (!file) return refuse(zip_get_error(archive->handle));
    /* Only reading past the end has the checksum compared. */
    const zip_int64_t found = zip_fread(file, content, size),
                      beyond = found < 0 ? found : zip_fread(file, &(char){0}, 1);
    carom_status status = beyond < 0 ? refuse(zip_file_get_error(file)) : CAROM_OK;
    if (beyond > 0 || (beyond == 0 && (uint64_t)found != size))
        status = FAIL(CAROM_BAD_FILE, "it is not of the size that the archive claims");
    zip_fclose(file);
    return status;
}

void crm_zip_close(zip_archive *archive)
{
    if (archive->handle) zip_discard(archive->handle);
}
