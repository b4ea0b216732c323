/* The shapes of a scene file: objects, names and paths. */
#ifndef CLI_INPUT_SHAPES_H
#define CLI_INPUT_SHAPES_H

#include "input/world.h"

typedef struct shape_reader {
    world *all;
    const field *definitions; /* The scene's "shapes". Each is read when it is first used. */
    bool only_checking;       /* No file is opened, and nothing slow is built. */
    bool split;               /* As the world says, except within another shape. */
    name_table resolved[2];   /* The asset of each name, whole and split. */
    int depth;
} shape_reader;

/* End with shape_reader_free(). */
shape_reader shape_reader_for(world *all, const field *definitions);
void shape_reader_free(shape_reader *reader);

/* Gives the index of one of the world's assets. */
bool read_shape(shape_reader *reader, const field *shape, size_t *asset_index);

/* Finds the mistakes in a scene's "shapes", used or not, that show without building them. */
bool check_definitions(const field *definitions);

/* expect_keys() for an object that has a "shape". It recognises keys that belong in there. */
bool expect_holder_keys(const field *holder, const char *const *known);

#endif
