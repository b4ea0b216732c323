/** @file
 * Deforming surfaces of triangles, segments and particles, open or closed.
 *
 * A surface keeps its elements, and is given new vertices for each step. Features that share a
 * vertex are never paired, and no pair is reported twice. Equal positions do not make two vertices
 * one. Lists are sorted by their vertices, and memory follows the surface and the answers alone.
 *
 * Any number of threads may query a surface at once, as long as none is changing it. */
#ifndef CAROM_SURFACE_H
#define CAROM_SURFACE_H

#include "carom/feature_pairs.h"

CAROM_BEGIN_DECLARATIONS

/** The most vertices, and the most elements of each kind. */
#define CAROM_MAX_SURFACE_COUNT 500000000

typedef struct carom_surface carom_surface;

/** Rows of 3, 2 and 1 vertex indices. A vertex that is in none of them meets nothing. */
typedef struct carom_elements {
    uint32_t size;   /**< Set to sizeof(carom_elements). */
    uint32_t unused; /**< Leave at 0. */
    carom_view triangles, segments, particles;
    size_t triangle_count, segment_count, particle_count;
} carom_elements;

/** Makes a surface that has no positions yet.
 *
 * @retval CAROM_INVALID_INPUT  An index is negative, too large or not an integer.
 */
CAROM_API carom_status carom_surface_create(const carom_elements *elements,
                                            carom_surface **surface);

/** Frees a surface. NULL is allowed. */
CAROM_API void carom_surface_destroy(carom_surface *surface);

/** Filters pairs. A feature has the groups and the masks of all its vertices, and two are paired
 * only if each has a group that is in the other's mask.
 *
 * @param groups  Bits for each of `count` vertices. NULL puts all in the lowest group.
 * @param masks   The same. NULL lets all meet every group.
 */
CAROM_API carom_status carom_surface_set_groups(carom_surface *surface, const uint64_t *groups,
                                                const uint64_t *masks, size_t count);

/** Sets the step that queries are about: each vertex moves on a straight line, from time 0 to 1.
 * The positions are copied. The surface's trees are refitted, or rebuilt if they have degraded.
 *
 * @param before, after  `count` rows of x y z. If `after` has no `data`, the vertices stay.
 * @retval CAROM_INVALID_INPUT  There are too few vertices, or one is not finite. After any failure
 *                              the surface has no positions.
 */
CAROM_API carom_status carom_surface_move(carom_context *context, carom_surface *surface,
                                          carom_view before, carom_view after, size_t count);

/** The bytes of memory that a surface holds. */
CAROM_API size_t carom_surface_memory(const carom_surface *surface);

/** A surface is tested against itself, unless `other` or `shape` is set. It is then always `a`. */
typedef struct carom_surface_options {
    uint32_t size; /**< Set to sizeof(carom_surface_options). */
    /** If not 0, a contact that the step begins with is passed over while it does not close, and so
     * is whatever its vertices meet by sliding on, no nearer than they started. */
    uint32_t skip_resting;
    double thickness;           /**< The gap that counts as contact; at least 0. */
    const carom_surface *other; /**< A second surface, which may move too, or... */
    const carom_shape *shape;   /**< ...a rigid shape of any type, at the accuracy of impact.h, */
    const carom_motion *motion; /**< with its motion. */
} carom_surface_options;

/** A list, used as carom_index_pairs is. */
typedef struct carom_feature_pairs {
    carom_feature_pair *items;
    size_t count, capacity;
} carom_feature_pairs;

/** Finds the first impact of the step. Its time is INFINITY if there is none. */
CAROM_API carom_status carom_surface_first_impact(carom_context *context,
                                                  const carom_surface *surface,
                                                  const carom_surface_options *options,
                                                  carom_feature_pair *first);

/** Finds the first impact of every pair that has one: vertices with triangles, edges with edges,
 * and particles with segments and with each other. */
CAROM_API carom_status carom_surface_impacts(carom_context *context, const carom_surface *surface,
                                             const carom_surface_options *options,
                                             carom_feature_pairs *impacts);

/** Finds how much of the step can be taken with every gap staying above the thickness: 1 if there
 * is no impact, and otherwise 0.9 of its time. That is 0 only for a start in contact. */
CAROM_API carom_status carom_surface_safe_step(carom_context *context, const carom_surface *surface,
                                               const carom_surface_options *options,
                                               double *fraction);

/** Finds all pairs within the thickness at time 0. Each is cut down to the features that hold its
 * nearest points, so a vertex that is nearest to a triangle's edge makes one CAROM_VERTEX_EDGE. An
 * element that meets a rigid shape has a `distance` of at most 0. */
CAROM_API carom_status carom_surface_near(carom_context *context, const carom_surface *surface,
                                          const carom_surface_options *options,
                                          carom_feature_pairs *pairs);

/** An edge or a particle, and an element that it touches or passes through. */
typedef struct carom_crossing {
    uint32_t edge[2];    /**< A particle is given twice. */
    uint32_t element[3]; /**< A segment or a particle repeats its last vertex. */
    /** A triangle that holds each, or CAROM_NO_INDEX. */
    uint32_t edge_triangle, element_triangle;
    uint32_t edge_is_other; /**< 1 if the edge belongs to the second surface. */
} carom_crossing;

/** A list, used as carom_index_pairs is. */
typedef struct carom_crossings {
    carom_crossing *items;
    size_t count, capacity;
} carom_crossings;

/** Finds the crossings at time 0, with exact arithmetic. Touching counts.
 *
 * @param other  A second surface, or NULL for the crossings within the first.
 */
CAROM_API carom_status carom_surface_crossings(carom_context *context, const carom_surface *surface,
                                               const carom_surface *other,
                                               carom_crossings *crossings);

CAROM_END_DECLARATIONS

#endif
