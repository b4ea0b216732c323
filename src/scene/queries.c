/* The questions that a scene answers. */
#include "base/sort.h"
#include "scene/body_pair.h"
#include "scene/pair_cache.h"
#include "scene/watch.h"

enum { PAIRS_PER_TASK = 8 };

/* Its progress is counted against all pairs, since those that the boxes leave are not yet known. */
static carom_status search(carom_context *context, const matching *match, bool deep, double *reach,
                           match_visitor *visit, void *data)
{
    const double own = (double)match->scene->body_count;
    const double others = match->other == match->scene ? (own - 1) / 2
                          : match->other               ? (double)match->other->body_count
                                                       : 1;
    watch shared;
    crm_watch_start(&shared, context, 1);
    pace steps = {.shared = &shared, .deep = deep, .step = 1 / scalar_max(own * others, 1)};
    return crm_visit_matches(match, reach, crm_visit_paced, &(paced_visitor){&steps, visit, data});
}

carom_status carom_scene_collide(carom_context *context, const carom_scene *scene,
                                 const carom_against *against, double margin, bool *collides)
{
    REQUIRE(collides);
    *collides = true;
    matching match;
    TRY(crm_check_limit(margin, "margin"));
    TRY(crm_matching_start(scene, against, &match));
    double reach = scalar_max(margin, 0);
    TRY(search(context, &match, margin < 0, &reach, crm_stop_at_collision, &margin));
    *collides = reach < 0;
    return CAROM_OK;
}

/* Tests every pair that the boxes leave, on the context's threads. */
typedef struct survey {
    matching match;
    double reach;
    body_matches pairs;
    bool *within;
    carom_body_separation *gaps; /* For each pair, if they are to be measured. */
    keyed *order; /* The values are the pairs within reach, as they are to be reported. */
    size_t count;
    watch shared;
} survey;

static carom_status test_pair(const survey *s, size_t i)
{
    if (!s->gaps) return crm_bodies_collide(s->pairs.items[i], s->reach, &s->within[i]);
    TRY(crm_measure_bodies(s->pairs.items[i], s->reach, &s->gaps[i]));
    s->within[i] = s->gaps[i].separation.flags != CAROM_BEYOND_CUTOFF;
    return CAROM_OK;
}

static carom_status test_pairs(void *data, size_t begin, size_t end)
{
    survey *s = data;
    pace steps = {.shared = &s->shared, .deep = s->gaps || s->reach < 0, .step = 1};
    for (size_t i = begin; i < end; i++) {
        TRY(test_pair(s, i));
        TRY(crm_pace_pair(&steps, s->pairs.items[i]));
    }
    return CAROM_OK;
}

static carom_status run_survey(carom_context *context, survey *s, bool measuring)
{
    TRY(crm_list_matches(context, &s->match, scalar_max(s->reach, 0), &s->pairs));
    TRY(ALLOCATE(s->within, s->pairs.count));
    if (measuring) TRY(ALLOCATE(s->gaps, s->pairs.count));
    crm_watch_start(&s->shared, context, s->pairs.count);
    TRY(crm_watched_for(&s->shared, PAIRS_PER_TASK, test_pairs, s));

    size_t count = 0;
    TRY(ALLOCATE(s->order, s->pairs.count));
    for (size_t i = 0; i < s->pairs.count; i++)
        if (s->within[i]) s->order[count++] = (keyed){s->pairs.items[i].b->serial, i};
    TRY(crm_sort_keyed(s->order, count));
    for (size_t i = 0; i < count; i++)
        s->order[i].key = s->pairs.items[s->order[i].value].a->serial;
    s->count = count;
    return crm_sort_keyed(s->order, count);
}

static void survey_free(survey *s)
{
    carom_free(s->pairs.items);
    carom_free(s->within);
    carom_free(s->gaps);
    carom_free(s->order);
}

carom_status carom_scene_collisions(carom_context *context, const carom_scene *scene,
                                    const carom_against *against, double margin,
                                    carom_body_pairs *pairs)
{
    REQUIRE(pairs);
    pairs->count = 0;
    survey s = {.reach = margin};
    TRY(crm_check_limit(margin, "margin"));
    TRY(crm_matching_start(scene, against, &s.match));
    if (s.match.other == scene) return crm_collisions_within(context, scene, margin, pairs);
    carom_status status = run_survey(context, &s, false);
    if (status == CAROM_OK) status = LIST_RESERVE(pairs, s.count);
    for (size_t i = 0; status == CAROM_OK && i < s.count; i++)
        pairs->items[pairs->count++] = names_of(s.pairs.items[s.order[i].value]);
    survey_free(&s);
    return status;
}

carom_status carom_scene_distances(carom_context *context, const carom_scene *scene,
                                   const carom_against *against, double margin,
                                   carom_body_separations *separations)
{
    REQUIRE(separations);
    separations->count = 0;
    survey s = {.reach = margin};
    TRY(crm_check_limit(margin, "margin"));
    TRY(crm_matching_start(scene, against, &s.match));
    carom_status status = run_survey(context, &s, true);
    if (status == CAROM_OK) status = LIST_RESERVE(separations, s.count);
    for (size_t i = 0; status == CAROM_OK && i < s.count; i++)
        separations->items[separations->count++] = s.gaps[s.order[i].value];
    survey_free(&s);
    return status;
}

carom_status carom_scene_closest(carom_context *context, const carom_scene *scene,
                                 const carom_against *against, double cutoff,
                                 carom_body_separation *closest)
{
    REQUIRE(closest);
    TRY(crm_check_limit(cutoff, "cutoff"));
    matching match;
    TRY(crm_matching_start(scene, against, &match));
    closest_search best = closest_within(cutoff);
    double reach = scalar_max(cutoff, 0);
    TRY(search(context, &match, true, &reach, crm_keep_closest, &best));
    *closest = best.gap;
    return CAROM_OK;
}
