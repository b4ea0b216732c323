/* Each allocation of the readers of glTF, COLLADA and 3MF fails in turn, on the fuzzers' seeds. */
#include "carom/files.h"
#include "exercises/exercises.h"

#include <glob.h>

static void read_and_build(trial *t, const char *path)
{
    carom_mesh_file *file = NULL;
    PERSIST_NEW(carom_read_mesh(NULL, path, &file), file);
    NOTE_ARRAY(t, file->vertices, 3 * file->vertex_count);
    NOTE_ARRAY(t, file->triangles, 3 * file->triangle_count);
    carom_mesh_file_destroy(file);

    const carom_load_options options = {.size = sizeof options, .parts = 1};
    carom_assembly *assembly = NULL;
    PERSIST_NEW(carom_load_scene(NULL, &path, 1, &options, &assembly), assembly);
    carom_assembly_destroy(assembly);
}

static void read_seeds(trial *t)
{
    static const char *const patterns[] = {SEEDS "/gltf/*", SEEDS "/collada/*", SEEDS "/3mf/*.3mf"};
    glob_t found;
    assert_int_equal(glob(patterns[t->variant], 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        /* Some seeds are damaged, and a build may lack the codecs for others. */
        carom_mesh_file *file = NULL;
        if (carom_read_mesh(NULL, found.gl_pathv[i], &file) != CAROM_OK) continue;
        carom_mesh_file_destroy(file);
        read_and_build(t, found.gl_pathv[i]);
    }
    globfree(&found);
}

static void alone(void **state)
{
    const trial *t = *state;
    const uint64_t expected = digest_of(*t, NULL);
    start_starving(1);
    const uint64_t digest = digest_of(*t, NULL);
    assert_true(stop_starving() > 0);
    assert_int_equal(digest, expected);
}

int main(void)
{
    enum { GLTF, COLLADA, THREE_MF };
    const struct CMUnitTest tests[] = {TRIAL(alone, read_seeds, 0, GLTF),
                                       TRIAL(alone, read_seeds, 0, COLLADA),
                                       TRIAL(alone, read_seeds, 0, THREE_MF)};
    return RUN_TESTS(tests);
}
