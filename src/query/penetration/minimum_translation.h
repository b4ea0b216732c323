/* The search for the minimum translation vector (MTV): a short move of b that frees it from a.
 *
 * The search only asks whether a translation is free, and how far apart that leaves the two. Moving
 * back by just that gap cannot make them overlap, so every answer is a real touching position. */
#ifndef CAROM_QUERY_PENETRATION_MINIMUM_TRANSLATION_H
#define CAROM_QUERY_PENETRATION_MINIMUM_TRANSLATION_H

#include "query/penetration/deepest.h"

typedef struct mtv_search {
    const shape_pair *pair;
    double accuracy;
    double depth;        /* No translation is shorter than this. */
    double length;       /* Of the best so far; infinite before there is one. */
    vec3 shift;          /* The best, */
    pair_distance touch; /* how the shapes then touch, */
    vec3 lift;           /* and a slightly longer one that leaves a gap; zero if none is known. */
} mtv_search;

static inline mtv_search mtv_search_from(const shape_pair *pair, const depth_search *deepest)
{
    return (mtv_search){
        .pair = pair, .accuracy = deepest->accuracy, .depth = deepest->depth, .length = INFINITY};
}

/* Whether a translation has shown that no point can be deep enough to matter. */
static inline bool proves_depth(const mtv_search *e, const depth_search *deepest)
{
    return e->length <= depth_of_interest(deepest);
}

/* Tries the directions that a search for depth has suggested. */
void crm_mtv_by_leads(mtv_search *e, const depth_search *deepest);

/* Makes sure that there is an answer, and that it is no longer than for the shapes' hulls. */
carom_status crm_mtv_by_hulls(mtv_search *e);

/* Tries directions all around. */
void crm_mtv_anywhere(mtv_search *e);

/* Pushes b out at its deepest point again and again. This finds the way out of a corner, and a
 * position in which it fits exactly. */
carom_status crm_mtv_by_pushing(mtv_search *e, const depth_search *deepest);

/* For shapes that merely touch: a direction in which a tiny step frees them, if there is one. */
void crm_mtv_by_step(mtv_search *e, const depth_search *deepest);

#endif
