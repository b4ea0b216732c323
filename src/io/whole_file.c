/* Otherwise MinGW and 32-bit systems cannot measure a file of over 2 GiB. */
#define _FILE_OFFSET_BITS 64 /* NOLINT: the C library chose this name. */

#include "io/whole_file.h"

#include "base/status.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static carom_status cannot_read(const char *path, const char *reason)
{
    return FAIL(CAROM_IO_ERROR, "%s: %s", path, reason);
}

carom_status crm_measure_file(const char *path, size_t *size)
{
    struct stat facts;
    if (stat(path, &facts) != 0) return cannot_read(path, strerror(errno));
    if (S_ISDIR(facts.st_mode)) return cannot_read(path, "it is a directory, not a mesh file");
    if (!S_ISREG(facts.st_mode)) return cannot_read(path, "it is not a regular file");
    *size = (size_t)facts.st_size;
    if ((uint64_t)*size != (uint64_t)facts.st_size) return cannot_read(path, strerror(EFBIG));
    return CAROM_OK;
}

carom_status crm_read_file(const char *path, char *bytes, size_t size)
{
    FILE *stream = fopen(path, "rb");
    if (!stream) return cannot_read(path, strerror(errno));
    carom_status status = CAROM_OK;
    if (fread(bytes, 1, size, stream) != size)
        status = cannot_read(path, ferror(stream) ? strerror(errno) : "it shrank while being read");
    (void)fclose(stream);
    return status;
}
