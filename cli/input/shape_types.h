/* A reader for each "type" of shape. Each gets an object whose keys are all known to its type. */
#ifndef CLI_INPUT_SHAPE_TYPES_H
#define CLI_INPUT_SHAPE_TYPES_H

#include "input/shapes.h"

typedef bool type_reader(shape_reader *reader, const field *shape, size_t *asset_index);

type_reader read_sphere, read_box, read_capsule, read_cylinder, read_cone, read_ellipsoid,
    read_halfspace, read_convex, read_mesh, read_compound;

/* Reads the mesh file whose path, relative to the scene, is in `file`. */
bool read_shape_file(shape_reader *reader, const field *file, const recipe *how,
                     size_t *asset_index);

#endif
