#include "input/inputs.h"

#include "input/scene_file.h"
#include "support/files.h"

static bool read_mesh_input(world *all, const char *path, const char *name, bool only_input)
{
    size_t asset_index = 0;
    const recipe how = plain_mesh(all->split);
    if (!world_load(all, path, &how, &asset_index)) return false;
    if (only_input && all->assets[asset_index].count > 1) name = NULL;
    return world_place(all, asset_index, name, NULL, (carom_body_options){0}) ||
           FAIL("%s: %s", path, failure_cause());
}

static size_t count_uses(const name_table *uses, const char *path)
{
    size_t count = 0;
    names_find(uses, base_name(path), &count);
    return count;
}

bool read_inputs(world *all, const char *const *paths, size_t count)
{
    name_table uses = {0};
    for (size_t i = 0; i < count; i++)
        names_set(&uses, base_name(paths[i]), count_uses(&uses, paths[i]) + 1);

    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const char *name = count_uses(&uses, paths[i]) > 1 ? paths[i] : base_name(paths[i]);
        ok = has_ending(paths[i], ".json") ? read_scene_file(all, paths[i])
                                           : read_mesh_input(all, paths[i], name, count == 1);
    }
    names_free(&uses);
    if (!ok) return false;

    world_number_namesakes(all, 0);
    warn_of_empty_groups(&all->groups);
    return all->body_count > 0 || FAIL("%s: the scene has no bodies", paths[0]);
}
