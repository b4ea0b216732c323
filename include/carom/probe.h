/** @file
 * Points and rays against a posed shape of any type or against a scene, singly or in batches.
 *
 * Points, directions and results are in the world frame. Any thread may ask, and a row of a batch
 * gets the same bits as a single call. Each call gives CAROM_INVALID_INPUT for a NULL argument, an
 * invalid pose, or a point that is not finite; in a batch the message gives the index of the first
 * such row, and the outputs mean nothing. A single result is untouched after a failure. Only a
 * scene that has changed, or a context, can give CAROM_OUT_OF_MEMORY. */
#ifndef CAROM_PROBE_H
#define CAROM_PROBE_H

#include "carom/batch.h"
#include "carom/scene.h"

CAROM_BEGIN_DECLARATIONS

/** The point of a surface that is nearest to a given one: `point = closest + distance * gradient`.
 */
typedef struct carom_nearest {
    /** Negative inside a solid. It is right to 1e-12 of the shape's size plus the distance: 1e-9
     * for a swept or revolved shape, and its error for a level set. A depth among parts or shells
     * is that in their union, and may be short by 1e-3 of the size if some are curved. */
    double distance;
    carom_vec3 gradient; /**< A unit vector out of the shape; never zero, even on the surface. */
    carom_vec3 closest;
    carom_body body; /**< CAROM_NO_BODY unless it is a scene's. */
    uint64_t user;   /**< The body's user value. */
    /** CAROM_NO_INDEX unless `closest` lies on a compound's part, or on a mesh's triangle. */
    uint32_t part, triangle;
    uint32_t reserved[12];
} carom_nearest;

/** Finds the signed distance from a shape to a point. */
CAROM_API carom_status carom_signed_distance(const carom_shape *shape, const carom_pose *pose,
                                             carom_vec3 point, carom_nearest *nearest);

/** Finds the body with the least signed distance to a point, with its padding counted as part of
 * it. Ties go to the body that was added first. If there is none, the distance is infinite.
 *
 * @param mask  A bit for each group whose bodies count. 0 means all.
 */
CAROM_API carom_status carom_scene_signed_distance(const carom_scene *scene, uint64_t mask,
                                                   carom_vec3 point, carom_nearest *nearest);

/** The first point at which a ray meets a surface, from outside or from inside. */
typedef struct carom_ray_hit {
    /** A length, whatever that of the direction; 0 if the ray starts on the surface. If there is no
     * hit it is infinite, the vectors are zero, and nothing is named. */
    double distance;
    carom_vec3 point;
    /** A unit vector out of a solid. On a two-sided surface, it is on the side of the origin. */
    carom_vec3 normal;
    carom_body body; /**< These four are as in carom_nearest. */
    uint64_t user;
    uint32_t part, triangle;
    uint32_t reserved[12];
} carom_ray_hit;

/** Casts a ray at a shape. Touching counts, so no ray slips between triangles or parts that meet.
 *
 * @param direction   Of any finite length but zero.
 * @param max_length  At least 0, and may be infinite. A hit at exactly this distance counts.
 */
CAROM_API carom_status carom_raycast(const carom_shape *shape, const carom_pose *pose,
                                     carom_vec3 origin, carom_vec3 direction, double max_length,
                                     carom_ray_hit *hit);

/** Casts a ray at the bodies that have a group in `mask`, or at all if that is 0. It sees their
 * shapes, and not their padding. Ties go to the body that was added first. */
CAROM_API carom_status carom_scene_raycast(const carom_scene *scene, uint64_t mask,
                                           carom_vec3 origin, carom_vec3 direction,
                                           double max_length, carom_ray_hit *hit);

/** Where to write the fields of carom_nearest. Each is NULL, or has room for every row. Without
 * `distance` and `gradient`, a mesh is spared the test of whether each point is inside it. */
typedef struct carom_nearest_columns {
    uint32_t size;   /**< Set to sizeof(carom_nearest_columns). */
    uint32_t unused; /**< Leave at 0. */
    double *distance;
    double *unsigned_distance; /**< The magnitude of `distance`. */
    carom_vec3 *gradient, *closest;
    carom_body *body;
    uint64_t *user;
    uint32_t *part, *triangle;
} carom_nearest_columns;

/** carom_signed_distance() for `count` points, which are rows of x y z. */
CAROM_API carom_status carom_signed_distance_batch(carom_context *context,
                                                   const carom_posed_shapes *shapes,
                                                   carom_view points, size_t count,
                                                   const carom_nearest_columns *columns);

/** carom_scene_signed_distance() for `count` points. */
CAROM_API carom_status carom_scene_signed_distance_batch(carom_context *context,
                                                         const carom_scene *scene, uint64_t mask,
                                                         carom_view points, size_t count,
                                                         const carom_nearest_columns *columns);

/** The rays of a batch. */
typedef struct carom_rays {
    carom_view origins, directions; /**< Rows of x y z. */
    carom_view max_lengths;         /**< Rows of one number. No `data` means no limit. */
} carom_rays;

/** Where to write the fields of carom_ray_hit. Each is NULL, or has room for every row. */
typedef struct carom_ray_hit_columns {
    uint32_t size;   /**< Set to sizeof(carom_ray_hit_columns). */
    uint32_t unused; /**< Leave at 0. */
    double *distance;
    carom_vec3 *point, *normal;
    carom_body *body;
    uint64_t *user;
    uint32_t *part, *triangle;
} carom_ray_hit_columns;

/** carom_raycast() for `count` rays. */
CAROM_API carom_status carom_raycast_batch(carom_context *context, const carom_posed_shapes *shapes,
                                           const carom_rays *rays, size_t count,
                                           const carom_ray_hit_columns *columns);

/** carom_scene_raycast() for `count` rays. */
CAROM_API carom_status carom_scene_raycast_batch(carom_context *context, const carom_scene *scene,
                                                 uint64_t mask, const carom_rays *rays,
                                                 size_t count,
                                                 const carom_ray_hit_columns *columns);

CAROM_END_DECLARATIONS

#endif
