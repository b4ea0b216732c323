/* Reads the input as a scene file, as `carom distance --parts` and `carom simulate` do. It is
 * written to SCRATCH_FOLDER, beside copies of the other targets' seeds, which it may name. */
#include "fuzz.h"

#include <unistd.h>

static bool read_for_distances(const char *path)
{
    const carom_load_options options = {.size = sizeof options, .parts = true};
    carom_assembly *assembly = NULL;
    carom_findings *found = NULL;
    const bool ok = afforded(carom_load_scene(impatient_context(), &path, 1, &options, &assembly),
                             CAROM_BAD_FILE);
    if (ok && afforded(carom_check_distance(NULL, assembly, &found), CAROM_INVALID_INPUT) &&
        found->closest->separation.distance != INFINITY)
        expect_sound_separation(&found->closest->separation);
    carom_findings_destroy(found);
    carom_assembly_destroy(assembly);
    return ok;
}

static bool read_for_simulation(const char *path)
{
    carom_simulation_file *file = NULL;
    const bool ok =
        afforded(carom_load_simulation(impatient_context(), path, NULL, &file), CAROM_BAD_FILE);
    if (ok) exercise_simulation(file->simulation);
    carom_simulation_file_destroy(file);
    return ok;
}

bool try_input(char *bytes, size_t size)
{
    if (!stays_in_folder(bytes, size)) return false;
    char path[sizeof SCRATCH_FOLDER + 32];
    snprintf(path, sizeof path, "%s/%ld.json", SCRATCH_FOLDER, (long)getpid());
    FILE *file = fopen(path, "wb");
    EXPECT(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    const bool ok = read_for_distances(path) && read_for_simulation(path);
    EXPECT(remove(path) == 0);
    return ok;
}
