/** @file
 * Convex hulls of points. */
#ifndef CAROM_CONVEX_H
#define CAROM_CONVEX_H

#include "carom/context.h"
#include "carom/shape.h"

CAROM_BEGIN_DECLARATIONS

/** The most points that a hull can be made from. */
#define CAROM_MAX_HULL_POINTS 100000000

/** Builds the hull of some points, which keep their coordinates. They may repeat, and may all lie
 * in a plane or on a line.
 *
 * @param points       `count` rows of x y z; at least one.
 * @param[out] convex  A new reference, for carom_shape_release(); NULL after a failure.
 * @retval CAROM_INVALID_INPUT  There is no point, or the message gives the index of a bad one.
 */
CAROM_API carom_status carom_convex_create(carom_view points, size_t count, carom_shape **convex);

/** The same with a context, which reports on the hull of very many points and can cancel it. */
CAROM_API carom_status carom_convex_build(carom_context *context, carom_view points, size_t count,
                                          carom_shape **convex);

/** A convex polygon. */
typedef struct carom_convex_face {
    carom_vec3 normal;     /**< Outward, and of unit length. */
    uint32_t first, count; /**< A range of `corners`, anticlockwise as seen from outside. */
} carom_convex_face;

/** The hull, with one face for all that are coplanar but for the rounding of their coordinates.
 * The arrays live as long as the shape. */
typedef struct carom_convex_info {
    const carom_vec3 *vertices; /**< The corners of the faces, as given and in the order given. */
    const carom_convex_face *faces;
    const uint32_t *corners; /**< Indices into `vertices`. */
    uint32_t vertex_count, face_count;
    /** 3 for a solid; 2 for a polygon, which has two faces back to back; 1 for a segment and 0 for
     * a point, which have none. */
    uint32_t dimension;
    uint64_t reserved[4];
} carom_convex_info;

/** Reads back a hull, to draw or save it. Fails for any other type of shape. */
CAROM_API carom_status carom_convex_describe(const carom_shape *convex, carom_convex_info *info);

CAROM_END_DECLARATIONS

#endif
