/* Shapes that are ready to place, each built once however many bodies use it. */
#ifndef CAROM_FILES_SCENE_ASSET_H
#define CAROM_FILES_SCENE_ASSET_H

#include "carom/files.h"
#include "check/assembly.h"
#include "files/model/model.h"

/* A whole shape, or one part of a mesh file that was split. */
typedef struct piece {
    carom_shape *shape;               /* NULL where a scene is only being checked for mistakes. */
    const char *name;                 /* NULL for a whole shape. */
    bool posed;                       /* It shares its shape, and stands at... */
    carom_pose pose;                  /* ...this pose within its file. */
    const uint32_t *triangle_numbers; /* These two are as in a member. */
    uint32_t first_triangle;
    unsigned inherited;         /* Traits of what it was fitted to. */
    double rounding;            /* How far its file may have moved a point of it. */
    size_t nested_parts;        /* Of a compound, with those of compounds in it; otherwise 0. */
    carom_body_look source;     /* Only if the store keeps those, */
    vec3 scale;                 /* with the scale that it has been given. */
    const uint32_t *tetrahedra; /* If the source is their skin: rows of four of its vertices. */
    size_t tetrahedron_count;
} piece;

typedef struct asset {
    piece *pieces;
    size_t count;
} asset;

/* What to make of a file. */
typedef struct recipe {
    enum {
        AS_MESH,
        AS_PARTS, /* A mesh of each of its parts, or if it has only one, of each shell. */
        AS_HULL,
        AS_SPHERE_LIST /* The file is the JSON that `carom spheres` writes. */
    } form;
    carom_fill fill;
    vec3 scale;
    uint32_t
        corners; /* 2 for a rod and 1 for particles, whose triangles repeat a corner; else 0. */
} recipe;

static inline recipe plain_mesh(bool split)
{
    return (recipe){.form = split ? AS_PARTS : AS_MESH, .scale = {1, 1, 1}};
}

/* Owns assets. Start with the first four fields set, and end with crm_free_store(). */
typedef struct asset_store {
    carom_context *context;
    arena *lasting;     /* For what the bodies refer to. */
    bool keeps_sources; /* Each whole mesh keeps its vertices as they were given. */
    bool whole_meshes;  /* As in carom_load_options. */
    LIST(asset) assets;
    dictionary by_file;
    arena memory;
} asset_store;

void crm_free_store(asset_store *store);

/* Gives zeroed pieces. The store releases any shape that is put in one. */
carom_status crm_add_asset(asset_store *store, size_t count, asset *made);

/* Builds from triangles at hand. */
carom_status crm_build_asset(asset_store *store, const carom_mesh_file *source, const recipe *how,
                             asset *made);

/* Builds from a model with nodes, sharing the meshes that it repeats. */
carom_status crm_build_model_parts(asset_store *store, model *source, const recipe *how,
                                   asset *made);

/* The same as one compound. It makes no piece if one mesh of all the triangles would serve. */
carom_status crm_build_model_compound(asset_store *store, model *source, const recipe *how,
                                      asset *made);

/* Reads a mesh file or a saved shape, once for each recipe. A failure names the file. */
carom_status crm_load_asset(asset_store *store, const char *path, const recipe *how, asset *made);

/* Goes by the file's first bytes, since a shape may be saved under any ending. */
bool crm_is_saved_shape(const char *path);

/* Makes a tree of the "spheres" in a JSON file, whose other keys do not matter. */
carom_status crm_load_sphere_list(asset_store *store, const char *path, asset *made);

#endif
