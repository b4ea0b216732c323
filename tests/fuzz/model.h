/* What the fuzz targets for formats with nodes share. */
#ifndef TESTS_FUZZ_MODEL_H
#define TESTS_FUZZ_MODEL_H

#include "fuzz.h"

static inline bool try_model(const void *bytes, size_t size, const char *name)
{
    carom_mesh_file *file = NULL;
    const carom_status status = carom_parse_mesh(impatient_context(), bytes, size, name, &file);
    if (afforded(status, CAROM_BAD_FILE)) expect_sound_file(file);
    EXPECT(status != CAROM_BAD_FILE || strncmp(carom_last_error(), name, strlen(name)) == 0);
    carom_mesh_file_destroy(file);
    return status == CAROM_OK;
}

#endif
