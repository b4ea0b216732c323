/* The shapes that approximate another: level sets and sphere trees. */
#include "carom/level_set.h"
#include "carom/sphere_tree.h"
#include "files/scene/shapes.h"
#include "io/whole_file.h"

enum { USUAL_SPHERE_COUNT = 64 };

/* The keys that say how to fit would have no effect on a shape that is given whole. */
static carom_status expect_no_fitting(const field *shape)
{
    static const char *const keys[] = {"resolution", "band", "thickness", "count", "overshoot"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (has_field(shape, keys[i]))
            return FAIL_AT(shape, "the key \"%s\" applies only with \"of\"", keys[i]);
    return CAROM_OK;
}

static carom_status load_fitted(asset_store *store, const char *path, carom_shape_type type,
                                asset *made)
{
    TRY(crm_measure_file(path, &(size_t){0}));
    const bool saved = crm_is_saved_shape(path);
    if (!saved && (type != CAROM_SPHERE_TREE || carom_is_mesh_name(path)))
        return DAMAGED(
            "%s: this is not a saved %s; to make one of a mesh, use \"of\" instead of \"file\"",
            path, carom_shape_type_name(type));
    TRY(crm_load_asset(store, path,
                       &(recipe){.form = saved ? AS_MESH : AS_SPHERE_LIST, .scale = {1, 1, 1}},
                       made));
    const carom_shape_type found = carom_shape_type_of(made->pieces->shape);
    if (found == type) return CAROM_OK;
    return DAMAGED("%s: expected a saved %s, but found a saved %s", path,
                   carom_shape_type_name(type), carom_shape_type_name(found));
}

static carom_status read_fitted_file(shape_reader *reader, const field *file, carom_shape_type type,
                                     asset *made)
{
    const char *path = NULL;
    TRY(expect_no_fitting(file->parent));
    TRY(crm_read_path(reader, file, &path));
    return reader->only_checking ? add_whole(reader, made)
                                 : blame(file, load_fitted(&reader->all->store, path, type, made));
}

/* Gives the shape to fit with its traits, and the asset for the result. */
static carom_status read_source(shape_reader *reader, const field *of, const carom_shape **source,
                                unsigned *traits, asset *made)
{
    TRY(crm_read_whole_shape(reader, of, made));
    *source = made->pieces->shape;
    if (*source && !shape_is_finite(*source))
        return FAIL_AT(of, "a half-space is infinite, so nothing can be fitted to it");
    *traits = made->pieces->inherited | (*source ? crm_traits_of(*source) : 0);
    return add_whole(reader, made);
}

static carom_status read_setting(const field *shape, const char *key, size_t least, size_t most,
                                 uint32_t *setting)
{
    const field value = get_field(shape, key);
    size_t whole = *setting;
    if (value.json) TRY(crm_json_whole(&value, least, most, &whole));
    *setting = (uint32_t)whole;
    return CAROM_OK;
}

carom_status crm_read_level_set_shape(shape_reader *reader, const field *shape, asset *made)
{
    const field file = get_field(shape, "file"), of = get_field(shape, "of"),
                thickness = get_field(shape, "thickness");
    if (!file.json == !of.json)
        return FAIL_AT(shape, "a level set needs either \"file\" or \"of\"");
    if (file.json) return read_fitted_file(reader, &file, CAROM_LEVEL_SET, made);

    carom_level_set_options options = {.size = sizeof options};
    const carom_shape *source = NULL;
    unsigned traits = 0;
    TRY(read_setting(shape, "resolution", 1, CAROM_MAX_RESOLUTION, &options.resolution));
    TRY(read_setting(shape, "band", 0, CAROM_MAX_RESOLUTION, &options.band));
    if (thickness.json) TRY(crm_json_extent(&thickness, &options.thickness));
    TRY(read_source(reader, &of, &source, &traits, made));
    if (reader->only_checking) return CAROM_OK;
    if (traits & HAS_SURFACE && traits & HAS_OPEN_MESH && options.thickness == 0)
        return FAIL_AT(&of,
                       "the mesh is an open surface, so it has no inside; give the level set a "
                       "\"thickness\", or give the mesh \"solid\": true to fill its holes");
    return blame(shape, carom_level_set_from_shape(reader->all->store.context, source, &options,
                                                   &made->pieces->shape));
}

static carom_status read_fit_options(const field *shape, carom_sphere_fit_options *options)
{
    const field overshoot = get_field(shape, "overshoot");
    *options = (carom_sphere_fit_options){.size = sizeof *options,
                                          .count = overshoot.json ? 0 : USUAL_SPHERE_COUNT};
    TRY(read_setting(shape, "count", 1, CAROM_MAX_FIT_SPHERES, &options->count));
    if (!overshoot.json) return CAROM_OK;
    TRY(crm_json_extent(&overshoot, &options->overshoot));
    return options->overshoot > 0 ? CAROM_OK : FAIL_AT(&overshoot, "expected more than 0");
}

carom_status crm_read_sphere_tree_shape(shape_reader *reader, const field *shape, asset *made)
{
    const field file = get_field(shape, "file"), of = get_field(shape, "of"),
                list = get_field(shape, "spheres");
    if (!!file.json + !!of.json + !!list.json != 1)
        return FAIL_AT(shape, "a sphere tree needs one of \"file\", \"of\" and \"spheres\"");
    if (file.json) return read_fitted_file(reader, &file, CAROM_SPHERE_TREE, made);
    if (list.json) {
        TRY(expect_no_fitting(shape));
        return crm_build_from_rows(&reader->all->store, &list, 4, carom_sphere_tree_create, made);
    }
    carom_sphere_fit_options options;
    const carom_shape *source = NULL;
    unsigned traits = 0;
    TRY(read_fit_options(shape, &options));
    TRY(read_source(reader, &of, &source, &traits, made));
    if (reader->only_checking) return CAROM_OK;
    /* The spheres around an open mesh leave its inside empty too. */
    made->pieces->inherited = traits & HAS_OPEN_MESH;
    return blame(shape, carom_fit_spheres(reader->all->store.context, source, &options,
                                          &made->pieces->shape));
}
