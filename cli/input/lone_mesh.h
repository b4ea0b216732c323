/* The one mesh or saved shape that a command approximates. */
#ifndef CLI_INPUT_LONE_MESH_H
#define CLI_INPUT_LONE_MESH_H

#include "input/world.h"

/* Gives the world one body called `name`, or, if the mesh is split, one named after each part.
 * `solid` fills the mesh in spite of its holes. */
bool read_lone_mesh(world *all, const char *path, bool solid, const char *name);

#endif
