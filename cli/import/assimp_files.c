#include "import/assimp_files.h"

#include "support/heap.h"

#include <string.h>

static FILE *stream_of(const struct aiFile *file)
{
    return (FILE *)file->UserData;
}

static size_t read_items(struct aiFile *file, char *items, size_t size, size_t count)
{
    return fread(items, size, count, stream_of(file));
}

static size_t tell(struct aiFile *file)
{
    return (size_t)ftello(stream_of(file));
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    static const int whence[] = {
        [aiOrigin_SET] = SEEK_SET, [aiOrigin_CUR] = SEEK_CUR, [aiOrigin_END] = SEEK_END};
    return fseeko(stream_of(file), (off_t)offset, whence[origin]) == 0 ? aiReturn_SUCCESS
                                                                       : aiReturn_FAILURE;
}

static size_t measure(struct aiFile *file)
{
    const size_t place = tell(file);
    seek(file, 0, aiOrigin_END);
    const size_t size = tell(file);
    seek(file, place, aiOrigin_SET);
    return size;
}

static FILE *open_stream(const checked_file *input, const char *name)
{
    if (strcmp(name, base_name(input->path)) == 0)
        return fmemopen(input->content.bytes, input->content.size, "rb");
    char *path = path_of_uri(input->path, name);
    FILE *stream = fopen(path, "rb");
    free(path);
    return stream;
}

static struct aiFile *open_file(struct aiFileIO *files, const char *name, const char *mode)
{
    (void)mode;
    FILE *stream = open_stream((const checked_file *)files->UserData, name);
    if (!stream) return NULL;
    struct aiFile *file = allocate(1, sizeof *file);
    *file = (struct aiFile){.ReadProc = read_items,
                            .TellProc = tell,
                            .FileSizeProc = measure,
                            .SeekProc = seek,
                            .UserData = (aiUserData)stream};
    return file;
}

static void close_file(struct aiFileIO *files, struct aiFile *file)
{
    (void)files;
    fclose(stream_of(file));
    free(file);
}

struct aiFileIO files_for_assimp(const checked_file *input)
{
    return (struct aiFileIO){open_file, close_file, (aiUserData)input};
}
