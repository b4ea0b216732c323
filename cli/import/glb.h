/* The container of binary glTF: a header, a chunk of JSON, and a chunk of data. */
#ifndef CLI_IMPORT_GLB_H
#define CLI_IMPORT_GLB_H

#include "support/files.h"

/* Finds the JSON within `content`. Some exporters pad it with zeros, which become blanks. */
bool open_glb(blob *content, blob *json);

/* Also aligns the data after it, which some exporters do not. */
void replace_glb_json(blob *content, blob json);

#endif
