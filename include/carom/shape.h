/** @file
 * What all shapes have in common. */
#ifndef CAROM_SHAPE_H
#define CAROM_SHAPE_H

#include "carom/base.h"
#include "carom/geometry.h"

CAROM_BEGIN_DECLARATIONS

/** A shape is immutable and reference-counted, so threads may share it without locks.
 * Its *size* is the longest side of its own bounds. */
typedef struct carom_shape carom_shape;

/** Adds a reference, and returns `shape`. NULL is allowed. */
CAROM_API carom_shape *carom_shape_retain(const carom_shape *shape);

/** Drops a reference, and frees the shape with the last one. NULL is allowed. */
CAROM_API void carom_shape_release(carom_shape *shape);

/** Later releases may add types. */
typedef enum carom_shape_type {
    CAROM_NO_SHAPE = 0, /**< The type of NULL. */
    CAROM_SPHERE = 1,
    CAROM_BOX = 2,
    CAROM_CAPSULE = 3,
    CAROM_CYLINDER = 4,
    CAROM_CONE = 5,
    CAROM_ELLIPSOID = 6,
    CAROM_HALFSPACE = 7,
    CAROM_CONVEX = 8,
    CAROM_MESH = 9,
    CAROM_COMPOUND = 10,
    CAROM_SWEPT = 11,
    CAROM_REVOLVED = 12,
    CAROM_LEVEL_SET = 13,
    CAROM_SPHERE_TREE = 14,
    CAROM_POINT_CLOUD = 15,
    CAROM_VOXELS = 16,
    CAROM_HEIGHT_FIELD = 17
} carom_shape_type;

CAROM_API carom_shape_type carom_shape_type_of(const carom_shape *shape);

/** What messages call a type, such as "level set". NULL if it is no type of this release. The text
 * is never freed. */
CAROM_API const char *carom_shape_type_name(carom_shape_type type);

/** The same as one word, as scene files have it, such as "levelset". */
CAROM_API const char *carom_shape_type_keyword(carom_shape_type type);

/** The smallest axis-aligned box around a shape, in its own frame. A half-space's is infinite. */
CAROM_API carom_aabb carom_shape_bounds(const carom_shape *shape);

/** How a shape's material is spread, at a density of 1 and in the shape's own frame.
 * Multiply `volume` and `inertia` by the density. */
typedef struct carom_mass {
    double volume;
    carom_vec3 center_of_mass;
    /** About the centre of mass: the symmetric matrix that turns angular velocity into momentum. */
    double inertia[3][3];
    uint64_t reserved[4];
} carom_mass;

/** Measures a shape, in a time that grows with its triangles. A compound, a sphere tree and a mesh
 * of several shells are measured as the union of their parts, to 0.5%. Where a swept shape passes
 * through itself, the overlap counts twice.
 *
 * A surface, or a shape that is flat to within rounding, has no volume and no inertia. Its centre
 * is that of its area or, if it has none, of its bounds.
 *
 * @retval CAROM_INVALID_INPUT  The shape is NULL or a half-space.
 */
CAROM_API carom_status carom_shape_mass(const carom_shape *shape, carom_mass *mass);

/** The bytes of memory that a shape holds, without the shapes that it refers to. */
CAROM_API size_t carom_shape_memory(const carom_shape *shape);

CAROM_END_DECLARATIONS

#endif
