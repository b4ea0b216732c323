/** @file
 * Sphere trees (Hubbard, 1996): spheres that cover a shape, in levels from one sphere to many.
 *
 * In ordinary queries a sphere tree is the union of its leaves, and a result's `part` names one. */
#ifndef CAROM_SPHERE_TREE_H
#define CAROM_SPHERE_TREE_H

#include "carom/batch.h"
#include "carom/bounds.h"

CAROM_BEGIN_DECLARATIONS

/** The most spheres that a fit uses, however many it is allowed. */
#define CAROM_MAX_FIT_SPHERES 4096

/** Set either limit, or both. */
typedef struct carom_sphere_fit_options {
    uint32_t size;  /**< Set to sizeof(carom_sphere_fit_options). */
    uint32_t count; /**< The most leaves to use. */
    /** If positive, the fit uses about the fewest leaves that reach no farther outside the shape.
     */
    double overshoot;
} carom_sphere_fit_options;

/** Covers any finite shape with spheres that reach little outside it.
 *
 * Every level is proved to hold the whole shape, a solid's interior too. A curved shape or a
 * compound is covered by way of a level set, which adds under 1% of its size to the overshoot.
 *
 * @param[out] tree             A new reference, for carom_shape_release(); NULL after a failure.
 * @retval CAROM_INVALID_INPUT  Neither limit is set, or the overshoot cannot be met with the count.
 * @retval CAROM_CANCELLED      The context's progress callback asked to stop.
 */
CAROM_API carom_status carom_fit_spheres(carom_context *context, const carom_shape *shape,
                                         const carom_sphere_fit_options *options,
                                         carom_shape **tree);

/** A list, used as carom_index_pairs is. */
typedef struct carom_balls {
    carom_ball *items;
    size_t count, capacity;
} carom_balls;

/** Finds up to `count` spheres that lie wholly inside a solid, the largest first. None has its
 * centre in one that was found before it. They never overshoot, and they do not cover. */
CAROM_API carom_status carom_fit_inscribed_spheres(carom_context *context, const carom_shape *shape,
                                                   size_t count, carom_balls *spheres);

/** Makes a tree of your own leaves, which are rows of x y z radius. Its levels cover their union.
 */
CAROM_API carom_status carom_sphere_tree_create(carom_view spheres, size_t count,
                                                carom_shape **tree);

/** The same with a context, as for carom_compound_build(). */
CAROM_API carom_status carom_sphere_tree_build(carom_context *context, carom_view spheres,
                                               size_t count, carom_shape **tree);

typedef struct carom_sphere_tree_info {
    /** No point of a leaf is farther outside the shape that was fitted. It is a proven bound, and
     * usually within 2% of the farthest. 0 for your own leaves. */
    double overshoot;
    /** The volume of the leaves' union over that of the shape, to about 1%. It is infinite for a
     * surface, and 1 for your own leaves. */
    double volume_ratio;
    uint32_t levels, leaves;
    uint64_t reserved[4];
} carom_sphere_tree_info;

CAROM_API carom_status carom_sphere_tree_describe(const carom_shape *tree,
                                                  carom_sphere_tree_info *info);

/** Reads one level, which lives as long as the tree. Level 0 is one sphere; the last is the leaves.
 */
CAROM_API carom_status carom_sphere_tree_level(const carom_shape *tree, uint32_t level,
                                               const carom_ball **spheres, size_t *count);

/** What a time-critical query may spend. 0 sets no limit. */
typedef struct carom_budget {
    uint32_t size;   /**< Set to sizeof(carom_budget). */
    uint32_t levels; /**< Of each tree to use, from the top. */
    uint64_t tests;  /**< Of a sphere against a sphere or a shape. */
} carom_budget;

typedef struct carom_estimate {
    /** The gap is at least this, between the shapes that the trees cover. 0 means that they may
     * meet. A larger budget never lowers it. */
    double lower;
    uint64_t tests; /**< That were spent. */
    bool collides;  /**< Whether `lower` is at most the margin. False is a proof. */
    bool complete;  /**< No budget would change `collides`. */
    uint64_t reserved[3];
} carom_estimate;

/** Asks whether a sphere tree comes within `margin` of another, or of any shape, and stops early
 * with a conservative answer when the budget runs out.
 *
 * @param margin  At least 0. The search ends once `lower` passes it, so INFINITY refines the gap
 *                for as long as the budget lasts.
 */
CAROM_API carom_status carom_estimate_gap(const carom_shape *tree, const carom_pose *tree_pose,
                                          const carom_shape *other, const carom_pose *other_pose,
                                          double margin, const carom_budget *budget,
                                          carom_estimate *estimate);

/** carom_estimate_gap() for `count` pairs, each with the whole budget. */
CAROM_API carom_status carom_estimate_gap_batch(carom_context *context,
                                                const carom_posed_shapes *trees,
                                                const carom_posed_shapes *others, size_t count,
                                                double margin, const carom_budget *budget,
                                                carom_estimate *estimates);

CAROM_END_DECLARATIONS

#endif
