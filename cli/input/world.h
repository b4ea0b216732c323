/* All the bodies that a command works on: the library's scene, and what users call things in it. */
#ifndef CLI_INPUT_WORLD_H
#define CLI_INPUT_WORLD_H

#include "carom/scene.h"
#include "input/asset.h"
#include "input/groups.h"

typedef struct body {
    char *name;
    piece *piece;
    carom_body handle;
    double rounding; /* How far its files may have moved a point of it. */
} body;

/* Start with only `context` and `split` set, and end with world_free(). */
typedef struct world {
    carom_context *context;
    bool split;         /* Each part of a mesh becomes a body. */
    bool keeps_sources; /* Each whole mesh keeps its vertices as they were given. */

    carom_scene *scene; /* A body's user value there is its index in `bodies`. */
    body *bodies;
    size_t body_count;
    asset *assets;
    size_t asset_count;
    name_table file_assets;
    size_t copied_parts; /* Those that compounds have taken over from compounds within them. */
    group_table groups;
} world;

void world_free(world *all);

/* These give the index of an asset that the world owns. A file is built once for each recipe. */
size_t world_adopt(world *all, piece whole);
bool world_build(world *all, const model *source, const recipe *how, size_t *asset_index);
bool world_load(world *all, const char *path, const recipe *how, size_t *asset_index);

/* A mesh as its file gives it. */
static inline recipe plain_mesh(bool split)
{
    return (recipe){.form = split ? AS_PARTS : AS_MESH, .scale = {1, 1, 1}};
}

/* Adds a body for each piece of an asset: "name" if it is whole, and otherwise "name/piece", or
 * just "piece" if `name` is NULL. No two of these bodies share a name. */
bool world_place(world *all, size_t asset_index, const char *name, const carom_pose *pose,
                 carom_body_options options);

/* Makes the names of the bodies from `first` on distinct. The first to have a name keeps it, and
 * the others become "name #2" and so on. */
void world_number_namesakes(world *all, size_t first);

static inline const body *body_a(const world *all, const carom_body_separation *pair)
{
    return &all->bodies[pair->bodies.user_a];
}

static inline const body *body_b(const world *all, const carom_body_separation *pair)
{
    return &all->bodies[pair->bodies.user_b];
}

#endif
