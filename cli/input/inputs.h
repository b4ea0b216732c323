/* The files on the command line, as one world. */
#ifndef CLI_INPUT_INPUTS_H
#define CLI_INPUT_INPUTS_H

#include "input/world.h"

/* On success the world has at least one body, and no two share a name. */
bool read_inputs(world *all, const char *const *paths, size_t count);

#endif
