/* The signed distance between two convex bodies, with bounds that hold it.
 *
 * Every bound has a witness that does not depend on how it was found. Any direction gives a lower
 * bound: the gap between the two support planes. Any two points give an upper bound, and so does a
 * ball inside the bodies' Minkowski difference. Rounding can therefore slow a search, or leave its
 * bounds wide, but cannot make them wrong. */
#ifndef CAROM_CONVEX_DISTANCE_H
#define CAROM_CONVEX_DISTANCE_H

#include "base/kernel.h"
#include "convex/convex.h"
#include "math/pose.h"

typedef struct convex_pair {
    const convex_body *a, *b;
    const transform *b_to_a;
    double error; /* A bound on the rounding of the pose, and of a few dozen operations more. */
} convex_pair;

/* In a's frame. */
typedef struct convex_distance {
    double distance, lower, upper;
    vec3 normal, point_a, point_b;
} convex_distance;

static inline vec3 middle_of(const convex_distance *gap)
{
    return scaled(add(gap->point_a, gap->point_b), 0.5);
}

enum { TRAIL_CORNERS = 20, TRAIL_FACES = 2 * TRAIL_CORNERS - 4 };

/* The polytope that measured an overlap: the direction in which each of its corners was found, and
 * its faces, anticlockwise from outside. It is a hint, and has no faces if it was too large. */
typedef struct epa_trail {
    vec3 directions[TRAIL_CORNERS];
    uint8_t faces[TRAIL_FACES][3];
    uint8_t corner_count, face_count;
} epa_trail;

/* The directions in which a search found its last simplex, oldest first. Another search between the
 * same bodies can try them all at once. Each must be of unit length, to within a few roundings. */
typedef struct warm_start {
    vec3 directions[4];
    uint32_t count;
    epa_trail *trail; /* Optional; it is written only if EPA runs. */
} warm_start;

/* A search that stops early leaves only the bounds. */
typedef struct distance_goal {
    double cutoff;    /* It may stop once `lower` is above this, */
    double enough;    /* or once `upper` is at most this, give or take the error. */
    vec3 guess;       /* At the normal; zero for none. */
    warm_start *warm; /* Optional; it is read, and then replaced. */
} distance_goal;

static inline distance_goal goal_within(double cutoff)
{
    return (distance_goal){.cutoff = cutoff, .enough = -INFINITY};
}

/* Fails only for lack of memory, which only curved bodies or large hulls in overlap need. */
DECLARE_KERNEL(carom_status, crm_convex_distance, const convex_pair *pair,
               const distance_goal *goal, convex_distance *gap);

/* What the bounds on a distance between flat-sided cores may differ by, as a part of their radii.
 */
#define FLAT_TOLERANCE 0x1p-36

#endif
