/* What is near, and what crosses, at time 0. */
#include "deform/pairs.h"
#include "deform/search.h"
#include "primitive/crossing.h"

#include <stdlib.h>

static carom_status keep_if_near(feature_search *search, const feature *first,
                                 const feature *second)
{
    const feature_pairing *pairing = search->pairing;
    const moving_pair pair = moving_pair_of(pairing, first, second);
    const feature_impact now = {0, true, crm_feature_gap(pair.form, pair.before)};
    if (now.gap.distance > search->reach + now.gap.error) return CAROM_OK;
    carom_feature_pair made = crm_describe_features(
        &pair, &now, (pair_names){first, second, pairing->within, pairing->exchanged, true});
    made.flags = 0;
    carom_feature_pairs *found = search->found;
    return LIST_PUSH(found, made);
}

carom_status crm_list_near(const surface_query *query, carom_feature_pairs *pairs)
{
    const feature_search search = {
        .aim = FOR_NEARNESS, .reach = query->options.thickness, .visit = keep_if_near};
    return crm_collect_features(query, search, pairs, sizeof *pairs->items);
}

carom_status carom_surface_near(carom_context *context, const carom_surface *surface,
                                const carom_surface_options *options, carom_feature_pairs *pairs)
{
    REQUIRE(pairs);
    pairs->count = 0;
    surface_query query;
    TRY(crm_surface_query(context, surface, options, &query));
    if (!query.options.shape) return crm_finish_features(crm_list_near(&query, pairs), pairs);
    query.options.skip_resting = false;
    const carom_status status = crm_meet_shape(&query, blurred_search(&query, 0, false), pairs);
    for (size_t i = 0; i < pairs->count; i++) pairs->items[i].flags = 0;
    return crm_finish_features(status, pairs);
}

static carom_status keep_if_crossing(feature_search *search, const feature *first,
                                     const feature *second)
{
    const feature_pairing *pairing = search->pairing;
    const vertex_path *own = pairing->surfaces[0]->vertices.paths;
    const vertex_path *other = pairing->surfaces[1]->vertices.paths;
    const uint32_t *edge = first->vertices, *element = second->vertices;
    const vec3 corners[3] = {other[element[0]].before, other[element[1]].before,
                             other[element[2]].before};
    if (!crm_segment_meets_triangle(own[edge[0]].before, own[edge[1]].before, corners))
        return CAROM_OK;
    carom_crossings *found = search->found;
    return LIST_PUSH(found, (carom_crossing){{edge[0], edge[1]},
                                             {element[0], element[1], element[2]},
                                             first->triangle,
                                             second->triangle,
                                             pairing->exchanged});
}

static int compare_crossings(const void *first, const void *second)
{
    const uint32_t *a = first, *b = second;
    for (size_t i = 0; i < sizeof(carom_crossing) / sizeof *a; i++)
        if (a[i] != b[i]) return a[i] < b[i] ? -1 : 1;
    return 0;
}

carom_status carom_surface_crossings(carom_context *context, const carom_surface *surface,
                                     const carom_surface *other, carom_crossings *crossings)
{
    REQUIRE(crossings);
    crossings->count = 0;
    surface_query query;
    TRY(crm_surface_query(context, surface,
                          &(carom_surface_options){sizeof(carom_surface_options), .other = other},
                          &query));
    const feature_search search = {.aim = FOR_CROSSINGS, .visit = keep_if_crossing};
    const carom_status status =
        crm_collect_features(&query, search, crossings, sizeof *crossings->items);
    if (status != CAROM_OK) crossings->count = 0;
    if (crossings->count > 1)
        qsort(crossings->items, crossings->count, sizeof *crossings->items, compare_crossings);
    return status;
}
