#include "check/survey.h"

#include "base/sort.h"
#include "check/flush.h"
#include "check/motion.h"

/* Few cases may each be long, so they are dealt out singly. */
enum { CASES_PER_TASK = 8, MANY_CASES = 1024 };

/* What is judged once, for all the pairs that are like it. */
typedef struct test_case {
    body_match pair;
    double drift;
    verdict *outcome; /* NULL if they are far apart, as most are. */
    bool unproved;
} test_case;

typedef struct survey {
    const stage *place;
    body_matches near;
    keyed *order; /* Of the pairs that are tested: their numbers, and their place in `near`. */
    size_t tested;
    uint32_t *case_of; /* For each of those. */
    LIST(test_case) cases;
    dictionary likenesses;
    watch shared;
} survey;

static bool comes_first(const report *found, const carom_finding *a, const carom_finding *b)
{
    const double first = found->only_distance ? a->separation.distance : a->figure,
                 second = found->only_distance ? b->separation.distance : b->figure;
    return first != second ? first < second : pair_key(a->a, a->b) < pair_key(b->a, b->b);
}

static void offer_as_closest(report *found, carom_finding pair)
{
    if (found->shown.closest && !comes_first(found, &pair, &found->closest)) return;
    found->closest = crm_as_in_files(found->assembly, pair);
    found->shown.closest = &found->closest;
}

static carom_status find_case(survey *s, body_match pair, uint32_t *index)
{
    if (!crm_is_moving(s->place, pair)) {
        const likeness key = crm_likeness_of(pair);
        const dictionary_entry *known = crm_dictionary_find(&s->likenesses, &key, sizeof key);
        if (known) {
            test_case *like = &s->cases.items[ *index = (uint32_t)known->value];
            like->drift = scalar_max(like->drift, crm_drift_between(pair, like->pair));
            return CAROM_OK;
        }
        TRY(crm_dictionary_set(&s->likenesses, &key, sizeof key, s->cases.count));
    }
    *index = (uint32_t)s->cases.count;
    return LIST_PUSH(&s->cases, (test_case){.pair = pair});
}

/* Such a pair is left to the search for the closest. */
static bool passes_at_sight(const stage *place, body_match pair)
{
    return place->rules.tolerant && place->rules.clearance <= 0 && !crm_is_moving(place, pair) &&
           crm_are_parted_by_plane(place->rules.assembly, pair);
}

static carom_status list_cases(carom_context *context, survey *s)
{
    TRY(crm_list_matches(context, &s->place->match, fmax(s->place->rules.clearance, 0), &s->near));
    TRY(ALLOCATE(s->order, s->near.count));
    for (size_t i = 0; i < s->near.count; i++) {
        const body_match pair = s->near.items[i] = in_order(s->near.items[i]);
        if (crm_is_tested(s->place, pair) && !passes_at_sight(s->place, pair))
            s->order[s->tested++] = (keyed){pair_key(numbers_of(pair).a, numbers_of(pair).b), i};
    }
    TRY(crm_sort_keyed(s->order, s->tested));
    TRY(ALLOCATE(s->case_of, s->tested));
    for (size_t i = 0; i < s->tested; i++)
        TRY(find_case(s, s->near.items[s->order[i].value], &s->case_of[i]));
    return CAROM_OK;
}

static carom_status judge_cases(void *data, size_t begin, size_t end)
{
    survey *s = data;
    const terms *rules = &s->place->rules;
    pace steps = {.shared = &s->shared, .deep = true};
    for (test_case *own = s->cases.items + begin; own < s->cases.items + end; own++) {
        followed_pair moving = {s->place, own->pair, &steps, false};
        verdict outcome;
        TRY(crm_is_moving(s->place, own->pair)
                ? crm_first_failure(&moving, &outcome)
                : crm_judge(rules, own->pair, fmax(rules->clearance, 0), own->drift, &outcome));
        steps.done++;
        TRY(crm_pace_pair(&steps, own->pair));
        if (is_beyond_cutoff(&outcome)) continue;
        TRY(ALLOCATE(own->outcome, 1));
        *own->outcome = outcome;
        own->unproved = moving.unproved;
    }
    return CAROM_OK;
}

