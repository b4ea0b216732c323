/* The container of binary glTF: a header, a chunk of JSON, and a chunk of data. */
#ifndef CLI_IMPORT_GLB_H
#define CLI_IMPORT_GLB_H

#include "support/files.h"

/* Finds the JSON within `content`. Some exporters do not pad it to a multiple of four bytes, or pad
 * it with zeros; `content` is mended, since Assimp refuses those. */
bool open_glb(blob *content, blob *json);

#endif
