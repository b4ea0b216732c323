/* Reads and writes files in one piece. */
#ifndef CAROM_IO_WHOLE_FILE_H
#define CAROM_IO_WHOLE_FILE_H

#include "base/status.h"
#include "carom/writing.h"

/* Fails unless `path` is a regular file. */
SHARED_API carom_status crm_measure_file(const char *path, size_t *size);

/* Reads the first `size` bytes of a file, which must have that many. */
SHARED_API carom_status crm_read_file(const char *path, char *bytes, size_t size);

/* Fails unless a `st_mode` is that of a regular file. */
carom_status crm_expect_regular(const char *path, unsigned mode);

/* Gives CAROM_IO_ERROR, with a message for `error`, which it also leaves in errno. */
carom_status crm_file_failure(const char *path, int error);

#endif
