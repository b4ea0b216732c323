/** @file
 * Level sets: a solid's signed distance, sampled on a grid.
 *
 * carom_signed_distance() reads a level set in constant time, and is right to within its `error`.
 * Beyond the grid or the band it is as right, but searches a tree. Against other shapes and rays, a
 * level set is its zero surface, and `lower` and `upper` are widened by the error. So whatever
 * meets the source meets the level set, even at a feature that is thinner than a cell. */
#ifndef CAROM_LEVEL_SET_H
#define CAROM_LEVEL_SET_H

#include "carom/context.h"
#include "carom/shape.h"

CAROM_BEGIN_DECLARATIONS

/** The most cells along a side. */
#define CAROM_MAX_RESOLUTION 4096

typedef struct carom_level_set_options {
    uint32_t size;       /**< Set to sizeof(carom_level_set_options). */
    uint32_t resolution; /**< Cells along the longest side of the bounds. 0 means 128. */
    /** Stores only the nodes within this many cells of the surface, and at least 3. 0 stores all.
     */
    uint32_t band;
    uint32_t unused; /**< Leave at 0. */
    /** Grows the source, and its bounds, by half of this. An open surface needs it. */
    double thickness;
} carom_level_set_options;

/** Samples the exact signed distance of any finite shape.
 *
 * @param[out] level_set        A new reference, for carom_shape_release(); NULL after a failure.
 * @retval CAROM_INVALID_INPUT  The shape has no inside and no thickness, or the grid would not fit
 *                              in this machine's memory. Both are found before any long work.
 * @retval CAROM_CANCELLED      The context's progress callback asked to stop.
 */
CAROM_API carom_status carom_level_set_from_shape(carom_context *context, const carom_shape *shape,
                                                  const carom_level_set_options *options,
                                                  carom_shape **level_set);

/** Numbers at the nodes of a grid. Node (i, j, k) lies at `origin + cell * (i, j, k)`. */
typedef struct carom_grid {
    carom_vec3 origin;
    double cell;
    size_t counts[3];  /**< Of nodes along x, y and z; at least 2 each. */
    carom_view values; /**< Rows of one number, with k changing fastest and i slowest. */
} carom_grid;

/** Makes the solid in which a grid's values are at most zero. It ends at the grid's faces.
 *
 * The source, for the error, is the surface that crosses each edge where its values interpolate to
 * 0. Values that are distances are kept, and the error grows by how far they disagree with that
 * surface at sharp corners. Any others are replaced by true distances.
 *
 * @param options  `resolution` must be 0, since the grid keeps its cells.
 */
CAROM_API carom_status carom_level_set_from_grid(carom_context *context, const carom_grid *grid,
                                                 const carom_level_set_options *options,
                                                 carom_shape **level_set);

/** Writes a function's values at some points. It is called on the calling thread, and returns false
 * to cancel the work. */
typedef bool carom_field_function(void *user, const carom_vec3 *points, size_t count,
                                  double *values);

/** Makes the solid within `bounds` in which a function is at most zero. It need not be a distance.
 * A part of the solid that holds no node of the grid is not seen. The source, for the error, is
 * the surface that crosses each edge at a root of the function. */
CAROM_API carom_status carom_level_set_from_function(carom_context *context,
                                                     carom_field_function *function, void *user,
                                                     carom_aabb bounds,
                                                     const carom_level_set_options *options,
                                                     carom_shape **level_set);

typedef struct carom_level_set_info {
    carom_vec3 origin; /**< Of the first node. The grid reaches a few cells beyond the bounds. */
    double cell;
    double error;       /**< A proven bound: one cell, plus any error of the source itself. */
    uint32_t counts[3]; /**< Of nodes. */
    uint32_t resolution, band;
    /** Points of the source that are kept beside the grid, where it has edges or parts that are too
     * fine for the cells. Other shapes meet these, but rays do not. */
    uint32_t fine_points;
    uint64_t reserved[4];
} carom_level_set_info;

CAROM_API carom_status carom_level_set_describe(const carom_shape *shape,
                                                carom_level_set_info *info);

/** Tells whether points, in the level set's own frame, are inside it. That takes constant time
 * wherever they are. Within the error of the surface, it may be wrong. */
CAROM_API carom_status carom_level_set_contains(carom_context *context, const carom_shape *shape,
                                                carom_view points, size_t count, bool *inside);

/** Tells whether such points may be within `margin` of the source. False is a proof. That takes
 * constant time wherever they are, unless `margin` reaches beyond the band or the grid. */
CAROM_API carom_status carom_level_set_within(carom_context *context, const carom_shape *shape,
                                              carom_view points, size_t count, double margin,
                                              bool *within);

/** Writes the value at every node, in the order of a carom_grid. Those beyond a band are infinite,
 * with their sign. */
CAROM_API carom_status carom_level_set_values(const carom_shape *shape, double *values);

/** Makes a mesh of the zero surface.
 *
 * @retval CAROM_INVALID_INPUT  There is none, because all of the source is thinner than a cell.
 */
CAROM_API carom_status carom_level_set_surface(carom_context *context, const carom_shape *shape,
                                               carom_shape **mesh);

CAROM_END_DECLARATIONS

#endif
