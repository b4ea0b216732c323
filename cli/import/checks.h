/* Checks for the faults and features that Assimp passes over in silence, or dies of.
 *
 * Assimp would also round every number to a float. So the checks take the numbers out of the file
 * and put whole ones in their place, which Assimp carries unharmed and which lead back to them. */
#ifndef CLI_IMPORT_CHECKS_H
#define CLI_IMPORT_CHECKS_H

#include "import/transform.h"
#include "support/files.h"
#include "support/heap.h"

/* The most levels of nodes within nodes. */
enum { MAX_NODE_DEPTH = 256 };

/* Floats hold the whole numbers up to this. */
enum { MAX_EXACT_NUMBERS = 1 << 24 };

typedef struct checked_file {
    const char *path;
    blob content;
    size_t external_bytes; /* The size of the buffers that are files of their own. */
    double unit;
    transform *transforms; /* Of the nodes. */
    size_t transform_count;
    double *numbers; /* If there are any, a vertex's coordinates count into them from 1. */
    size_t number_count;
} checked_file;

/* Assimp sees a node as moved by (x, y, 0), which stands for y * MAX_EXACT_NUMBERS + x. That counts
 * into the transforms from 1, and is 0 for a node that has none. */
typedef struct transform_reference {
    unsigned x, y;
} transform_reference;

static inline transform_reference add_transform(checked_file *input, transform map)
{
    APPEND(input->transforms, input->transform_count, map);
    return (transform_reference){(unsigned)(input->transform_count % MAX_EXACT_NUMBERS),
                                 (unsigned)(input->transform_count / MAX_EXACT_NUMBERS)};
}

/* Both rewrite the content in the form that Assimp takes: text in UTF-8, and chunks aligned.
 * A failure names the file and the place. */
bool check_gltf(checked_file *input);
bool check_collada(checked_file *input);

#endif
