#include "import/assimp_scene.h"

#include "import/assimp_files.h"
#include "support/failure.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <string.h>

/* Assimp mentions lost geometry in its log alone, with these words, and carries on. */
static const char *const signs_of_loss[] = {"were dropped", "Unable to find geometry",
                                            "reference to instanced node"};

static void watch_log(const char *line, char *lost)
{
    for (size_t i = 0; i < COUNT_OF(signs_of_loss); i++) {
        if (!strstr(line, signs_of_loss[i])) continue;
        const char *label_end = strstr(line, ": ");
        const char *message = label_end ? label_end + 2 : line;
        set_failure("geometry would be lost: %.*s", (int)strcspn(message, "\n"), message);
        *lost = true;
    }
}

static void explain_refusal(const char *reason)
{
    if (strstr(reason, "bad_alloc"))
        set_failure("a count in it asks for more memory than there is");
    else
        set_failure("%s", *reason ? reason : "the file is damaged");
}

const struct aiScene *load_assimp_scene(const checked_file *input)
{
    static char lost;
    aiAttachLogStream(&(struct aiLogStream){.callback = watch_log, .user = &lost});

    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);
    /* Otherwise a file with no mesh gains an invented one, which shows its nodes. */
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);

    struct aiFileIO files = files_for_assimp(input);
    /* No post-processing: it drops degenerate triangles, and transforms in floats. */
    const struct aiScene *scene =
        aiImportFileExWithProperties(base_name(input->path), 0, &files, settings);
    if (lost) return NULL;
    if (!scene) explain_refusal(aiGetErrorString());
    return scene;
}
