/** @file
 * Many posed shapes, and which of them meet.
 *
 * Any number of threads may query a scene at once, as long as none is changing it. A change that
 * fails leaves the scene as it was. */
#ifndef CAROM_SCENE_H
#define CAROM_SCENE_H

#include "carom/context.h"
#include "carom/query.h"

CAROM_BEGIN_DECLARATIONS

typedef struct carom_scene carom_scene;

/** Names a body in its scene. Once the body is removed, its handle is refused and never reused. */
typedef uint64_t carom_body;

/** The handle of no body. */
#define CAROM_NO_BODY ((carom_body)0)

/** Two bodies are tested only if each has a group that is in the other's mask. */
typedef struct carom_body_options {
    uint32_t size;   /**< Set to sizeof(carom_body_options). */
    uint32_t unused; /**< Leave at 0. */
    uint64_t groups; /**< A bit for each group that the body is in. 0 means the lowest bit. */
    uint64_t mask;   /**< A bit for each group that it may meet. 0 means all. */
    double padding;  /**< Grows the body by this length, at least 0, in all directions. */
    uint64_t user;   /**< Any value; it comes back with each pair. */
} carom_body_options;

/** Makes a scene with no bodies. */
CAROM_API carom_status carom_scene_create(carom_scene **scene);

/** Makes a scene with the same bodies under the same handles, and then independent of the first.
 * It counts as a query, so it may run beside others. */
CAROM_API carom_status carom_scene_copy(const carom_scene *scene, carom_scene **copy);

/** Frees a scene and drops its references to shapes. NULL is allowed. */
CAROM_API void carom_scene_destroy(carom_scene *scene);

/** Adds a body. The scene takes a reference of its own to `shape`. `body` may be NULL. */
CAROM_API carom_status carom_scene_add(carom_scene *scene, const carom_shape *shape,
                                       const carom_pose *pose, const carom_body_options *options,
                                       carom_body *body);

/** Removes a body, and forgets the pairs that were ignored with it. */
CAROM_API carom_status carom_scene_remove(carom_scene *scene, carom_body body);

/** Gives a body a new pose. */
CAROM_API carom_status carom_scene_move(carom_scene *scene, carom_body body,
                                        const carom_pose *pose);

/** Moves `count` bodies to rows of x y z qw qx qy qz. If any row is invalid, none moves. */
CAROM_API carom_status carom_scene_move_batch(carom_scene *scene, const carom_body *bodies,
                                              carom_view poses, size_t count);

/** Replaces a body's groups, mask, padding and user value. */
CAROM_API carom_status carom_scene_configure(carom_scene *scene, carom_body body,
                                             const carom_body_options *options);

/** Reads a body back. Any output may be NULL. `shape` is borrowed from the scene, and
 * `options->size` must be set. */
CAROM_API carom_status carom_scene_get(const carom_scene *scene, carom_body body,
                                       const carom_shape **shape, carom_pose *pose,
                                       carom_body_options *options);

/** Stops testing two bodies against each other, or with `ignored` false resumes it. */
CAROM_API carom_status carom_scene_ignore(carom_scene *scene, carom_body a, carom_body b,
                                          bool ignored);

/** The number of bodies. */
CAROM_API size_t carom_scene_count(const carom_scene *scene);

/** What a scene's bodies are tested against. NULL, or neither field set, means each other.
 *
 * In a pair, `a` is then the body that was added first. Otherwise `a` is the scene's body and `b`
 * the outsider: a body of the second scene, or CAROM_NO_BODY for a shape. */
typedef struct carom_against {
    uint32_t size;                     /**< Set to sizeof(carom_against). */
    uint32_t unused;                   /**< Leave at 0. */
    const carom_scene *scene;          /**< A second scene, or... */
    const carom_shape *shape;          /**< ...a shape that is in none, */
    const carom_pose *pose;            /**< with its pose */
    const carom_body_options *options; /**< and its groups, mask, padding and user value. */
} carom_against;

/** Two bodies, with the `user` value of each. */
typedef struct carom_body_pair {
    carom_body a, b;
    uint64_t user_a, user_b;
} carom_body_pair;

/** A list, used as carom_index_pairs is. */
typedef struct carom_body_pairs {
    carom_body_pair *items;
    size_t count, capacity;
} carom_body_pairs;

/** Two bodies and how they stand, with their padding counted as part of them. */
typedef struct carom_body_separation {
    carom_body_pair bodies;
    carom_separation separation;
} carom_body_separation;

/** A list, used as carom_index_pairs is. */
typedef struct carom_body_separations {
    carom_body_separation *items;
    size_t count, capacity;
} carom_body_separations;

/** Tells whether any pair comes within `margin`, as carom_collide() does, and stops at the first.
 * After a failure `collides` is true.
 *
 * @param context  For progress and cancellation alone: the search runs on the calling thread.
 */
CAROM_API carom_status carom_scene_collide(carom_context *context, const carom_scene *scene,
                                           const carom_against *against, double margin,
                                           bool *collides);

/** Finds every pair within `margin`, sorted by the order in which `a` and then `b` were added.
 *
 * A scene remembers its pairs with itself. While `margin` stays the same, a call tests only the
 * bodies that have changed since the last. The answer never depends on earlier calls. */
CAROM_API carom_status carom_scene_collisions(carom_context *context, const carom_scene *scene,
                                              const carom_against *against, double margin,
                                              carom_body_pairs *pairs);

/** Like carom_scene_collisions(), and measures each pair. `margin` may be negative or infinite.
 */
CAROM_API carom_status carom_scene_distances(carom_context *context, const carom_scene *scene,
                                             const carom_against *against, double margin,
                                             carom_body_separations *separations);

/** Finds the pair with the least signed distance.
 *
 * @param context       As for carom_scene_collide().
 * @param[out] closest  If no pair is within `cutoff`, `closest->bodies.a` is CAROM_NO_BODY and its
 *                      separation is flagged CAROM_BEYOND_CUTOFF.
 */
CAROM_API carom_status carom_scene_closest(carom_context *context, const carom_scene *scene,
                                           const carom_against *against, double cutoff,
                                           carom_body_separation *closest);

CAROM_END_DECLARATIONS

#endif
