/* The shapes of a scene file: objects, names and paths. */
#ifndef CAROM_FILES_SCENE_SHAPES_H
#define CAROM_FILES_SCENE_SHAPES_H

#include "files/scene/loader.h"

typedef struct shape_reader {
    loader *all;
    const char *path;         /* Of the scene. */
    const field *definitions; /* The scene's "shapes". Each is read when it is first used. */
    dictionary defined;       /* Their places in that. */
    struct named_shape *named;
    bool only_checking; /* No file is opened, and nothing slow is built. */
    bool split;         /* As the loader says, except within another shape. */
    int depth;
} shape_reader;

/* Also finds the mistakes in the definitions, used or not, that show without building them. End
 * with crm_close_shapes() in any case. */
carom_status crm_open_shapes(loader *all, const char *path, const field *definitions,
                             shape_reader *reader);
void crm_close_shapes(shape_reader *reader);

typedef carom_status type_reader(shape_reader *reader, const field *shape, asset *made);

/* For an object, a name or a path. The second never splits a mesh, and gives one piece. */
type_reader crm_read_shape, crm_read_whole_shape;

/* crm_json_keys() for an object that has a "shape". It recognises keys that belong in there. */
carom_status crm_expect_holder_keys(const field *holder, const char *const *known);

/* Each of these gets an object whose keys are all known to its type. */
type_reader crm_read_convex_shape, crm_read_mesh_shape, crm_read_rod, crm_read_particles,
    crm_read_tetrahedra_shape, crm_read_compound_shape, crm_read_swept_shape,
    crm_read_revolved_shape, crm_read_level_set_shape, crm_read_sphere_tree_shape,
    crm_read_point_cloud_shape, crm_read_voxel_shape, crm_read_height_field_shape;

/* Gives the path of the file that `file` names relative to the scene. */
carom_status crm_read_path(shape_reader *reader, const field *file, const char **path);

/* Reads the mesh or the saved shape that `file` names. */
carom_status crm_read_shape_file(shape_reader *reader, const field *file, const recipe *how,
                                 asset *made);

/* Makes a shape of rows of numbers, of which the last is a radius. */
typedef carom_status row_builder(carom_view rows, size_t count, carom_shape **shape);
carom_status crm_build_from_rows(asset_store *store, const field *list, int columns,
                                 row_builder *build, asset *made);

/* An asset of one piece, whose shape is for the caller to make, unless the scene is only checked.
 */
static inline carom_status add_whole(shape_reader *reader, asset *made)
{
    return crm_add_asset(&reader->all->store, 1, made);
}

#endif
