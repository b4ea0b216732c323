/* The Minkowski difference b - a of two cores, on which the searches run.
 * It is scaled to lie within the unit ball, and so are the lengths here, except for `on_a`. */
#ifndef CAROM_CONVEX_MINKOWSKI_H
#define CAROM_CONVEX_MINKOWSKI_H

#include "convex/distance.h"

typedef struct difference {
    convex_pair pair;
    double scale;
    double touching;  /* A gap this small is as good as none. */
    double tolerance; /* The same, or more if a core is curved. */
} difference;

LANE_INLINE difference difference_of(const convex_pair *pair)
{
    const double radii = pair->a->radius + pair->b->radius;
    const double scale = 1 / (radii + norm(pair->b_to_a->origin) + TINY_LENGTH);
    const double touching = (FLAT_TOLERANCE * radii + pair->error) * scale;
    const double curves = pair->a->curve_tolerance + pair->b->curve_tolerance;
    return (difference){*pair, scale, touching, touching + curves * scale};
}

typedef struct corner {
    vec3 point, on_a;
} corner;

/* The point that is least far along `normal`. Its height there is a lower bound on the distance. */
LANE_INLINE corner lowest_corner(const difference *d, vec3 normal)
{
    const transform *frame = d->pair.b_to_a;
    const vec3 on_a = core_support(d->pair.a, normal);
    const vec3 on_b = core_support(d->pair.b, negated(projected(normal, frame->axes)));
    return (corner){scaled(sub(transform_point(frame, on_b), on_a), d->scale), on_a};
}

/* A search between two cores, as far as it has come. */
typedef struct core_distance {
    double distance, lower, upper;
    vec3 normal, on_a;
    /* Four corners hold the origin. Fewer are those around `on_a`. */
    corner simplex[4];
    int corners;
} core_distance;

/* Grows the cores into their bodies, and allows for rounding. */
LANE_INLINE convex_distance distance_of_bodies(const difference *d, const core_distance *cores)
{
    const double unit = 1 / d->scale, rounding = d->pair.a->rounding + d->pair.b->rounding;
    const double distance = cores->distance * unit - rounding;
    const vec3 point_a = along(cores->on_a, cores->normal, d->pair.a->rounding);
    return (convex_distance){distance,
                             scalar_min(cores->lower * unit - rounding, distance) - d->pair.error,
                             scalar_max(cores->upper * unit - rounding, distance) + d->pair.error,
                             cores->normal,
                             point_a,
                             along(point_a, cores->normal, distance)};
}

/* Searches again from `gap->normal`, slowly and in double_double precision. Returns whether the
 * cores come within `enough`, which is at least `touching`. */
bool crm_gjk_precise(const difference *d, double cutoff, double enough, core_distance *gap);

/* For two cores of CORE_BOX. Returns false unless they overlap, and it is sure by how much. */
DECLARE_KERNEL(bool, crm_sat_depth, const difference *d, core_distance *gap);

/* Measures cores that a search has found to touch or overlap. The limits are as in distance_goal.
 * `warm` is NULL, or what that search left. */
DECLARE_KERNEL(carom_status, crm_epa, const difference *d, double cutoff, double enough,
               const warm_start *warm, core_distance *gap);

#endif
