/* Two posed shapes, as a query sees them: in a's frame, each measured from its own centre. */
#ifndef CAROM_QUERY_PAIR_H
#define CAROM_QUERY_PAIR_H

#include "carom/query.h"
#include "math/pose.h"
#include "shape/shape.h"

typedef struct shape_pair {
    const carom_shape *a, *b;
    transform b_to_a;
    transform a_to_world;
    /* A bound on what rounding adds to a distance between the two: in posing, and in the few dozen
     * operations that find two closest points. It does not grow with the distance from the origin.
     */
    double error;
} shape_pair;

shape_pair crm_pair_of(const carom_shape *a, const placement *at_a, const carom_shape *b,
                       const placement *at_b);

/* The same from a caller's arguments, which it checks. */
carom_status crm_pair_from(const carom_shape *a, const carom_pose *pose_a, const carom_shape *b,
                           const carom_pose *pose_b, shape_pair *pair);

/* Checks a length that must be at least zero, and may be infinite. */
carom_status crm_check_reach(double reach, const char *name);

/* A lower bound on the distance, from the bounding spheres. */
static inline double sphere_gap(const shape_pair *pair)
{
    return norm(pair->b_to_a.origin) - pair->a->radius - pair->b->radius - 2 * pair->error;
}

static inline carom_separation separation_beyond(double lower)
{
    return (carom_separation){.distance = INFINITY,
                              .lower = lower,
                              .upper = INFINITY,
                              .normal = {0, 0, 1},
                              .triangle_a = CAROM_NO_INDEX,
                              .triangle_b = CAROM_NO_INDEX,
                              .flags = CAROM_BEYOND_CUTOFF};
}

/* These are carom_collide() and carom_distance() after their checks. */
bool crm_pair_collides(const shape_pair *pair, double margin);
carom_separation crm_pair_separation(const shape_pair *pair, double cutoff);

#endif
