/** @file
 * The collision handling of a cloth solver, on its own: one call turns the positions that any
 * solver proposes into ones that are reached without a crossing. */
#ifndef CAROM_COLLISION_STEP_H
#define CAROM_COLLISION_STEP_H

#include "carom/response.h"
#include "carom/surface.h"

CAROM_BEGIN_DECLARATIONS

/** A rigid shape that the vertices must stay out of. They cannot move it. */
typedef struct carom_obstacle {
    const carom_shape *shape;
    carom_motion motion; /**< Through the step. An acceleration counts only for where it ends. */
} carom_obstacle;

typedef struct carom_collision_options {
    uint32_t size;     /**< Set to sizeof(carom_collision_options). */
    uint32_t response; /**< A carom_response. CAROM_RESPONSE_PENALTY may leave crossings. */
    double thickness;  /**< The gap to keep; at least 0. */
    double friction;
    const carom_obstacle *obstacles;
    size_t obstacle_count;
    /** Rows of x y z for the shape at rest, or no `data`. Features that are near each other there
     * keep only half of that distance, so the thickness may exceed the mesh's edges. */
    carom_view rest;
    /** If not 0, the start is not searched for crossings. That is safe for a step's own result. */
    uint32_t trust_start;
    uint32_t unused; /**< Leave at 0. */
    /** Rows of one index: the vertices of scripted surfaces, such as an animated character. They
     * keep their paths, whatever their masses, and push the rest. They pass through each other and
     * through the obstacles, so no element may join one to a vertex that is not scripted. */
    carom_view scripted;
    size_t scripted_count;
} carom_collision_options;

typedef struct carom_collision_report {
    uint64_t contacts;      /**< Pairs that were pushed apart at close range. */
    uint64_t impacts;       /**< Pairs that would have met after that, and got an impulse. */
    uint64_t rounds;        /**< Searches for those, with the last, which found none. */
    uint64_t zones;         /**< Groups of vertices that had to be moved as rigid bodies, */
    uint64_t zone_vertices; /**< and the vertices in them. */
    /** That CAROM_RESPONSE_PENALTY has left, with the elements that are in obstacles. */
    uint64_t crossings;
    /** After CAROM_CONFLICT, the pair that could not be kept apart. Otherwise its time is infinite.
     */
    carom_feature_pair conflict;
    uint64_t reserved[4];
} carom_collision_report;

/** Corrects the end of a step, so that the vertices get there on straight lines without any
 * crossing. Momentum is conserved, but for what obstacles and infinite masses take up. The velocity
 * of a vertex changes by its correction over the step's time.
 *
 * @param surface         Gives the elements and their groups. It is left with the corrected step.
 * @param before, after   `count` rows of x y z: the start, and the end that is proposed.
 * @param masses          `count` rows of one number, more than 0. INFINITY keeps a vertex's path.
 * @param[out] corrected  For `count` vertices.
 * @param[out] report     May be NULL.
 * @retval CAROM_INVALID_INPUT  Among other things, the start has a crossing. The message names it.
 * @retval CAROM_CONFLICT       Things that cannot be moved pinch the surface. `corrected` is
 *                              `before`.
 */
CAROM_API carom_status carom_collision_step(carom_context *context, carom_surface *surface,
                                            carom_view before, carom_view after, carom_view masses,
                                            size_t count, const carom_collision_options *options,
                                            carom_vec3 *corrected, carom_collision_report *report);

CAROM_END_DECLARATIONS

#endif
