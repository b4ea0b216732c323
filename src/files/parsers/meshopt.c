#include "files/parsers/codecs.h"

#include "base/status.h"

#include <meshoptimizer.h>
#include <string.h>

enum { LONGEST_ROW = 256 };

/* The library asserts what these functions check. */
static carom_status refuse_layout(const meshopt_stream *stream, const char *name)
{
    return FAIL(CAROM_BAD_FILE, "%zu rows of %zu bytes cannot be decoded as %.40s", stream->count,
                stream->stride, name);
}

static carom_status apply_filter(const meshopt_stream *stream, char *content)
{
    const size_t count = stream->count, stride = stream->stride;
    if (strcmp(stream->filter, "OCTAHEDRAL") == 0 && stride <= 8)
        meshopt_decodeFilterOct(content, count, stride);
    else if (strcmp(stream->filter, "QUATERNION") == 0 && stride == 8)
        meshopt_decodeFilterQuat(content, count, stride);
    else if (strcmp(stream->filter, "EXPONENTIAL") == 0)
        meshopt_decodeFilterExp(content, count, stride);
    else if (strcmp(stream->filter, "NONE") != 0)
        return refuse_layout(stream, stream->filter);
    return CAROM_OK;
}

carom_status crm_meshopt_decode(const meshopt_stream *stream, char *content)
{
    const size_t count = stream->count, stride = stream->stride;
    const bool attributes = strcmp(stream->mode, "ATTRIBUTES") == 0,
               indices = stride == 2 || stride == 4;
    int (*decode)(void *, size_t, size_t, const unsigned char *, size_t) = NULL;
    if (attributes && stride > 0 && stride % 4 == 0 && stride <= LONGEST_ROW)
        decode = meshopt_decodeVertexBuffer;
    else if (strcmp(stream->mode, "TRIANGLES") == 0 && indices && count % 3 == 0)
        decode = meshopt_decodeIndexBuffer;
    else if (strcmp(stream->mode, "INDICES") == 0 && indices)
        decode = meshopt_decodeIndexSequence;
    else
        return refuse_layout(stream, stream->mode);
    if (decode(content, count, stride, (const unsigned char *)stream->bytes, stream->size) != 0)
        return FAIL(CAROM_BAD_FILE, "the data is damaged, or is newer than meshoptimizer %d.%d",
                    MESHOPTIMIZER_VERSION / 1000, MESHOPTIMIZER_VERSION / 10 % 100);
    return attributes ? apply_filter(stream, content) : CAROM_OK;
}
