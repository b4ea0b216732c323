#include "input/lone_mesh.h"

#include "input/saved_shapes.h"

bool read_lone_mesh(world *all, const char *path, bool solid, const char *name)
{
    if (solid && is_saved_shape(path))
        return FAIL("%s: a saved shape is used as it is, so --solid does not apply", path);
    recipe how = plain_mesh(all->split);
    if (solid) how.fill = CAROM_FILL_SOLID;
    size_t asset_index = 0;
    if (!world_load(all, path, &how, &asset_index)) return false;
    if (all->assets[asset_index].count > 1) name = NULL;
    return world_place(all, asset_index, name, NULL, (carom_body_options){0}) ||
           FAIL("%s: %s", path, failure_cause());
}
