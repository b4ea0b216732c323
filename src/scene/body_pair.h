/* How two bodies stand to each other, with their padding counted as part of them. */
#ifndef CAROM_SCENE_BODY_PAIR_H
#define CAROM_SCENE_BODY_PAIR_H

#include "query/distance/separation.h"
#include "scene/matching.h"

static inline carom_body_pair names_of(body_match pair)
{
    return (carom_body_pair){pair.a->handle, pair.b->handle, pair.a->options.user,
                             pair.b->options.user};
}

carom_status crm_bodies_collide(body_match pair, double margin, bool *collides);
carom_status crm_measure_bodies(body_match pair, double cutoff, carom_body_separation *gap);

/* A match_visitor, whose data is a margin. It ends the search at the first pair within that. */
carom_status crm_stop_at_collision(void *margin, body_match pair, double *reach);

typedef struct closest_search {
    double cutoff;
    body_match pair; /* The best so far; NULL before there is one. */
    carom_body_separation gap;
} closest_search;

static inline closest_search closest_within(double cutoff)
{
    return (closest_search){.cutoff = cutoff, .gap.separation = separation_beyond(cutoff)};
}

/* A match_visitor, whose data is a closest_search. */
carom_status crm_keep_closest(void *search, body_match pair, double *reach);

#endif
