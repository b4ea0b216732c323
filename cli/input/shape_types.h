/* A reader for each "type" of shape. Each gets an object whose keys are all known to its type. */
#ifndef CLI_INPUT_SHAPE_TYPES_H
#define CLI_INPUT_SHAPE_TYPES_H

#include "input/shapes.h"
#include "input/sphere_lists.h"

typedef bool type_reader(shape_reader *reader, const field *shape, size_t *asset_index);

type_reader read_convex, read_mesh, read_compound, read_swept, read_revolved, read_level_set,
    read_sphere_tree, read_rod, read_particles;

/* `keys` name the primitive's lengths, in the order in which it takes them. */
bool read_primitive(shape_reader *reader, const field *shape, carom_shape_type type,
                    const char *const *keys, size_t *asset_index);

/* Gives the world the shape that a library call made, or blames its failure on `place`. `made` is
 * read only once the call that gave `status` has set it. */
bool adopt(shape_reader *reader, const field *place, carom_status status, carom_shape *const *made,
           size_t *asset_index);

/* Takes the place of a shape that is checked but not built. */
bool adopt_placeholder(shape_reader *reader, size_t *asset_index);

bool read_shape_rows(shape_reader *reader, const field *list, row_form form, size_t *asset_index);

/* Gives a new path, for free(), to the file that `file` names relative to the scene. */
bool read_path(const shape_reader *reader, const field *file, char **path);

/* Reads the mesh or the saved shape that `file` names. */
bool read_shape_file(shape_reader *reader, const field *file, const recipe *how,
                     size_t *asset_index);

#endif
