/* Writes a file beside its place, and then renames it, so that no reader sees a part of it. */
#define _FILE_OFFSET_BITS 64 /* NOLINT: the C library chose this name. */

#include "base/memory.h"
#include "io/whole_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DRAFT_NAME_BYTES = 64, MOST_AT_ONCE = 1 << 30 };

#if defined(_WIN32)
#include <io.h>
#include <windows.h>

/* Windows has these under other names, but for the modes, which a file takes from its folder. */
enum { DRAFT_FLAGS = O_BINARY | O_NOINHERIT };
#define fsync _commit
#define fchmod(file, mode) 0
#define realpath(path, resolved) _fullpath(resolved, path, 0)
#define rename rename_over

static int rename_over(const char *from, const char *to)
{
    if (MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) return 0;
    errno = EACCES;
    return -1;
}

static const char SEPARATORS[] = "/\\:";
#else
enum { DRAFT_FLAGS = O_CLOEXEC };
static const char SEPARATORS[] = "/";
#endif

/* The functions below return 0, or an errno. */

static int write_all(int file, const char *bytes, size_t size)
{
    while (size > 0) {
        const ssize_t written =
            write(file, bytes, size < MOST_AT_ONCE ? (unsigned)size : MOST_AT_ONCE);
        if (written < 0 && errno != EINTR) return errno;
        if (written < 0) continue;
        bytes += written;
        size -= (size_t)written;
    }
    return fsync(file) == 0 || errno == EINVAL ? 0 : errno;
}

/* `draft` has room for the target's folder and DRAFT_NAME_BYTES. */
static int open_draft(const char *target, char *draft, int *file)
{
    static atomic_uint drafts;
    size_t folder = strlen(target);
    while (folder > 0 && !strchr(SEPARATORS, target[folder - 1])) folder--;
    do {
        snprintf(draft, folder + DRAFT_NAME_BYTES, "%.*s.carom-%ld-%u.tmp", (int)folder, target,
                 (long)getpid(), atomic_fetch_add(&drafts, 1));
        *file = open(draft, O_WRONLY | O_CREAT | O_EXCL | DRAFT_FLAGS, 0666);
    } while (*file < 0 && errno == EEXIST);
    return *file < 0 ? errno : 0;
}

static int replace(const char *target, const struct stat *old, char *draft, const void *bytes,
                   size_t size)
{
    if (old && access(target, W_OK) != 0) return errno;
    int file = -1, error = open_draft(target, draft, &file);
    if (error) return error;
    if (old) (void)fchmod(file, old->st_mode & 0777); /* Some file systems have no modes. */
    error = write_all(file, bytes, size);
    if (close(file) != 0 && !error) error = errno;
    if (!error && rename(draft, target) != 0) error = errno;
    if (error) (void)unlink(draft);
    return error;
}

carom_status carom_replace_file(const char *path, const void *bytes, size_t size)
{
    REQUIRE(path);
    if (size > 0) REQUIRE(bytes);
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists) TRY(crm_expect_regular(path, old.st_mode));

    /* A link keeps pointing at the file. */
    char *resolved = exists ? realpath(path, NULL) : NULL, *draft = NULL;
    const char *target = resolved ? resolved : path;
    const carom_status status = ALLOCATE(draft, strlen(target) + DRAFT_NAME_BYTES);
    const int error = draft ? replace(target, exists ? &old : NULL, draft, bytes, size) : 0;
    carom_free(draft);
    free(resolved);
    return error ? crm_file_failure(path, error) : status;
}
