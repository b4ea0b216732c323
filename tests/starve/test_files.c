/* Each allocation of the readers fails in turn: for glTF, COLLADA and 3MF, on the fuzzers' seeds.
 */
#include "carom/files.h"
#include "exercises/exercises.h"

#include <glob.h>
#include <stdio.h>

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

static void check_against_own_report(trial *t)
{
    static const char text[] =
        "{\"shapes\": {\"ball\": {\"type\": \"sphere\", \"radius\": 1}}, \"bodies\": ["
        "{\"name\": \"a\", \"shape\": \"ball\", \"keyframes\": [{\"time\": 1, \"position\": [9, 0, "
        "0]}]},"
        "{\"name\": \"b1\", \"shape\": \"ball\", \"position\": [5, 0, 0]},"
        "{\"name\": \"b2\", \"shape\": \"ball\", \"position\": [5, 1, 0], \"velocity\": [0, 1, "
        "0]}],"
        "\"ignore\": [[\"b*\", \"b?\"]]}";
    const char *path = scratch_path("json");
    carom_assembly *assembly = NULL;
    carom_findings *found = NULL;
    carom_baseline *known = NULL;
    carom_check_options options = {.size = sizeof options, .motion = 1};
    assert_ok(carom_replace_file(path, text, sizeof text - 1));
    PERSIST_NEW(carom_load_scene(NULL, &path, 1, NULL, &assembly), assembly);
    assert_ok(carom_check(NULL, assembly, &options, &found));
    PERSIST(carom_findings_save(found, NULL, path), true);
    carom_findings_destroy(found);
    PERSIST_NEW(carom_load_baseline(path, &known), known);
    assert_int_equal(known->count, 2);
    for (size_t i = 0; i < known->count; i++) NOTE(t, known->items[i].kind);
    carom_free(known);
    carom_assembly_destroy(assembly);
    assert_int_equal(remove(path), 0);
}

static void read_robot(trial *t)
{
    static const char rows[] = "turn;slide\n0,5;1\n";
    const carom_robot_options options = {sizeof options, .srdf = SEEDS "/robot/arm.srdf"};
    const char *path = scratch_path("csv");
    carom_robot *robot = NULL;
    double *values = NULL;
    size_t count = 0;
    assert_ok(carom_replace_file(path, rows, sizeof rows - 1));
    PERSIST_NEW(carom_load_robot(NULL, SEEDS "/robot/arm.urdf", &options, &robot), robot);
    PERSIST_NEW(carom_load_configurations(path, robot, &values, &count), values);
    NOTE_ARRAY(t, values, 2 * count);
    carom_free(values);
    carom_robot_destroy(robot);
    assert_int_equal(remove(path), 0);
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
    const struct CMUnitTest tests[] = {
        TRIAL(alone, read_seeds, 0, GLTF), TRIAL(alone, read_seeds, 0, COLLADA),
        TRIAL(alone, read_seeds, 0, THREE_MF), TRIAL(alone, check_against_own_report, 0, 0),
        TRIAL(alone, read_robot, 0, 0)};
    return RUN_TESTS(tests);
}
