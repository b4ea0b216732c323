/* The verdict and the signed distance for any two shapes. */
#ifndef CAROM_QUERY_DISTANCE_SEPARATION_H
#define CAROM_QUERY_DISTANCE_SEPARATION_H

#include "query/pair.h"

typedef struct pair_answer {
    pair_distance found; /* If `lower` is above the cutoff, nothing else is known. */
    vec3 deepest;
    /* Where concave shapes meet: a translation of b, not much longer than the depth, that leaves a
     * small gap. Zero if none was found. */
    vec3 lift;
    bool depth_unknown;
    double parameters[2]; /* Of two swept shapes. */
    warm_start *warm;     /* Optional, for convex shapes. */
} pair_answer;

/* `result->found` starts with any hint. */
carom_status crm_separate(const shape_pair *pair, double cutoff, pair_answer *result);

/* The same with no hint but `cache`, which may be NULL. */
carom_status crm_separate_cached(const shape_pair *pair, double cutoff, carom_cache *cache,
                                 pair_answer *result);

/* For shapes that are not both convex, and whose `found` says that they meet. */
carom_status crm_separate_concave(const shape_pair *pair, pair_answer *result);

/* For a pair with at least one half-space. */
pair_distance crm_halfspace_distance(const shape_pair *pair);

/* The public form of a result, in the world frame. */
carom_separation crm_publish(const shape_pair *pair, const pair_answer *result, double cutoff);

static inline carom_separation separation_beyond(double lower)
{
    return (carom_separation){.distance = INFINITY,
                              .lower = lower,
                              .upper = INFINITY,
                              .normal = {0, 0, 1},
                              .part_a = CAROM_NO_INDEX,
                              .part_b = CAROM_NO_INDEX,
                              .triangle_a = CAROM_NO_INDEX,
                              .triangle_b = CAROM_NO_INDEX,
                              .flags = CAROM_BEYOND_CUTOFF,
                              .u = -1,
                              .v = -1};
}

/* These are carom_collide_cached() and carom_distance_cached() after their checks. */
carom_status crm_pair_collides(const shape_pair *pair, double margin, carom_cache *cache,
                               bool *collides);
carom_status crm_pair_separation(const shape_pair *pair, double cutoff, carom_cache *cache,
                                 carom_separation *result);

#endif
