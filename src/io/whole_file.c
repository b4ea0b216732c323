/* Otherwise MinGW and 32-bit systems cannot measure a file of over 2 GiB. */
#define _FILE_OFFSET_BITS 64 /* NOLINT: the C library chose this name. */

#include "io/whole_file.h"

#include "base/status.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static carom_status cannot_use(const char *path, int error, const char *reason)
{
    crm_set_error("%s: %s", path, reason);
    errno = error;
    return CAROM_IO_ERROR;
}

carom_status crm_file_failure(const char *path, int error)
{
    return cannot_use(path, error, strerror(error));
}

carom_status crm_expect_regular(const char *path, unsigned mode)
{
    if (S_ISDIR(mode)) return cannot_use(path, EISDIR, "it is a directory, not a file");
    return S_ISREG(mode) ? CAROM_OK : cannot_use(path, EINVAL, "it is not a regular file");
}

carom_status crm_measure_file(const char *path, size_t *size)
{
    struct stat facts;
    if (stat(path, &facts) != 0) return crm_file_failure(path, errno);
    TRY(crm_expect_regular(path, facts.st_mode));
    *size = (size_t)facts.st_size;
    if ((uint64_t)*size != (uint64_t)facts.st_size) return crm_file_failure(path, EFBIG);
    return CAROM_OK;
}

carom_status crm_read_file(const char *path, char *bytes, size_t size)
{
    FILE *stream = fopen(path, "rb");
    if (!stream) return crm_file_failure(path, errno);
    const bool whole = fread(bytes, 1, size, stream) == size;
    const int error = ferror(stream) ? errno : 0;
    (void)fclose(stream);
    if (whole) return CAROM_OK;
    return error ? crm_file_failure(path, error)
                 : cannot_use(path, EIO, "it shrank while being read");
}
