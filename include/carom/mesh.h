/** @file
 * Triangle meshes, and the questions that only they answer.
 *
 * A *shell* is a set of triangles that hang together, and each is judged alone. It is a solid if it
 * is closed, once cracks and T-junctions are closed and repeated faces ignored. So it is if it
 * faces outwards and caps on its holes come to under 10% of its area. Any other is a two-sided
 * surface.
 *
 * Each shell faces the way that most of its area does. One wholly inside another and facing the
 * opposite way is a void; all others are united. Triangles are always numbered from 0, in the order
 * that they were given. */
#ifndef CAROM_MESH_H
#define CAROM_MESH_H

#include "carom/context.h"
#include "carom/shape.h"

CAROM_BEGIN_DECLARATIONS

/** The most triangles in one mesh, and also the most vertices. */
#define CAROM_MAX_TRIANGLES 500000000

typedef enum carom_fill {
    CAROM_FILL_AUTO = 0,    /**< Each shell is judged as above. */
    CAROM_FILL_SOLID = 1,   /**< All holes are capped, following the generalised winding number. */
    CAROM_FILL_SURFACE = 2, /**< Hollow, even if it is closed. */
    CAROM_FILL_CLOSED = 3   /**< As the first, but no hole is capped. */
} carom_fill;

typedef struct carom_mesh_options {
    uint32_t size; /**< Set to sizeof(carom_mesh_options). */
    carom_fill fill;
    carom_vec3 scale; /**< Multiplies the coordinates; negative mirrors. All zero means 1, 1, 1. */
    /** How far a file may have moved each coordinate, as carom_mesh_file gives it. Cracks are
     * closed up to 1e-4 of the mesh's size, or as far as this explains them, up to 1e-2. If it is
     * 0, coordinates that are all floats are taken to have been rounded to those. */
    double rounding;
} carom_mesh_options;

/** Builds a mesh from copies of the arrays. It may be open, non-manifold or degenerate.
 *
 * @param vertices   Rows of x y z. Those that no triangle uses are ignored.
 * @param triangles  Rows of three indices into `vertices`; at least one row.
 * @param[out] mesh  A new reference, for carom_shape_release(); NULL after a failure.
 * @retval CAROM_INVALID_INPUT  The message names the vertex, triangle or option at fault.
 */
CAROM_API carom_status carom_mesh_create(carom_context *context, carom_view vertices,
                                         size_t vertex_count, carom_view triangles,
                                         size_t triangle_count, const carom_mesh_options *options,
                                         carom_shape **mesh);

typedef struct carom_mesh_info {
    double area;
    double volume;      /**< Of the union of its solid shells; 0 for a surface. */
    uint32_t triangles; /**< As given, degenerate ones included. */
    uint32_t vertices;  /**< The distinct points that the triangles use. */
    uint32_t shells;    /**< Connected pieces. A void belongs to the shell around it. */
    carom_fill fill;    /**< As given. */
    bool closed;        /**< Each edge has two opposed triangles, once equal vertices are merged. */
    bool solid;         /**< Some shell is. */
    uint32_t holes;     /**< Those that were capped. */
    uint64_t reserved[4];
} carom_mesh_info;

/** Fails for any other type of shape. */
CAROM_API carom_status carom_mesh_describe(const carom_shape *mesh, carom_mesh_info *info);

/** Reads back a mesh, scaled and with equal vertices merged: as many points and rows of three
 * indices as carom_mesh_info counts. They live as long as the mesh. After a scale that mirrors, the
 * last two corners of each triangle are exchanged, so that it still faces the same side. */
CAROM_API carom_status carom_mesh_arrays(const carom_shape *mesh, const carom_vec3 **vertices,
                                         const uint32_t **triangles);

/** Writes each triangle's shell to `shells`. They are numbered from 0, by their first triangles. */
CAROM_API carom_status carom_mesh_shells(const carom_shape *mesh, uint32_t *shells);

/** Finds the pairs of triangles of one mesh that meet elsewhere than at exactly equal corners and
 * the edges between those. The test is exact, and touching counts. A triangle with no area is the
 * segment or the point that it covers.
 *
 * @param[out] pairs  Sorted, each with `a < b`.
 */
CAROM_API carom_status carom_mesh_self_intersections(carom_context *context,
                                                     const carom_shape *mesh,
                                                     carom_index_pairs *pairs);

/** Finds every triangle of `a` and triangle of `b` that cross or touch.
 *
 * No such pair is missed. One that is apart by less than the rounding of the poses may be included.
 * This looks at surfaces alone: a mesh buried in a solid has no such pair.
 *
 * @param[out] pairs  Each pair once, in no particular order.
 */
CAROM_API carom_status carom_mesh_crossings(const carom_shape *a, const carom_pose *pose_a,
                                            const carom_shape *b, const carom_pose *pose_b,
                                            carom_index_pairs *pairs);

/** Two triangles and their closest points, which may be on a face, an edge or a corner. */
typedef struct carom_near_pair {
    uint32_t a, b;
    double distance;
    carom_vec3 point_a, point_b;
    uint64_t reserved[2];
} carom_near_pair;

/** A list, used as carom_index_pairs is. */
typedef struct carom_near_pairs {
    carom_near_pair *items;
    size_t count, capacity;
} carom_near_pairs;

/** Like carom_mesh_crossings(), but finds the pairs within `margin`, which is at least 0. */
CAROM_API carom_status carom_mesh_near(const carom_shape *a, const carom_pose *pose_a,
                                       const carom_shape *b, const carom_pose *pose_b,
                                       double margin, carom_near_pairs *pairs);

CAROM_END_DECLARATIONS

#endif
