/* A shape that is ready to place, built once however many bodies use it. */
#ifndef CLI_INPUT_ASSET_H
#define CLI_INPUT_ASSET_H

#include "input/model.h"

/* A whole shape, or one part of a mesh that was split. */
typedef struct piece {
    carom_shape *shape;
    char *name;          /* NULL for a whole shape. */
    uint32_t *triangles; /* The source's index of each triangle, rising; NULL for a whole shape. */
    bool self_checked;
    carom_index_pairs self_intersections;
} piece;

/* A value that refers to its pieces, so they stay in place when it is copied. */
typedef struct asset {
    piece *pieces;
    size_t count;
} asset;

/* With `split`, makes a piece of each of the model's parts, or if it has only one, of each shell.
 * End with asset_free() in any case. */
bool asset_build(carom_context *context, const model *source, const carom_mesh_options *options,
                 bool split, asset *built);
void asset_free(asset *built);

static inline uint32_t source_triangle(const piece *part, uint32_t triangle)
{
    return part->triangles ? part->triangles[triangle] : triangle;
}

/* Computed on the first call, and owned by the piece. NULL after a failure. */
const carom_index_pairs *piece_self_intersections(carom_context *context, piece *part);

#endif
