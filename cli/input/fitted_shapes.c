/* The shapes that stand in for another: level sets and sphere trees. */
#include "carom/level_set.h"
#include "carom/sphere_tree.h"
#include "input/saved_shapes.h"
#include "input/shape_types.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* The keys that say how to fit would have no effect on a shape that is given whole. */
static bool expect_no_fitting(const field *shape)
{
    static const char *const keys[] = {"resolution", "band", "thickness", "count", "overshoot"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (member(shape, keys[i]).json)
            return FAIL_AT(shape, "the key \"%s\" applies only with \"of\"", keys[i]);
    return true;
}

static bool load_fitted(world *all, const char *path, carom_shape_type type, size_t *asset_index)
{
    if (access(path, R_OK) != 0) return FAIL("%s: %s", path, strerror(errno));
    const bool saved = is_saved_shape(path);
    if (!saved && (type != CAROM_SPHERE_TREE || has_mesh_ending(path)))
        return FAIL(
            "%s: this is not a saved %s; to make one of a mesh, use \"of\" instead of \"file\"",
            path, carom_shape_type_name(type));
    const recipe how = {.form = saved ? AS_MESH : AS_SPHERE_LIST, .scale = {1, 1, 1}};
    if (!world_load(all, path, &how, asset_index)) return false;
    const carom_shape_type found = carom_shape_type_of(all->assets[*asset_index].pieces->shape);
    return found == type || FAIL("%s: expected a saved %s, but found a saved %s", path,
                                 carom_shape_type_name(type), carom_shape_type_name(found));
}

static bool read_fitted_file(shape_reader *reader, const field *file, carom_shape_type type,
                             size_t *asset_index)
{
    char *path = NULL;
    if (!expect_no_fitting(file->parent) || !read_path(reader, file, &path)) return false;
    const bool ok = reader->only_checking ? adopt_placeholder(reader, asset_index)
                                          : load_fitted(reader->all, path, type, asset_index);
    free(path);
    return ok || BLAME(file);
}

/* The source is fitted whole, even with --parts. */
static bool read_source(shape_reader *reader, const field *of, const piece **source)
{
    const bool split = reader->split;
    reader->split = false;
    size_t asset_index = 0;
    const bool ok = read_shape(reader, of, &asset_index);
    reader->split = split;
    if (!ok) return false;
    *source = reader->all->assets[asset_index].pieces;
    return carom_shape_type_of((*source)->shape) != CAROM_HALFSPACE ||
           FAIL_AT(of, "a half-space is infinite, so nothing can be fitted to it");
}

static bool read_grid_options(const field *shape, carom_level_set_options *options)
{
    const field resolution = member(shape, "resolution"), band = member(shape, "band");
    const field thickness = member(shape, "thickness");
    *options = (carom_level_set_options){.size = sizeof *options};
    return (!resolution.json ||
            read_whole(&resolution, 1, CAROM_MAX_RESOLUTION, &options->resolution)) &&
           (!band.json || read_whole(&band, 0, CAROM_MAX_RESOLUTION, &options->band)) &&
           (!thickness.json || read_extent(&thickness, &options->thickness));
}

bool read_level_set(shape_reader *reader, const field *shape, size_t *asset_index)
{
    const field file = member(shape, "file"), of = member(shape, "of");
    if (!file.json == !of.json)
        return FAIL_AT(shape, "a level set needs either \"file\" or \"of\"");
    if (file.json) return read_fitted_file(reader, &file, CAROM_LEVEL_SET, asset_index);

    carom_level_set_options options;
    const piece *source = NULL;
    if (!read_grid_options(shape, &options) || !read_source(reader, &of, &source)) return false;
    if (reader->only_checking) return adopt_placeholder(reader, asset_index);
    if (source->traits & HAS_SURFACE && source->traits & HAS_OPEN_MESH && options.thickness == 0)
        return FAIL_AT(&of,
                       "the mesh is an open surface, so it has no inside; give the level set a "
                       "\"thickness\", or give the mesh \"solid\": true to fill its holes");
    carom_shape *made = NULL;
    const carom_status status =
        carom_level_set_from_shape(reader->all->context, source->shape, &options, &made);
    return adopt(reader, shape, status, &made, asset_index);
}

static bool read_fit_options(const field *shape, carom_sphere_fit_options *options)
{
    const field count = member(shape, "count"), overshoot = member(shape, "overshoot");
    *options = (carom_sphere_fit_options){.size = sizeof *options,
                                          .count = overshoot.json ? 0 : USUAL_SPHERE_COUNT};
    if (count.json && !read_whole(&count, 1, CAROM_MAX_FIT_SPHERES, &options->count)) return false;
    if (!overshoot.json) return true;
    return read_extent(&overshoot, &options->overshoot) &&
           (options->overshoot > 0 || FAIL_AT(&overshoot, "expected more than 0"));
}

bool read_sphere_tree(shape_reader *reader, const field *shape, size_t *asset_index)
{
    const field file = member(shape, "file"), of = member(shape, "of"),
                list = member(shape, "spheres");
    if (!!file.json + !!of.json + !!list.json != 1)
        return FAIL_AT(shape, "a sphere tree needs one of \"file\", \"of\" and \"spheres\"");
    if (file.json) return read_fitted_file(reader, &file, CAROM_SPHERE_TREE, asset_index);
    if (list.json)
        return expect_no_fitting(shape) &&
               read_shape_rows(reader, &list, (row_form){SPHERE_COLUMNS, carom_sphere_tree_create},
                               asset_index);

    carom_sphere_fit_options options;
    const piece *source = NULL;
    if (!read_fit_options(shape, &options) || !read_source(reader, &of, &source)) return false;
    if (reader->only_checking) return adopt_placeholder(reader, asset_index);
    /* The spheres around an open mesh leave its inside empty too. */
    const unsigned inherited = source->traits & HAS_OPEN_MESH;
    carom_shape *made = NULL;
    const carom_status status =
        carom_fit_spheres(reader->all->context, source->shape, &options, &made);
    if (!adopt(reader, shape, status, &made, asset_index)) return false;
    reader->all->assets[*asset_index].pieces->traits |= inherited;
    return true;
}
