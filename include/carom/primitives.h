/** @file
 * Shapes that a few lengths describe. Each is centred on its origin, with its axis along z.
 *
 * A length may be zero, so a sphere can be a point and a cylinder a disc. A negative or non-finite
 * one gives CAROM_INVALID_INPUT, and the message names it. The last argument receives a new
 * reference, for carom_shape_release(), or NULL after a failure. */
#ifndef CAROM_PRIMITIVES_H
#define CAROM_PRIMITIVES_H

#include "carom/shape.h"

CAROM_BEGIN_DECLARATIONS

CAROM_API carom_status carom_sphere_create(double radius, carom_shape **sphere);

/** `size` holds the full lengths of the edges. */
CAROM_API carom_status carom_box_create(carom_vec3 size, carom_shape **box);

/** `length` is between the centres of the caps. */
CAROM_API carom_status carom_capsule_create(double radius, double length, carom_shape **capsule);

/** `length` is from one flat end to the other. */
CAROM_API carom_status carom_cylinder_create(double radius, double length, carom_shape **cylinder);

/** The base is at z = -length / 2, and the apex at z = length / 2. */
CAROM_API carom_status carom_cone_create(double radius, double length, carom_shape **cone);

/** `radii` holds the half lengths of the axes. */
CAROM_API carom_status carom_ellipsoid_create(carom_vec3 radii, carom_shape **ellipsoid);

/** Solid where z <= 0. */
CAROM_API carom_status carom_halfspace_create(carom_shape **halfspace);

/** Makes a primitive whose type is known only at run time, as in a binding or a file reader.
 * `lengths` holds the `count` numbers that the type's own function takes, in their order. Another
 * count, or a type that is no primitive, gives CAROM_INVALID_INPUT. */
CAROM_API carom_status carom_primitive_create(carom_shape_type type, const double *lengths,
                                              size_t count, carom_shape **primitive);

/** The arguments that made a primitive. Those that its type does not take are zero. */
typedef struct carom_primitive_info {
    double radius, length;
    carom_vec3 size, radii;
    uint64_t reserved[4];
} carom_primitive_info;

/** Fails for a shape that was not made by a function above. */
CAROM_API carom_status carom_primitive_describe(const carom_shape *primitive,
                                                carom_primitive_info *info);

CAROM_END_DECLARATIONS

#endif
