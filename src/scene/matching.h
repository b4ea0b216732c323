/* Which bodies of a scene are to be tested, against what, and how two of them stand. */
#ifndef CAROM_SCENE_MATCHING_H
#define CAROM_SCENE_MATCHING_H

#include "scene/scene.h"

typedef struct matching {
    const carom_scene *scene;
    const carom_scene *other; /* The same scene, a second one, or NULL for `outsider`. */
    scene_body outsider;
} matching;

typedef struct body_match {
    const scene_body *a, *b;
} body_match;

typedef LIST(body_match) body_matches;

static inline bool groups_meet(body_match pair)
{
    return filters_meet(&pair.a->options, &pair.b->options);
}

/* Whether two bodies of one scene pass its filters. Only the order with the earlier one first does.
 */
bool crm_bodies_match(body_match pair);

/* With the earlier body first. */
static inline body_match match_of_slots(const carom_scene *scene, carom_index_pair slots)
{
    const scene_body *a = &scene->bodies.items[slots.a], *b = &scene->bodies.items[slots.b];
    return a->serial < b->serial ? (body_match){a, b} : (body_match){b, a};
}

/* Checks a caller's arguments. */
carom_status crm_matching_start(const carom_scene *scene, const carom_against *against,
                                matching *match);

/* Told of a pair that passes the filters. It may shorten `*reach`; a negative one ends the search.
 */
typedef carom_status match_visitor(void *data, body_match pair, double *reach);

/* Visits each pair whose boxes are within `*reach`, one body's nearest neighbours first. */
carom_status crm_visit_matches(const matching *match, double *reach, match_visitor *visit,
                               void *data);

/* Lists each pair whose boxes are within `reach`, in no particular order. */
carom_status crm_list_matches(carom_context *context, const matching *match, double reach,
                              body_matches *pairs);

/* Fills an empty list with the same for one scene, as slots and before any filter. */
carom_status crm_slots_within(carom_context *context, const carom_scene *scene, double reach,
                              carom_index_pairs *pairs);

#endif
