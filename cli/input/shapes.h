/* The shapes of a scene file: objects, names and paths. */
#ifndef CLI_INPUT_SHAPES_H
#define CLI_INPUT_SHAPES_H

#include "input/world.h"

/* Start with the first three fields set, and end with names_free(&reader.resolved). */
typedef struct shape_reader {
    world *all;
    const char *scene_path;
    const field *definitions; /* The scene's "shapes". Each is read when it is first used. */
    name_table resolved;
    int depth;
} shape_reader;

/* Gives the index of one of the world's assets. */
bool read_shape(shape_reader *reader, const field *shape, size_t *asset_index);

#endif
