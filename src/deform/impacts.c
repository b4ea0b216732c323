/* The impacts of a step: the first, and all. */
#include "base/parallel.h"
#include "deform/pairs.h"
#include "deform/resting.h"

static const double SAFE_SHARE = 0.9;

typedef struct impact_rules {
    bool first_only;
    resting_contacts resting;
} impact_rules;

static bool is_earlier(const carom_feature_pair *a, const carom_feature_pair *b)
{
    return a->time != b->time ? a->time < b->time : crm_compare_features(a, b) < 0;
}

static carom_status keep_impact(feature_search *search, const feature *first, const feature *second)
{
    const feature_pairing *pairing = search->pairing;
    const impact_rules *rules = search->data;
    const moving_pair pair = moving_pair_of(pairing, first, second);
    feature_impact impact;
    if (!crm_feature_impact(&pair, search->reach, search->horizon, &impact)) return CAROM_OK;
    if (crm_keeps_resting(&rules->resting, search, first, second, &impact)) return CAROM_OK;
    const carom_feature_pair made = crm_describe_features(
        &pair, &impact, (pair_names){first, second, pairing->within, pairing->exchanged, false});
    carom_feature_pairs *found = search->found;
    if (!rules->first_only) return LIST_PUSH(found, made);
    search->horizon = made.time;
    if (found->count == 0) return LIST_PUSH(found, made);
    if (is_earlier(&made, found->items)) found->items[0] = made;
    return CAROM_OK;
}

static void take_first(carom_feature_pairs *found, carom_feature_pair *first)
{
    for (size_t i = 0; i < found->count; i++)
        if (is_earlier(&found->items[i], first)) *first = found->items[i];
    found->count = 0;
}

/* Tasks run in waves that double, and each wave starts from the horizon that the earlier ones left.
 * So the threads have no say in what is looked at. */
static carom_status search_in_waves(const surface_query *query, feature_search search,
                                    carom_feature_pairs *found, carom_feature_pair *first)
{
    feature_pairing pairings[MAX_PAIRINGS];
    const int count = crm_list_pairings(query, FOR_IMPACTS, pairings);
    for (int i = 0; i < count; i++) {
        search.pairing = &pairings[i];
        const size_t leaves = pairings[i].sets[0]->leaf_count;
        for (size_t begin = 0, end = 0; begin < leaves; begin = end) {
            end = 2 * (begin + LEAVES_PER_SEARCH);
            if (end > leaves) end = leaves;
            search.horizon = scalar_min(first->time, 1);
            TRY(crm_collect_leaves(query->context, &search, begin, end, found, sizeof *first));
            take_first(found, first);
        }
    }
    return CAROM_OK;
}

/* With `first`, the list is only scratch. */
static carom_status find_impacts(const surface_query *query, carom_feature_pairs *found,
                                 carom_feature_pair *first)
{
    if (query->options.shape) {
        TRY(crm_meet_shape(query, blurred_search(query, 1, first != NULL), found));
        if (first) take_first(found, first);
        return CAROM_OK;
    }
    impact_rules rules = {.first_only = first != NULL};
    const feature_search search = {.aim = FOR_IMPACTS,
                                   .reach = query->options.thickness,
                                   .horizon = 1,
                                   .visit = keep_impact,
                                   .data = &rules};
    carom_status status = crm_find_resting(query, &rules.resting);
    if (status == CAROM_OK)
        status = first ? search_in_waves(query, search, found, first)
                       : crm_collect_features(query, search, found, sizeof *found->items);
    crm_resting_free(&rules.resting);
    return status;
}

carom_status carom_surface_first_impact(carom_context *context, const carom_surface *surface,
                                        const carom_surface_options *options,
                                        carom_feature_pair *first)
{
    REQUIRE(first);
    surface_query query;
    TRY(crm_surface_query(context, surface, options, &query));
    carom_feature_pairs scratch = {0};
    carom_feature_pair earliest = no_feature_pair();
    const carom_status status = find_impacts(&query, &scratch, &earliest);
    carom_free(scratch.items);
    if (status == CAROM_OK) *first = earliest;
    return status;
}

carom_status carom_surface_impacts(carom_context *context, const carom_surface *surface,
                                   const carom_surface_options *options,
                                   carom_feature_pairs *impacts)
{
    REQUIRE(impacts);
    impacts->count = 0;
    surface_query query;
    TRY(crm_surface_query(context, surface, options, &query));
    return crm_finish_features(find_impacts(&query, impacts, NULL), impacts);
}

carom_status carom_surface_safe_step(carom_context *context, const carom_surface *surface,
                                     const carom_surface_options *options, double *fraction)
{
    REQUIRE(fraction);
    *fraction = 0;
    carom_feature_pair first;
    TRY(carom_surface_first_impact(context, surface, options, &first));
    *fraction = first.time < INFINITY ? SAFE_SHARE * first.time : 1;
    return CAROM_OK;
}
