/* Checks for the faults and features that Assimp passes over in silence, or dies of. */
#ifndef CLI_IMPORT_CHECKS_H
#define CLI_IMPORT_CHECKS_H

#include "support/files.h"

/* The most levels of nodes within nodes. */
enum { MAX_NODE_DEPTH = 256 };

typedef struct checked_file {
    const char *path;
    blob content;
    size_t external_bytes; /* The size of the buffers that are files of their own. */
} checked_file;

/* Both rewrite the content in the form that Assimp takes: text in UTF-8, and chunks aligned.
 * A failure names the file and the place. */
bool check_gltf(checked_file *input);
bool check_collada(checked_file *input);

#endif
