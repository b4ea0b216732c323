/* Continuous collision detection (CCD): the time of impact of a moving shape with another, or with
 * a deforming element. */
#ifndef CAROM_QUERY_TIME_OF_IMPACT_IMPACT_H
#define CAROM_QUERY_TIME_OF_IMPACT_IMPACT_H

#include "query/time_of_impact/motion.h"

typedef struct impact_goal {
    double clearance; /* The caller adds the blur of a level set, if that is to count. */
    double horizon;
    bool skip_resting;
    bool slides;        /* It also passes a later touch that does not go on to overlap. */
    double slack;       /* How much nearer resting things may come; 0 for the public default. */
    double resting_gap; /* A start within this of the clearance counts as resting too. */
    double most_lift;   /* If more than 0, how far a resting b may be moved out to be swept. */
    /* If more than 0: the effort for sliding a b that cannot be lifted, for a caller that has
     * another way to go on. */
    double sliding_effort;
} impact_goal;

/* Checks a caller's options. */
carom_status crm_read_impact_options(const carom_impact_options *options, impact_goal *goal);

static inline carom_impact no_impact(void)
{
    return (carom_impact){.time = INFINITY,
                          .distance = INFINITY,
                          .normal = {0, 0, 1},
                          .part_a = CAROM_NO_INDEX,
                          .part_b = CAROM_NO_INDEX,
                          .triangle_a = CAROM_NO_INDEX,
                          .triangle_b = CAROM_NO_INDEX};
}

/* These fail only for lack of memory, which only a start in overlap needs. */
carom_status crm_shape_impact(const moving_shape *a, const moving_shape *b, impact_goal goal,
                              carom_impact *impact);

/* The element is `b`: a triangle, whose corners may be equal. With a horizon of 0 this only
 * measures it. In a concave shape, its depth is that of its deepest corner. */
carom_status crm_element_impact(const moving_shape *a, const vec3 before[3], const vec3 after[3],
                                impact_goal goal, carom_impact *impact);

#endif
