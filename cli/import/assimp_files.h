/* The files as Assimp gets to see them. */
#ifndef CLI_IMPORT_ASSIMP_FILES_H
#define CLI_IMPORT_ASSIMP_FILES_H

#include "import/checks.h"

#include <assimp/cfileio.h>

/* Serves the checked content under the file's base name. Any other name is a URI relative to the
 * file, which Assimp would not decode. The result refers to `input`. */
struct aiFileIO files_for_assimp(const checked_file *input);

#endif
