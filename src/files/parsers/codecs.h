/* The two compressions of glTF's geometry. Each needs its library when carom is built. */
#ifndef CAROM_FILES_PARSERS_CODECS_H
#define CAROM_FILES_PARSERS_CODECS_H

#include "carom/base.h"

CAROM_BEGIN_DECLARATIONS

typedef struct draco_mesh draco_mesh;

/* These three set no message. The first ends with crm_draco_close() in any case. */
carom_status crm_draco_open(const char *bytes, size_t size, draco_mesh **mesh, size_t *vertices,
                            size_t *triangles);
void crm_draco_corners(const draco_mesh *mesh, uint32_t *corners);
/* Integers are not normalised. False if there is no such attribute. */
bool crm_draco_attribute(draco_mesh *mesh, uint32_t id, int columns, double *values);
void crm_draco_close(draco_mesh *mesh);

/* The mode and the filter are as EXT_meshopt_compression names them. */
typedef struct meshopt_stream {
    const char *bytes, *mode, *filter;
    size_t size, count, stride;
} meshopt_stream;

carom_status crm_meshopt_decode(const meshopt_stream *stream, char *content);

CAROM_END_DECLARATIONS

#endif
