/* glTF 2.0, by Khronos's specification. Only what the geometry of the shown scene needs is looked
 * at, so nothing else can fail a file. */
#ifndef CAROM_FILES_GLTF_GLTF_H
#define CAROM_FILES_GLTF_GLTF_H

#include "base/dictionary.h"
#include "files/document/json.h"
#include "files/model/model.h"

typedef struct gltf_node {
    size_t parent; /* Plus one; 0 for a root. */
    enum { UNPLACED, PLACING, PLACED } state;
    transform to_world;
} gltf_node;

typedef struct gltf_skin {
    transform *joints; /* From the mesh's frame to the world's; NULL until they are needed. */
    size_t count;
} gltf_skin;

typedef struct gltf {
    model *made;
    field root, accessors, views, buffers, meshes, nodes, skins;
    span binary_chunk;
    bool uses_draco, uses_meshopt; /* The file requires it. Otherwise it has plain data too. */
    /* For each item of a list above, once it has been read. */
    span *buffer_bytes, *view_bytes;
    gltf_node *node_facts;
    gltf_skin *skin_facts;
    dictionary made_meshes;
} gltf;

/* The item of `list` that `index` names, which must be an object. */
carom_status crm_gltf_resolve(const field *index, const field *list, field *item);

/* Reads a count or an offset, and leaves `value` if it is absent and not `required`. */
carom_status crm_gltf_size(const field *object, const char *key, bool required, size_t *value);

/* Finds the JSON and any binary chunk. */
carom_status crm_gltf_open(gltf *file, span bytes);

carom_status crm_gltf_view(gltf *file, const field *index, span *bytes, size_t *stride);

enum {
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE = 5121,
    GLTF_SHORT = 5122,
    GLTF_UNSIGNED_SHORT = 5123,
    GLTF_INT = 5124,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT = 5126,
    GLTF_DOUBLE = 5130
};

/* Rows of numbers that are known to lie within their buffer. */
typedef struct gltf_rows {
    const char *start; /* NULL for zeros. */
    size_t count, stride;
    size_t type;
} gltf_rows;

typedef struct gltf_accessor {
    gltf_rows dense, sparse_indices, sparse_values;
    size_t columns;
    double divisor; /* 1 unless it is normalised. */
    bool quantised; /* It holds integers. */
} gltf_accessor;

/* `type` is what the accessor must be, such as "VEC3". */
carom_status crm_gltf_accessor(gltf *file, const field *index, const char *type,
                               gltf_accessor *opened);

void crm_gltf_read_rows(const gltf_accessor *from, vertex_choice rows, double *numbers);

/* For an accessor of scalars. What is no index becomes UINT32_MAX. */
void crm_gltf_read_indices(const gltf_accessor *from, uint32_t *indices);

/* Reads all the rows into the model's memory. */
carom_status crm_gltf_array(gltf *file, const field *index, const char *type, double **numbers,
                            size_t *count);

carom_status crm_gltf_place_node(gltf *file, size_t node, int depth);

/* Gives the model's mesh for a node that has one. A skin leaves it in the world's frame. */
carom_status crm_gltf_mesh(gltf *file, const field *node, uint32_t *mesh);

#endif
