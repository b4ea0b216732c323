/* Shapes that the library saved. */
#ifndef CLI_INPUT_SAVED_SHAPES_H
#define CLI_INPUT_SAVED_SHAPES_H

#include "input/asset.h"

/* A saved shape is used whole and as it is, so a recipe that would change it is refused. */
bool load_saved_shape(carom_context *context, const char *path, const recipe *how, piece *whole);

#endif
