/* Whether two cores overlap, by Minkowski portal refinement (MPR; Snethen, 2008), with a pair in
 * each lane.
 *
 * A ray runs from a point inside the difference through the origin. A triangle of corners, the
 * portal, is first turned until the ray passes through it, and then pushed out until the origin is
 * behind it or beyond a support plane. Both phases are one step here, which has no branch and no
 * division. Lanes that are too close to call are left for gjk.h, whose conventions these are. */
#ifndef CAROM_CONVEX_MPR_H
#define CAROM_CONVEX_MPR_H

#include "convex/gjk.h"

enum { MAX_MPR_ROUNDS = 24 };

typedef struct mpr_lanes {
    dvec3 inner, corners[3];
    dvec3 direction; /* Of any length. */
    doubles doubt;   /* The square of how far a plane must be from the origin to be sure of. */
    double_mask live, found; /* `found` once the ray passes through the portal. */
    unsigned beyond;
} mpr_lanes;

LANE_INLINE void aim_portal(mpr_lanes *p, dvec3 direction)
{
    p->direction = direction;
    p->live &= lane_less(doubles_splat(TINY_SCALE), squared(direction));
}

LANE_INLINE void mpr_start(mpr_lanes *p, dvec3 inner, doubles error, double_mask live)
{
    p->inner = p->corners[0] = p->corners[1] = p->corners[2] = inner;
    p->doubt = error * error;
    p->live = live;
    p->found = is_positive(doubles_splat(0));
    p->beyond = 0;
    aim_portal(p, inner);
}

LANE_INLINE void mpr_advance(mpr_lanes *p, dvec3 newest, int round)
{
    const doubles height = dot(newest, p->direction);
    const double_mask clear =
        p->live & lane_less(p->doubt * squared(p->direction), height * height);
    p->beyond |= doubles_bits(clear & is_positive(height));
    p->live = doubles_unless(clear, is_positive(height));
    dvec3 *c = p->corners;
    if (round == 0) {
        c[0] = newest;
        aim_portal(p, cross(p->inner, newest));
        return;
    }
    if (round == 1) {
        c[1] = newest;
    } else {
        const dvec3 across = cross(newest, p->inner);
        const double_mask ahead[2] = {is_positive(dot(c[0], across)),
                                      is_positive(dot(c[1], across))};
        const double_mask third_behind = p->found & is_positive(-dot(c[2], across));
        const double_mask third = doubles_unless(p->live & ahead[0], ahead[1]);
        const double_mask second = doubles_unless(p->live, ahead[0] | third_behind);
        c[0] = choose(doubles_unless(p->live, second | third), newest, c[0]);
        c[1] = choose(second, newest, c[1]);
        c[2] = choose(third, newest, c[2]);
        p->found |= third;
    }
    aim_portal(p, cross(sub(c[1], c[2]), sub(c[0], c[2])));
    p->live = doubles_unless(p->live, p->found & is_positive(-dot(p->direction, c[0])));
}

/* The lanes in which the origin is surely inside a tetrahedron within the unit ball. */
LANE_INLINE unsigned surely_enclose(dvec3 apex, const dvec3 base[3])
{
    const dvec3 first = cross(apex, base[0]), last = cross(base[1], base[2]);
    const doubles a = dot(base[0], last), b = -dot(apex, last);
    const doubles c = dot(base[2], first), d = -dot(base[1], first);
    const doubles least = lane_min(lane_min(a, b), lane_min(c, d));
    const doubles most = lane_max(lane_max(a, b), lane_max(c, d));
    return doubles_bits(lane_less(doubles_splat(ROUNDINGS(32)), lane_max(least, -most)));
}

#endif
