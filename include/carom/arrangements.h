/** @file
 * Asks a scene about many arrangements of its bodies at once, as planners and optimisers do.
 *
 * The scene is not changed, so threads may share it. An arrangement's answer depends neither on
 * the threads nor on the other arrangements. If poses are invalid, the message gives the indices of
 * the first, and the outputs mean nothing. */
#ifndef CAROM_ARRANGEMENTS_H
#define CAROM_ARRANGEMENTS_H

#include "carom/batch.h"
#include "carom/scene.h"

CAROM_BEGIN_DECLARATIONS

/** Poses for some of a scene's bodies. The others stay where they are. */
typedef struct carom_arrangements {
    const carom_body *bodies; /**< Those that move, each once. */
    size_t body_count;
    /** The first arrangement: a row of x y z qw qx qy qz for each of `bodies`. */
    carom_view poses;
    ptrdiff_t stride; /**< Bytes from one arrangement to the next. */
} carom_arrangements;

/** carom_scene_collide() for `count` arrangements. After a failure, all of `collides` is true.
 *
 * Only pairs with a body that moves are tested. Obstacles may therefore touch each other, and cost
 * nothing unless they are near. */
CAROM_API carom_status carom_scene_collide_batch(carom_context *context, const carom_scene *scene,
                                                 const carom_arrangements *arrangements,
                                                 size_t count, double margin, bool *collides);

/** carom_scene_closest() for `count` arrangements, among the pairs with a body that moves.
 *
 * @param[out] pairs  NULL, or room for the closest pair of each arrangement.
 */
CAROM_API carom_status carom_scene_closest_batch(carom_context *context, const carom_scene *scene,
                                                 const carom_arrangements *arrangements,
                                                 size_t count, double cutoff,
                                                 carom_body_pair *pairs,
                                                 const carom_separation_columns *columns);

/** Measures the same chosen pairs in each of `count` arrangements. Padding counts; groups, masks
 * and ignored pairs do not.
 *
 * @param arrangements  NULL leaves every body where it is.
 * @param pairs         `pair_count` pairs, whose `a` and `b` alone are read.
 * @param columns       Pair `k` of arrangement `i` goes to row `i * pair_count + k`. A pair beyond
 *                      `cutoff` has an infinite distance, and its normal and points mean nothing.
 */
CAROM_API carom_status carom_scene_measure_batch(carom_context *context, const carom_scene *scene,
                                                 const carom_arrangements *arrangements,
                                                 size_t count, const carom_body_pair *pairs,
                                                 size_t pair_count, double cutoff,
                                                 const carom_separation_columns *columns);

CAROM_END_DECLARATIONS

#endif
