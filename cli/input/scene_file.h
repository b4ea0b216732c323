/* Scene files, as docs/scene-files.md describes them. */
#ifndef CLI_INPUT_SCENE_FILE_H
#define CLI_INPUT_SCENE_FILE_H

#include "input/world.h"

/* Adds a file's bodies to the world. A failure names the file, the place and the cause. */
bool read_scene_file(world *all, const char *path);

/* The same for a document that has been read. */
bool read_scene(world *all, const field *root);

#endif