static carom_status collect(const survey *s, report *found)
{
    for (size_t i = 0; i < s->tested; i++) {
        const test_case *own = &s->cases.items[s->case_of[i]];
        if (!own->outcome) continue;
        const carom_finding pair = crm_carry_over(found->assembly, own->outcome->found, own->pair,
                                                  s->near.items[s->order[i].value]);
        if (own->outcome->fails)
            TRY(LIST_PUSH(&found->pairs, crm_as_in_files(found->assembly, pair)));
        else
            offer_as_closest(found, pair);
        if (own->unproved)
            TRY(WARN(&found->memory, &found->warnings,
                     "%s and %s count as failing, because the work ran out before their motion was "
                     "proved clear; a larger tolerance or a shorter duration takes less",
                     pair.name_a, pair.name_b));
    }
    return CAROM_OK;
}

carom_status crm_find_failures(carom_context *context, const stage *place, report *found)
{
    survey s = {.place = place};
    carom_status status = list_cases(context, &s);
    crm_watch_start(&s.shared, context, s.cases.count);
    if (status == CAROM_OK)
        status = crm_watched_for(&s.shared, s.cases.count > MANY_CASES ? CASES_PER_TASK : 1,
                                 judge_cases, &s);
    if (status == CAROM_OK) status = collect(&s, found);
    for (size_t i = 0; i < s.cases.count; i++) carom_free(s.cases.items[i].outcome);
    carom_free(s.near.items);
    carom_free(s.order);
    carom_free(s.case_of);
    carom_free(s.cases.items);
    crm_dictionary_free(&s.likenesses);
    return status;
}

typedef struct closest_search {
    const stage *place;
    report *found;
    carom_index_pairs failures;
    dictionary likenesses; /* Of the pairs that have been measured. */
    pace steps;
} closest_search;

/* A tie must be seen, so that the earlier pair wins it. */
static double reach_of(const report *found)
{
    if (!found->shown.closest) return INFINITY;
    return fmax(found->closest.separation.upper, 0) * (1 + AMPLE_ERROR);
}

static carom_status measure_nearby(void *data, body_match pair, double *reach)
{
    closest_search *s = data;
    report *found = s->found;
    pair = in_order(pair);
    if (!crm_is_tested(s->place, pair) || crm_has_pair(&s->failures, numbers_of(pair)))
        return CAROM_OK;
    followed_pair moving = {s->place, pair, &s->steps, false};
    verdict own;
    if (crm_is_moving(s->place, pair)) {
        TRY(crm_least_clearance(&moving, *reach, &own));
    } else {
        const likeness key = crm_likeness_of(pair);
        if (crm_dictionary_find(&s->likenesses, &key, sizeof key)) return CAROM_OK;
        TRY(crm_dictionary_set(&s->likenesses, &key, sizeof key, 0));
        TRY(crm_judge(&s->place->rules, pair, *reach, 0, &own));
    }
    if (!is_beyond_cutoff(&own)) offer_as_closest(found, own.found);
    *reach = reach_of(found);
    if (!found->only_distance && found->shown.closest && found->closest.collides) *reach = -1;
    if (moving.unproved)
        TRY(WARN(&found->memory, &found->warnings,
                 "%s and %s are clear, but the work ran out before their least clearance was found",
                 own.found.name_a, own.found.name_b));
    s->steps.done = fmin((double)pair.a->options.user / (double)found->shown.bodies, 1);
    return crm_pace_pair(&s->steps, pair);
}

carom_status crm_find_closest(carom_context *context, const stage *place, report *found)
{
    if (found->shown.closest && found->closest.collides) return CAROM_OK;
    watch shared;
    crm_watch_start(&shared, context, 1);
    closest_search s = {place, found, .steps = {.shared = &shared, .deep = true}};
    TRY(LIST_RESERVE(&s.failures, found->pairs.count));
    for (size_t i = 0; i < found->pairs.count; i++)
        s.failures.items[s.failures.count++] =
            (carom_index_pair){found->pairs.items[i].a, found->pairs.items[i].b};
    const carom_status status =
        crm_visit_matches(&place->match, &(double){reach_of(found)}, measure_nearby, &s);
    carom_free(s.failures.items);
    crm_dictionary_free(&s.likenesses);
    return status;
}
