/* The questions that a scene answers. */
#include "base/parallel.h"
#include "base/sort.h"
#include "query/separation.h"
#include "scene/matching.h"

enum { PAIRS_PER_TASK = 8 };

static shape_pair shapes_of(body_match pair)
{
    return crm_pair_of(pair.a->shape, &pair.a->at, pair.b->shape, &pair.b->at);
}

static carom_body_pair names_of(body_match pair)
{
    return (carom_body_pair){pair.a->handle, pair.b->handle, pair.a->options.user,
                             pair.b->options.user};
}

/* Rounded up, so that no sum with it falls short. */
static double padding_of(body_match pair)
{
    return (pair.a->options.padding + pair.b->options.padding) * (1 + 0x1p-50);
}

static carom_status bodies_collide(body_match pair, double margin, bool *collides)
{
    const shape_pair shapes = shapes_of(pair);
    return crm_pair_collides(&shapes, margin + padding_of(pair), NULL, collides);
}

static carom_status measure(body_match pair, double cutoff, carom_body_gap *gap)
{
    const shape_pair shapes = shapes_of(pair);
    const double padding_a = pair.a->options.padding, padding_b = pair.b->options.padding;
    carom_separation *s = &gap->separation;
    gap->bodies = names_of(pair);
    TRY(crm_pair_separation(&shapes, cutoff + padding_of(pair), NULL, s));
    s->lower -= padding_of(pair);
    s->distance -= padding_a + padding_b;
    s->upper -= (padding_a + padding_b) * (1 - 0x1p-50);
    s->point_a = along(s->point_a, s->normal, padding_a);
    s->point_b = along(s->point_b, s->normal, -padding_b);
    if (!(s->flags & CAROM_WIDE_BOUNDS))
        s->deepest = along(s->deepest, s->normal, (padding_a - padding_b) / 2);
    return CAROM_OK;
}

static carom_status stop_at_collision(void *data, body_match pair, double *reach)
{
    bool collides = true;
    TRY(bodies_collide(pair, *(const double *)data, &collides));
    if (collides) *reach = -1;
    return CAROM_OK;
}

carom_status carom_scene_collide(const carom_scene *scene, const carom_against *against,
                                 double margin, bool *collides)
{
    REQUIRE(collides);
    *collides = true;
    matching match;
    TRY(crm_check_limit(margin, "margin"));
    TRY(crm_matching_start(scene, against, &match));
    double reach = scalar_max(margin, 0);
    TRY(crm_visit_matches(&match, &reach, stop_at_collision, &margin));
    *collides = reach < 0;
    return CAROM_OK;
}

/* Tests every pair that the boxes leave, on the context's threads. */
typedef struct survey {
    matching match;
    double reach;
    body_matches pairs;
    bool *within;
    carom_body_gap *gaps; /* For each pair, if they are to be measured. */
    keyed *order;         /* The values are the pairs within reach, as they are to be reported. */
    size_t count;
} survey;

static carom_status test_pairs(void *data, size_t begin, size_t end)
{
    const survey *s = data;
    for (size_t i = begin; i < end; i++) {
        if (!s->gaps) {
            TRY(bodies_collide(s->pairs.items[i], s->reach, &s->within[i]));
            continue;
        }
        TRY(measure(s->pairs.items[i], s->reach, &s->gaps[i]));
        s->within[i] = s->gaps[i].separation.flags != CAROM_BEYOND_CUTOFF;
    }
    return CAROM_OK;
}

static carom_status run_survey(carom_context *context, survey *s, bool measuring)
{
    TRY(crm_list_matches(context, &s->match, scalar_max(s->reach, 0), &s->pairs));
    TRY(ALLOCATE(s->within, s->pairs.count));
    if (measuring) TRY(ALLOCATE(s->gaps, s->pairs.count));
    TRY(crm_parallel_for(context, s->pairs.count, PAIRS_PER_TASK, test_pairs, s));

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
    carom_status status = run_survey(context, &s, false);
    if (status == CAROM_OK) status = LIST_RESERVE(pairs, s.count);
    for (size_t i = 0; status == CAROM_OK && i < s.count; i++)
        pairs->items[pairs->count++] = names_of(s.pairs.items[s.order[i].value]);
    survey_free(&s);
    return status;
}

carom_status carom_scene_distances(carom_context *context, const carom_scene *scene,
                                   const carom_against *against, double clearance,
                                   carom_body_gaps *gaps)
{
    REQUIRE(gaps);
    gaps->count = 0;
    survey s = {.reach = clearance};
    TRY(crm_check_limit(clearance, "clearance"));
    TRY(crm_matching_start(scene, against, &s.match));
    carom_status status = run_survey(context, &s, true);
    if (status == CAROM_OK) status = LIST_RESERVE(gaps, s.count);
    for (size_t i = 0; status == CAROM_OK && i < s.count; i++)
        gaps->items[gaps->count++] = s.gaps[s.order[i].value];
    survey_free(&s);
    return status;
}

typedef struct closest_search {
    double cutoff;
    body_match pair; /* The best so far; NULL before there is one. */
    carom_body_gap gap;
} closest_search;

/* Ties go to the earlier pair, so the answer does not depend on the state of the trees. */
static bool beats(const closest_search *best, body_match pair, double distance)
{
    if (!best->pair.a) return true;
    if (distance != best->gap.separation.distance) return distance < best->gap.separation.distance;
    return pair.a != best->pair.a ? pair.a->serial < best->pair.a->serial
                                  : pair.b->serial < best->pair.b->serial;
}

static carom_status keep_closest(void *data, body_match pair, double *reach)
{
    closest_search *best = data;
    carom_body_gap gap;
    TRY(measure(pair, best->cutoff, &gap));
    if (gap.separation.flags == CAROM_BEYOND_CUTOFF || !beats(best, pair, gap.separation.distance))
        return CAROM_OK;
    const double width = shapes_of(pair).error + 0x1p-48 * padding_of(pair);
    *best = (closest_search){scalar_min(best->cutoff, gap.separation.distance + width), pair, gap};
    *reach = scalar_max(best->cutoff, 0);
    return CAROM_OK;
}

carom_status carom_scene_closest(const carom_scene *scene, const carom_against *against,
                                 double cutoff, carom_body_gap *closest)
{
    REQUIRE(closest);
    TRY(crm_check_limit(cutoff, "cutoff"));
    matching match;
    TRY(crm_matching_start(scene, against, &match));
    closest_search best = {.cutoff = cutoff, .gap.separation = separation_beyond(cutoff)};
    double reach = scalar_max(cutoff, 0);
    TRY(crm_visit_matches(&match, &reach, keep_closest, &best));
    *closest = best.gap;
    return CAROM_OK;
}
