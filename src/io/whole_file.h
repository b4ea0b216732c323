/* Reads a file into memory. */
#ifndef CAROM_IO_WHOLE_FILE_H
#define CAROM_IO_WHOLE_FILE_H

#include "carom/base.h"

/* Fails unless `path` is a regular file. */
carom_status crm_measure_file(const char *path, size_t *size);

/* Reads the first `size` bytes of a file, which must have that many. */
carom_status crm_read_file(const char *path, char *bytes, size_t size);

#endif
