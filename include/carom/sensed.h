/** @file
 * Worlds as sensors give them: point clouds, voxels and height fields.
 *
 * Each is a shape like any other. A constructor copies its input, and gives a new reference for
 * carom_shape_release(), or NULL after a failure. Its context may be NULL. */
#ifndef CAROM_SENSED_H
#define CAROM_SENSED_H

#include "carom/context.h"
#include "carom/shape.h"

CAROM_BEGIN_DECLARATIONS

/** The most cells by which two voxels of one shape may differ along an axis. */
#define CAROM_MAX_VOXEL_SPAN 2000000

/** Makes the union of equal balls about some points.
 *
 * A result's `part` counts the points that were kept. The depth of a point is that within one ball,
 * which may be less than that within the union.
 *
 * @param points  Rows of x y z. A row with a NaN is skipped, and up to CAROM_MAX_PARTS may be left.
 * @param radius  At least 0.
 * @retval CAROM_INVALID_INPUT  No point is left, or a coordinate or the radius is out of range.
 */
CAROM_API carom_status carom_point_cloud_create(carom_context *context, carom_view points,
                                                size_t count, double radius, carom_shape **cloud);

typedef struct carom_point_cloud_info {
    const carom_vec3 *points; /**< Those without NaN, in order. They live as long as the cloud. */
    size_t count;
    double radius;
    uint64_t reserved[4];
} carom_point_cloud_info;

CAROM_API carom_status carom_point_cloud_describe(const carom_shape *cloud,
                                                  carom_point_cloud_info *info);

/** Makes the union of the cubes from `cell * (i, j, k)` to `cell * (i + 1, j + 1, k + 1)`.
 *
 * @param cells  Rows of i j k, which are whole numbers that fit an int32_t. They may repeat.
 * @retval CAROM_INVALID_INPUT  There is no row, an index is invalid, two differ by more than
 *                              CAROM_MAX_VOXEL_SPAN, or `cell` is not a positive length.
 */
CAROM_API carom_status carom_voxels_create(carom_context *context, carom_view cells, size_t count,
                                           double cell, carom_shape **voxels);

typedef struct carom_voxels_info {
    const int32_t *cells; /**< Distinct rows of i j k, sorted. They live as long as the shape. */
    size_t count;
    double cell;
    uint64_t reserved[4];
} carom_voxels_info;

CAROM_API carom_status carom_voxels_describe(const carom_shape *voxels, carom_voxels_info *info);

/** Makes the solid under a grid of heights along z.
 *
 * The height in row i and column j is at x = i * cell and y = j * cell. Each square is split into
 * two triangles from (i, j) to (i + 1, j + 1).
 *
 * @param heights  `rows * columns` rows of one number, in which j changes fastest.
 * @param bottom   Where the solid ends, below every height. NULL puts that under the lowest height
 *                 by the longer side of the grid.
 * @retval CAROM_INVALID_INPUT  The grid is smaller than 2 by 2, a height is not finite, `cell` is
 *                              not a positive length, or the bottom is too high.
 */
CAROM_API carom_status carom_height_field_create(carom_context *context, carom_view heights,
                                                 size_t rows, size_t columns, double cell,
                                                 const double *bottom, carom_shape **field);

typedef struct carom_height_field_info {
    carom_view heights; /**< Of doubles, as they were given. They live as long as the field. */
    size_t rows, columns;
    double cell, bottom;
    uint64_t reserved[4];
} carom_height_field_info;

CAROM_API carom_status carom_height_field_describe(const carom_shape *field,
                                                   carom_height_field_info *info);

CAROM_END_DECLARATIONS

#endif
