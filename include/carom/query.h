/** @file
 * Questions about two posed shapes of any types. They need no set-up, and any thread may ask them.
 *
 * The *signed distance* is the gap between shapes that are apart. In overlap it is minus the length
 * of a translation that leaves them only touching: the shortest for convex shapes, and otherwise
 * the shortest found, which is never longer than for their hulls.
 *
 * Touching counts, and doubt means contact. The *accuracy* of an answer is 1e-9 of the larger
 * finite size, or 1e-6 with a cylinder, a cone, an ellipsoid, or a swept or revolved shape, plus
 * the rounding of the offset between the two. A level set adds its error on either side. Their
 * distance from the origin does not matter.
 *
 * Each call gives CAROM_INVALID_INPUT for a NULL shape, an invalid pose or a NaN, and may give
 * CAROM_OUT_OF_MEMORY while it measures an overlap. */
#ifndef CAROM_QUERY_H
#define CAROM_QUERY_H

#include "carom/shape.h"

CAROM_BEGIN_DECLARATIONS

/** Tells whether two shapes come within `margin` of each other. One inside a solid does.
 *
 * @param margin         A negative one lets them overlap, as far as that is proved shallower.
 * @param[out] collides  True if the signed distance is at most `margin`; false if it exceeds that
 * by more than the accuracy. After a failure it is true.
 */
CAROM_API carom_status carom_collide(const carom_shape *a, const carom_pose *pose_a,
                                     const carom_shape *b, const carom_pose *pose_b, double margin,
                                     bool *collides);

/** The `flags` of a carom_separation. */
enum {
    /** `lower` and `upper` are farther apart than the accuracy, as is usual where concave shapes
     * overlap. They still hold the true value, and the translation still separates the shapes. */
    CAROM_WIDE_BOUNDS = 1,
    /** The search stopped because `lower` passed the cutoff. `distance` and `upper` are infinite,
     * and the other fields mean nothing. */
    CAROM_BEYOND_CUTOFF = 2,
    /** A concave overlap may be far deeper than `-upper` suggests: surfaces cross, which they can
     * do at no depth, or the search ran out of work. The bounds still hold. */
    CAROM_DEPTH_UNKNOWN = 4
};

/** How two shapes stand to each other. They collide when `lower <= 0`, and moving `b` by
 * `-distance * normal` leaves them touching. Two half-spaces that no translation separates have a
 * distance of minus infinity. */
typedef struct carom_separation {
    double distance;
    /** Hold both `distance` and the true value. Where concave shapes overlap, `-upper` is a proven
     * least depth: at least 90% of the depth of the deepest point of either inside the other. */
    double lower, upper;
    carom_vec3 normal;           /**< A unit vector from `a` towards `b`. */
    carom_vec3 point_a, point_b; /**< On the shapes; `point_b - point_a = distance * normal`. */
    /** Where the overlap is deepest, or else the middle of the gap. */
    carom_vec3 deepest;
    /** Where the points lie: CAROM_NO_INDEX unless it is a compound's part, or a mesh's triangle.
     */
    uint32_t part_a, part_b, triangle_a, triangle_b;
    uint32_t flags; /**< Any of the three above. */
    uint32_t unused;
    /** Where `a` or `b` is a swept shape, the parameter of its sphere that is nearest to the other
     * shape or, in overlap, deepest in it. Otherwise -1. */
    double u, v;
    uint64_t reserved[4];
} carom_separation;

/** Finds the signed distance between two shapes, with its direction and points.
 *
 * @param cutoff  The search may stop once `lower` passes it. INFINITY always gives the distance.
 * @param[out] separation  Untouched after a failure.
 */
CAROM_API carom_status carom_distance(const carom_shape *a, const carom_pose *pose_a,
                                      const carom_shape *b, const carom_pose *pose_b, double cutoff,
                                      carom_separation *separation);

/** What one query leaves for the next about the same two shapes. Start it zeroed, and give each
 * pair and thread its own. It is only a hint: whatever it holds, the guarantees are the same. */
typedef struct carom_cache {
    uint64_t opaque[24];
} carom_cache;

/** carom_collide() and carom_distance(), but faster while the poses change slowly. `cache` may be
 * NULL. */
CAROM_API carom_status carom_collide_cached(const carom_shape *a, const carom_pose *pose_a,
                                            const carom_shape *b, const carom_pose *pose_b,
                                            double margin, carom_cache *cache, bool *collides);
CAROM_API carom_status carom_distance_cached(const carom_shape *a, const carom_pose *pose_a,
                                             const carom_shape *b, const carom_pose *pose_b,
                                             double cutoff, carom_cache *cache,
                                             carom_separation *separation);

/** A corner of a patch in which two shapes touch, overlap or come close. */
typedef struct carom_contact {
    carom_vec3 point_a, point_b; /**< On the shapes; `point_b - point_a = distance * normal`. */
    carom_vec3 normal;           /**< A unit vector from `a` towards `b`, one for each patch. */
    double distance;             /**< Negative in overlap. */
    /** Stays the same while the same features of the two shapes meet. It is unique within a pair.
     */
    uint64_t id;
    uint64_t row;                                    /**< Of the pair, in a batch. */
    uint32_t patch;                                  /**< Counts from 0 for each pair. */
    uint32_t part_a, part_b, triangle_a, triangle_b; /**< As in carom_separation. */
    uint32_t reserved[3];
} carom_contact;

/** A list, used as carom_index_pairs is. */
typedef struct carom_contact_list {
    carom_contact *items;
    size_t count, capacity;
} carom_contact_list;

/** Finds the corners of the patches in which two shapes come within `margin`: up to four for each,
 * its deepest point first. There is at least one contact exactly if the shapes collide.
 *
 * @param margin  At least 0, and finite.
 */
CAROM_API carom_status carom_contacts(const carom_shape *a, const carom_pose *pose_a,
                                      const carom_shape *b, const carom_pose *pose_b, double margin,
                                      carom_contact_list *contacts);

/** carom_contacts(), but faster for two convex shapes whose poses change slowly. `cache` may be
 * NULL, or the one that carom_distance_cached() has for the pair. */
CAROM_API carom_status carom_contacts_cached(const carom_shape *a, const carom_pose *pose_a,
                                             const carom_shape *b, const carom_pose *pose_b,
                                             double margin, carom_cache *cache,
                                             carom_contact_list *contacts);

CAROM_END_DECLARATIONS

#endif
