#include "output/destination.h"

#include "carom/writing.h"
#include "support/failure.h"
#include "support/files.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Turns the outcome of a system call into the program's kind. */
static bool went_well(bool outcome)
{
    return outcome || FAIL("%s", strerror(errno));
}

/* A file is replaced by a new one from the same folder, so that must be writable too. */
static bool is_writable(const char *path)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (!went_well(exists ? access(path, W_OK) == 0 : errno == ENOENT)) return false;
    if (exists && !S_ISREG(old.st_mode))
        return FAIL("it is %s", S_ISDIR(old.st_mode) ? "a folder" : "not a regular file");
    char *target = realpath(path, NULL);
    const char *file = target ? target : path;
    char *folder = format_text("%.*s.", (int)(base_name(file) - file), file);
    const bool ok = went_well(access(folder, W_OK | X_OK) == 0);
    free(folder);
    free(target);
    return ok;
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool check_destination(const char *path, const char *source)
{
    const bool ok = is_same_file(path, source) ? FAIL("it is the input") : is_writable(path);
    return ok || FAIL("cannot write %s: %s", path, failure_cause());
}

bool write_destination(const char *path, content_writer *fill, const void *content)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = allocated(open_memstream(&bytes, &size));
    const bool filled = fill(stream, content) && went_well(fflush(stream) == 0 && !ferror(stream));
    const bool ok = filled ? carom_replace_file(path, bytes, size) == CAROM_OK ||
                                 FAIL("cannot write %s", carom_last_error())
                           : FAIL("cannot write %s: %s", path, failure_cause());
    fclose(stream);
    free(bytes);
    return ok;
}
