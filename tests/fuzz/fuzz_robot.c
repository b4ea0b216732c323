/* Reads the input as a URDF, and as the SRDF and the path of a small robot. */
#include "fuzz.h"

#include <unistd.h>

static const char SMALL_ROBOT[] =
    "<robot><link name='base'/><link name='boom'/><link name='tip'/>"
    "<joint name='turn' type='continuous'><parent link='base'/><child link='boom'/></joint>"
    "<joint name='slide' type='prismatic'><parent link='boom'/><child link='tip'/></joint></robot>";

/* The slashes of tags and of a package's address lead nowhere. */
static bool names_only_near_files(const char *bytes, size_t size)
{
    for (size_t i = 0, from = 0; i <= size; i++) {
        const bool package = i >= 9 && i < size && memcmp(bytes + i - 9, "package://", 10) == 0;
        const bool tag = i > 0 && i + 1 < size && bytes[i] == '/' &&
                         (bytes[i - 1] == '<' || bytes[i + 1] == '>');
        if (i < size && !package && !tag) continue;
        if (!stays_in_folder(bytes + from, i - from - package)) return false;
        from = i + 1;
    }
    return true;
}

static bool ask(const carom_robot *robot)
{
    static const double rest[CAROM_MAX_LINKS];
    const carom_robot_query query = {sizeof query, .configurations = carom_view_f64(rest, 0),
                                     .ends = carom_view_f64(rest, 0), .count = 1};
    bool collides = false, is_free = false;
    if (afforded(carom_robot_collides(NULL, robot, &query, &collides), CAROM_INVALID_INPUT) &&
        afforded(carom_robot_motion_free(NULL, robot, &query, &is_free), CAROM_INVALID_INPUT))
        EXPECT(!(collides && is_free));
    return true;
}

bool try_input(char *bytes, size_t size)
{
    if (!names_only_near_files(bytes, size)) return false;
    char path[sizeof SCRATCH_FOLDER + 32], small[sizeof path];
    snprintf(path, sizeof path, "%s/%ld.input", SCRATCH_FOLDER, (long)getpid());
    snprintf(small, sizeof small, "%s/%ld.urdf", SCRATCH_FOLDER, (long)getpid());
    if (!afforded(carom_replace_file(path, bytes, size), CAROM_OK) ||
        !afforded(carom_replace_file(small, SMALL_ROBOT, sizeof SMALL_ROBOT - 1), CAROM_OK))
        return false;
    const carom_package meshes = {"mesh_file", SCRATCH_FOLDER};
    carom_robot_options options = {sizeof options, .packages = &meshes, .package_count = 1};
    carom_robot *robots[3] = {NULL};
    double *values = NULL;
    bool ok =
        afforded(carom_load_robot(impatient_context(), path, &options, robots), CAROM_BAD_FILE) &&
        ask(*robots);
    options.srdf = path;
    ok |= afforded(carom_load_robot(NULL, small, &options, &robots[1]), CAROM_BAD_FILE);
    ok |=
        afforded(carom_load_robot(NULL, small, NULL, &robots[2]), CAROM_OK) &&
        afforded(carom_load_configurations(path, robots[2], &values, &(size_t){0}), CAROM_BAD_FILE);
    carom_free(values);
    for (int i = 0; i < 3; i++) carom_robot_destroy(robots[i]);
    EXPECT(remove(path) == 0 && remove(small) == 0);
    return ok;
}
