/** @file
 * When vertices, edges and triangles first meet, as their vertices move on straight lines from
 * time 0 to time 1.
 *
 * No contact is missed and no time is late, for any coordinates and thickness up to
 * CAROM_MAX_LENGTH. Features may be coplanar, parallel, or of no length or area. Each query takes
 * constant memory and a bounded number of steps. */
#ifndef CAROM_FEATURE_PAIRS_H
#define CAROM_FEATURE_PAIRS_H

#include "carom/impact.h"

CAROM_BEGIN_DECLARATIONS

typedef enum carom_pair_kind {
    CAROM_VERTEX_VERTEX = 1,
    CAROM_VERTEX_EDGE = 2,
    CAROM_VERTEX_FACE = 3,
    CAROM_EDGE_EDGE = 4,
    CAROM_ELEMENT_SHAPE = 5 /**< A particle, segment or triangle of a surface, and a rigid shape. */
} carom_pair_kind;

/** Two features that meet or are near. Within one surface, a lone vertex is `a`. */
typedef struct carom_feature_pair {
    /** INFINITY for no impact, and the rest then means nothing. Otherwise the gap at this time is
     * within 1e-12 of the pair's extent from the thickness, unless a flag says that it is not. The
     * extent is the most that a vertex of `a` and one of `b` differ by along an axis. */
    double time;
    double distance;   /**< Between the features at that time. */
    carom_vec3 normal; /**< A unit vector from `a` towards `b`. */
    carom_vec3 point;  /**< On `a`. The one on `b` is `distance * normal` further. */
    /** Those of `a` add up to -1 and those of `b` to 1, so the weighted sum of the vertices is
     * `distance * normal`, and the gradient of the distance at a vertex is `weight * normal`. */
    double weights[4];
    /** Those of `a`, and then those of `b`. Spare places repeat the last, with a weight of 0. */
    uint32_t vertices[4];
    uint32_t count_a; /**< How many of the vertices belong to `a`. */
    uint32_t kind;    /**< A carom_pair_kind. */
    uint32_t flags;   /**< CAROM_NOT_CONVERGED and CAROM_STARTS_IN_CONTACT. */
    /** A triangle that holds each feature, or CAROM_NO_INDEX; and the part of a rigid shape. */
    uint32_t triangle_a, triangle_b, part_b;
    uint64_t reserved[2];
} carom_feature_pair;

/** Finds when two features first come within `thickness` of each other.
 *
 * @param kind           Any but CAROM_ELEMENT_SHAPE.
 * @param before, after  The vertices of the first feature and then of the second: 2, 3 or 4 in all.
 * @param[out] impact    Its `vertices` index those.
 * @retval CAROM_INVALID_INPUT  A vertex is not finite, or the thickness is negative.
 */
CAROM_API carom_status carom_feature_impact(carom_pair_kind kind, const carom_vec3 *before,
                                            const carom_vec3 *after, double thickness,
                                            carom_feature_pair *impact);

/** The same for `count` pairs, which is many times faster where most of them miss.
 *
 * @param points        Rows of x y z for each vertex at time 0, and then for each at time 1.
 * @param[out] times    One for each row, or NULL.
 * @param[out] impacts  The same.
 */
CAROM_API carom_status carom_feature_impact_batch(carom_context *context, carom_pair_kind kind,
                                                  carom_view points, size_t count, double thickness,
                                                  double *times, carom_feature_pair *impacts);

CAROM_END_DECLARATIONS

#endif
