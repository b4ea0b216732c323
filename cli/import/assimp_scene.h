/* Loads a file with Assimp, as it stands and in full, or not at all. */
#ifndef CLI_IMPORT_ASSIMP_SCENE_H
#define CLI_IMPORT_ASSIMP_SCENE_H

#include "import/checks.h"

#include <assimp/scene.h>

/* NULL after a failure. It sets Assimp up for good and its result is never freed, so it is for a
 * child process only. */
const struct aiScene *load_assimp_scene(const checked_file *input);

#endif
