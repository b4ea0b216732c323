/* Shapes that the library saved. */
#ifndef CLI_INPUT_SAVED_SHAPES_H
#define CLI_INPUT_SAVED_SHAPES_H

#include "input/asset.h"

/* Goes by the file's first bytes, since a shape may be saved under any ending. */
bool is_saved_shape(const char *path);

/* A saved shape is used whole and as it is, so a recipe that would change it is refused. */
bool load_saved_shape(carom_context *context, const char *path, const recipe *how, piece *whole);

#endif
