/* Reads the input as a scene file, as `carom distance --parts` and `carom simulate` do. It is
 * written to SCRATCH_FOLDER, beside copies of the other targets' seeds, which it may name. */
#include "fuzz.h"
#include "input/dynamics.h"
#include "input/scene_file.h"

#include <unistd.h>

static bool read_for_distances(const char *path)
{
    world all = {.context = impatient_context(), .split = true};
    const bool ok = read_scene_file(&all, path);
    carom_body_separation closest;
    if (ok && all.body_count > 1 &&
        accepted(carom_scene_closest(NULL, all.scene, NULL, INFINITY, &closest),
                 CAROM_INVALID_INPUT) &&
        closest.separation.distance != INFINITY)
        expect_sound_separation(&closest.separation);
    world_free(&all);
    return ok;
}

static bool read_for_simulation(const char *path)
{
    dynamics run = {.all.context = impatient_context()};
    bool ok = read_dynamics(path, (overrides){0}, &run);
    for (size_t i = 0; ok && i < run.script_count; i++)
        ok = follow_script(NULL, &run.scripts[i], run.simulation, run.options.step);
    if (ok) exercise_simulation(run.simulation);
    dynamics_free(&run);
    return ok;
}

bool try_input(char *bytes, size_t size)
{
    if (!stays_in_folder(bytes, size)) return false;
    char *path = format_text("%s/%ld.json", SCRATCH_FOLDER, (long)getpid());
    FILE *file = fopen(path, "wb");
    EXPECT(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    const bool ok = read_for_distances(path) && read_for_simulation(path);
    EXPECT(remove(path) == 0);
    free(path);
    return ok;
}
