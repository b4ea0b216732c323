#include "output/destination.h"

#include "support/failure.h"
#include "support/files.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A new file in the folder of the one that it is to replace. */
typedef struct draft {
    char *target, *path;
    FILE *stream;
} draft;

/* Turns the outcome of a system call into the program's kind. */
static bool went_well(bool outcome)
{
    return outcome || FAIL("%s", strerror(errno));
}

static mode_t usual_permissions(void)
{
    const mode_t withheld = umask(0);
    umask(withheld);
    return 0666 & ~withheld;
}

/* End with draft_free() in any case. */
static bool draft_open(const char *path, draft *file)
{
    *file = (draft){0};
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (!went_well(exists ? access(path, W_OK) == 0 : errno == ENOENT)) return false;
    if (exists && !S_ISREG(old.st_mode))
        return FAIL("it is %s", S_ISDIR(old.st_mode) ? "a folder" : "not a regular file");
    file->target = exists ? realpath(path, NULL) : copy_text(path);
    if (!file->target) return went_well(false);

    char *name = path_beside(file->target, ".carom-XXXXXX");
    const int descriptor = mkstemp(name);
    if (!went_well(descriptor >= 0)) {
        free(name);
        return false;
    }
    file->path = name;
    file->stream = allocated(fdopen(descriptor, "wb"));
    /* Some file systems have no permissions. */
    (void)fchmod(descriptor, exists ? old.st_mode & 0777 : usual_permissions());
    return true;
}

static bool draft_publish(draft *file)
{
    FILE *stream = file->stream;
    if (!went_well(fflush(stream) == 0 && !ferror(stream)) ||
        !went_well(fsync(fileno(stream)) == 0 || errno == EINVAL))
        return false;
    file->stream = NULL;
    if (!went_well(fclose(stream) == 0 && rename(file->path, file->target) == 0)) return false;
    free(file->path);
    file->path = NULL;
    return true;
}

static void draft_free(draft *file)
{
    if (file->stream) fclose(file->stream);
    if (file->path) unlink(file->path);
    free(file->path);
    free(file->target);
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool check_destination(const char *path, const char *source)
{
    draft trial = {0};
    const bool ok = is_same_file(path, source) ? FAIL("it is the input") : draft_open(path, &trial);
    draft_free(&trial);
    return ok || FAIL("cannot write %s: %s", path, failure_cause());
}

bool write_destination(const char *path, content_writer *fill, const void *content)
{
    draft file;
    const bool ok = draft_open(path, &file) && fill(file.stream, content) && draft_publish(&file);
    draft_free(&file);
    return ok || FAIL("cannot write %s: %s", path, failure_cause());
}
