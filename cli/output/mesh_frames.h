/* The deformable and mesh bodies of a simulation, as numbered OBJ files. */
#ifndef CLI_OUTPUT_MESH_FRAMES_H
#define CLI_OUTPUT_MESH_FRAMES_H

#include "run.h"

/* A new path, in which the pattern's one %d or %04d has become the number. NULL after a failure. */
char *numbered_path(const char *pattern, size_t number);

bool write_mesh_frame(const scene_run *run, const char *pattern, size_t number);

#endif
