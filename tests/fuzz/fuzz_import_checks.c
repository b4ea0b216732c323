/* Runs the checks that come before Assimp on the input, as glTF, binary glTF and COLLADA. */
#include "fuzz.h"
#include "import/checks.h"
#include "support/failure.h"

static bool passes(bool (*check)(checked_file *), const char *path, const char *bytes, size_t size)
{
    checked_file input = {.path = path, .content = {allocate(size + 1, 1), size}, .unit = 1};
    memcpy(input.content.bytes, bytes, size);
    const bool ok = check(&input);
    EXPECT(ok || strstr(failure_cause(), path));
    free(input.content.bytes);
    free(input.transforms);
    free(input.numbers);
    return ok;
}

bool try_input(char *bytes, size_t size)
{
    return passes(check_collada, SCRATCH_FOLDER "/a.dae", bytes, size) ||
           (stays_in_folder(bytes, size) &&
            (passes(check_gltf, SCRATCH_FOLDER "/a.gltf", bytes, size) ||
             passes(check_gltf, SCRATCH_FOLDER "/a.glb", bytes, size)));
}
