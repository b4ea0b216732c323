#include "scene/body_pair.h"

static shape_pair shapes_of(body_match pair)
{
    return crm_pair_of(pair.a->shape, &pair.a->at, pair.b->shape, &pair.b->at);
}

/* Rounded up, so that no sum with it falls short. */
static double padding_of(body_match pair)
{
    return (pair.a->options.padding + pair.b->options.padding) * ROUND_UP;
}

carom_status crm_bodies_collide(body_match pair, double margin, bool *collides)
{
    const shape_pair shapes = shapes_of(pair);
    return crm_pair_collides(&shapes, margin + padding_of(pair), NULL, collides);
}

carom_status crm_measure_bodies(body_match pair, double cutoff, carom_body_separation *gap)
{
    const shape_pair shapes = shapes_of(pair);
    const double padding_a = pair.a->options.padding, padding_b = pair.b->options.padding;
    carom_separation *s = &gap->separation;
    gap->bodies = names_of(pair);
    TRY(crm_pair_separation(&shapes, cutoff + padding_of(pair), NULL, s));
    s->lower -= padding_of(pair);
    s->distance -= padding_a + padding_b;
    s->upper -= (padding_a + padding_b) * ROUND_DOWN;
    s->point_a = along(s->point_a, s->normal, padding_a);
    s->point_b = along(s->point_b, s->normal, -padding_b);
    if (!(s->flags & CAROM_WIDE_BOUNDS))
        s->deepest = along(s->deepest, s->normal, (padding_a - padding_b) / 2);
    return CAROM_OK;
}

carom_status crm_stop_at_collision(void *margin, body_match pair, double *reach)
{
    bool collides = true;
    TRY(crm_bodies_collide(pair, *(const double *)margin, &collides));
    if (collides) *reach = -1;
    return CAROM_OK;
}

/* Ties go to the earlier pair, so the answer does not depend on the state of the trees. */
static bool beats(const closest_search *best, body_match pair, double distance)
{
    if (!best->pair.a) return true;
    if (distance != best->gap.separation.distance) return distance < best->gap.separation.distance;
    return pair.a != best->pair.a ? pair.a->serial < best->pair.a->serial
                                  : pair.b->serial < best->pair.b->serial;
}

carom_status crm_keep_closest(void *search, body_match pair, double *reach)
{
    closest_search *best = search;
    carom_body_separation gap;
    TRY(crm_measure_bodies(pair, best->cutoff, &gap));
    if (gap.separation.flags == CAROM_BEYOND_CUTOFF || !beats(best, pair, gap.separation.distance))
        return CAROM_OK;
    const double width = shapes_of(pair).error + ROUNDINGS(32) * padding_of(pair);
    *best = (closest_search){scalar_min(best->cutoff, gap.separation.distance + width), pair, gap};
    *reach = scalar_max(best->cutoff, 0);
    return CAROM_OK;
}
