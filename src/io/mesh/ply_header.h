/* The header of a PLY file, which lays out the records that follow it. */
#ifndef CAROM_IO_MESH_PLY_HEADER_H
#define CAROM_IO_MESH_PLY_HEADER_H

#include "base/memory.h"
#include "io/text/text.h"

typedef enum ply_encoding { PLY_TEXT, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } ply_encoding;

typedef struct ply_type {
    enum { PLY_UNSIGNED, PLY_SIGNED, PLY_REAL } kind;
    size_t size;
} ply_type;

/* What a property means to a mesh. The coordinates equal their axes. */
typedef enum ply_role { PLY_X, PLY_Y, PLY_Z, PLY_CORNERS, PLY_STRIPS, PLY_IGNORED } ply_role;

typedef struct ply_property {
    ply_role role;
    ply_type type;
    ply_type length_type; /* Of size 0, unless this is a list. */
} ply_property;

typedef struct ply_element {
    enum { PLY_OTHER, PLY_VERTEX, PLY_FACE, PLY_TRISTRIPS } kind;
    uint64_t count;
    size_t first_property, property_count;
    unsigned roles; /* A bit for each that a property has. */
    const char *place;
} ply_element;

typedef struct ply_header {
    ply_encoding encoding;
    LIST(ply_element) elements;
    LIST(ply_property) properties;
} ply_header;

/* Fills a zeroed header, and leaves `in` at the data. The caller frees both lists in any case. */
carom_status crm_read_ply_header(scanner *in, ply_header *header);

#endif
