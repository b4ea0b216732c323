#include "inputs.h"

#include "support/files.h"

#include <math.h>
#include <string.h>

void print_warnings(carom_warnings warnings, size_t first)
{
    for (size_t i = first; i < warnings.count; i++) print_warning("%s", warnings.items[i]);
}

bool read_inputs(const arguments *given, carom_context *context, carom_assembly **assembly)
{
    const carom_load_options options = {.size = sizeof options,
                                        .parts = given->parts,
                                        .whole_meshes = given->self,
                                        .fill = given->solid ? CAROM_FILL_SOLID : CAROM_FILL_AUTO,
                                        .against = given->against.count};
    word_list paths = {0};
    for (size_t i = 0; i < given->input_count; i++)
        APPEND(paths.items, paths.count, given->inputs[i]);
    for (size_t i = 0; i < given->against.count; i++)
        APPEND(paths.items, paths.count, given->against.items[i]);
    bool ok = succeeded(carom_load_scene(context, paths.items, paths.count, &options, assembly));
    free((void *)paths.items);
    if (ok) print_warnings(carom_assembly_warnings(*assembly), 0);
    const char *const *names = given->ignored.items;
    for (size_t i = 0; ok && i < given->ignored.count; i += 2)
        ok = succeeded(carom_assembly_ignore_names(*assembly, names[i], names[i + 1])) ||
             FAIL("--ignore: %s", failure_cause());
    return ok;
}

bool read_lone_mesh(const arguments *given, carom_context *context, carom_assembly **assembly)
{
    if (has_ending(given->inputs[0], ".json"))
        return FAIL("%s: expected a mesh file, not a scene", given->inputs[0]);
    return read_inputs(given, context, assembly);
}

bool read_robot(const arguments *given, carom_context *context, carom_robot **robot)
{
    const size_t count = given->packages.count;
    carom_package *packages = allocate(count, sizeof *packages);
    for (size_t i = 0; i < count; i++) {
        char *name = copy_text(given->packages.items[i]);
        const size_t length = strcspn(name, "=");
        name[length] = '\0';
        packages[i] = (carom_package){name, name + length + 1};
    }
    const carom_robot_options options = {sizeof options, 0, given->srdf, packages, count};
    const bool ok = succeeded(carom_load_robot(context, given->inputs[0], &options, robot));
    for (size_t i = 0; i < count; i++) free((void *)packages[i].name);
    free(packages);
    return ok;
}

double *rest_of(const carom_robot *robot)
{
    const carom_robot_info info = info_of(robot);
    double *values = allocate(info.value_count, sizeof *values);
    for (size_t i = 0; i < info.value_count; i++) {
        const carom_joint *joint = &info.description->joints[info.joints[i]];
        values[i] = fmin(fmax(0, joint->lower), joint->upper);
    }
    return values;
}
