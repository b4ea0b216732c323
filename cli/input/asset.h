/* A shape that is ready to place, built once however many bodies use it. */
#ifndef CLI_INPUT_ASSET_H
#define CLI_INPUT_ASSET_H

#include "input/model.h"

/* What a shape is, or has among its parts. */
enum {
    HAS_MESH = 1,
    HAS_SURFACE = 2,   /* Something with no inside. */
    HAS_OPEN_MESH = 4, /* A mesh that is a surface although nobody asked for one, or its spheres. */
    HAS_CURVE = 8,     /* A cylinder, a cone, an ellipsoid, or a swept or revolved shape. */
    HAS_CAP = 16       /* A mesh with a hole that was capped although nobody asked. */
};

/* A mesh, a rod or particles, scaled but with no vertex merged or dropped. */
typedef struct given_mesh {
    carom_vec3 *vertices; /* NULL unless it is kept. */
    uint32_t *elements;   /* Rows of three, of which the first `corners` count. */
    size_t vertex_count, element_count, corners;
    carom_vec3 scale;
} given_mesh;

/* A whole shape, or one part of a mesh that was split. */
typedef struct piece {
    carom_shape *shape;
    carom_shape *uncapped; /* The same without such caps, once it has been needed. */
    char *name;            /* NULL for a whole shape. */
    uint32_t *triangles; /* The source's index of each triangle, rising; NULL for a whole shape. */
    unsigned traits;
    double rounding;     /* How far its file may have moved a point of it. */
    double grid_error;   /* The largest error of a level set in it; 0 if it has none. */
    size_t nested_parts; /* Of a compound, with those of compounds in it; otherwise 0. */
    double thickness;    /* Kept by the verdicts, since a volume can be slow to measure. */
    bool thickness_known, self_checked;
    carom_index_pairs self_intersections;
    given_mesh source;
} piece;

/* A value that refers to its pieces, so they stay in place when it is copied. */
typedef struct asset {
    piece *pieces;
    size_t count;
} asset;

/* What to make of a model. */
typedef struct recipe {
    enum {
        AS_MESH,
        AS_PARTS, /* A mesh of each of its parts, or if it has only one, of each shell. */
        AS_HULL,
        AS_SPHERE_LIST /* The file is not a model, but the JSON that `carom spheres` writes. */
    } form;
    carom_fill fill;
    carom_vec3 scale;
    size_t corners; /* 2 for a rod and 1 for particles, whose triangles repeat a corner; else 0. */
} recipe;

/* End with asset_free() in any case. */
bool asset_build(carom_context *context, const model *source, const recipe *how, asset *built);
/* Takes over the reference to the piece's shape. */
asset asset_of(piece whole);
void asset_free(asset *built);

void piece_keep_source(piece *whole, const model *source, const recipe *how);

/* The longest side of its bounds; infinite for a half-space. */
double piece_size(const piece *part);

/* Finds out what a shape is or holds, and takes over the reference to it. */
piece piece_of(carom_shape *shape);

static inline uint32_t source_triangle(const piece *part, uint32_t triangle)
{
    return part->triangles && triangle != CAROM_NO_INDEX ? part->triangles[triangle] : triangle;
}

/* Computed on the first call, and owned by the piece. NULL after a failure. */
const carom_index_pairs *piece_self_intersections(carom_context *context, piece *part);

#endif
