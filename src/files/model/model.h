/* Meshes, and a graph of nodes that places them: what glTF, COLLADA, 3MF, STEP and IFC all hold.
 *
 * A reader adds each mesh once, and links nodes. Then the graph is expanded into parts. */
#ifndef CAROM_FILES_MODEL_MODEL_H
#define CAROM_FILES_MODEL_MODEL_H

#include "bounds/volumes/aabb.h"
#include "carom/mesh_file.h"
#include "files/document/document.h"
#include "files/model/affine.h"

enum {
    MAX_NODE_DEPTH = 1024,
    MAX_PLACEMENTS = 2000000,
    /* A small file can use its arrays any number of times, so its size does not bound the work.
     * This bounds what that adds: once for the meshes that are read, and once for their copies. */
    MAX_REPEATED = 20000000
};

typedef struct model_mesh {
    size_t first_vertex, vertex_count, first_corner, corner_count;
    aabb bounds;
    double rounding; /* By the digits or the integers in which it was stored. */
} model_mesh;

typedef struct model_node {
    const char *name;               /* NULL takes that of the node above. */
    uint32_t mesh;                  /* Or CAROM_NO_INDEX. */
    uint32_t first_link, last_link; /* To its children; CAROM_NO_INDEX if it has none. */
    /* Filled by the expansion. A height is 0 until the node is reached, and -1 while it is
     * searched. */
    int height;
    double parts, visits;
} model_node;

typedef struct model_link {
    transform to_parent;
    uint32_t node, next;
    bool absolute; /* It leads to the root's frame instead, as for a mesh that a skin has placed. */
} model_link;

typedef struct model_part {
    const char *name;
    uint32_t mesh;
    transform to_world;
} model_part;

enum { ROOT_NODE = 0 };

typedef struct model {
    carom_context *context;
    const char *path;
    arena memory;
    block_list blocks; /* What a reader needs only until it returns. */
    size_t allowance;  /* How many more vertices and triangles may be read. */
    double unit;       /* In metres. */

    LIST(vec3) vertices;
    LIST(uint32_t) corners; /* Three to a triangle, and counted from their mesh's first vertex. */
    LIST(model_mesh) meshes;
    model_mesh open; /* The mesh that is being read. */
    LIST(model_node) nodes;
    LIST(model_link) links;

    LIST(model_part) parts; /* Those that have triangles, in the file's order. */
    double rounding;        /* By the floats in which exporters work. */
    carom_mesh_file *flat;  /* In place of all the above, for a format that has no nodes. */
} model;

/* A failure names the file. End with crm_free_model() in any case. */
carom_status crm_read_model(carom_context *context, const char *path, model *made);
void crm_free_model(model *made);

/* The readers. */
carom_status crm_read_gltf(model *made, span bytes);
carom_status crm_read_collada(model *made, span bytes);
carom_status crm_read_3mf(model *made, span bytes);

/* Counts vertices or triangles against the allowance, before any work is done for them. */
carom_status crm_spend(model *made, size_t count);

/* These extend the open mesh by room that the caller must fill. They spend for it. */
carom_status crm_add_vertices(model *made, size_t count, vec3 **vertices);
carom_status crm_add_triangles(model *made, size_t count, uint32_t **corners);

/* Turns over the triangles from the corner `first` on, as when a skin has mirrored them. */
void crm_reverse_triangles(model *made, size_t first);

/* The vertices of one array that some triangles are to bring into the open mesh. */
typedef struct vertex_choice {
    const uint32_t *indices; /* Rising; NULL for the whole array. */
    size_t count;
} vertex_choice;

/* Takes the corners from `first` on as indices into an array of `count` vertices, and renumbers
 * them for the choice, which must be added next. It is all of them, unless they outnumber the
 * corners: one large array often serves many small meshes. */
carom_status crm_choose_vertices(model *made, size_t first, size_t count, vertex_choice *choice);

/* Checks the open mesh and starts another. `mesh` is CAROM_NO_INDEX if it has no triangle. */
carom_status crm_close_mesh(model *made, uint32_t *mesh);

/* `name` must live as long as the model. */
carom_status crm_add_node(model *made, const char *name, uint32_t mesh, uint32_t *node);
carom_status crm_link_node(model *made, uint32_t parent, model_link link);

#define TOO_DEEP_FOR_NODES() DAMAGED("nodes are nested more than %d deep", MAX_NODE_DEPTH)

/* Lists the parts. A graph that is past a limit is refused before any is made. */
carom_status crm_expand_model(model *made);

static inline size_t triangles_of(const model *whole, const model_part *part)
{
    return whole->meshes.items[part->mesh].corner_count / 3;
}

/* Refuses to make that many triangles and vertices of the model's meshes, if copies are too many.
 */
carom_status crm_allow_copies(const model *whole, double triangles, double vertices);

/* Copies some parts, each as it is placed, into one mesh for carom_mesh_file_destroy(). */
carom_status crm_copy_parts(const model *whole, const model_part *parts, size_t count,
                            carom_mesh_file **file);

/* The same for all of them. It may take the model's own arrays, so that can then only be freed. */
carom_status crm_flatten_model(model *whole, carom_mesh_file **file);

#endif
