#include "deform/search.h"

#include "base/parallel.h"

int crm_list_pairings(const surface_query *query, search_aim aim,
                      feature_pairing pairings[MAX_PAIRINGS])
{
    /* Any two elements first touch in one of the first four ways. A state has crossings if an edge
     * or a particle meets an element. */
    static const feature_class meetings[][2] = {
        {VERTICES, FACES}, {EDGES, EDGES}, {PARTICLES, SEGMENTS}, {PARTICLES, PARTICLES}};
    static const feature_class crossings[][2] = {{EDGES, FACES},
                                                 {PARTICLES, FACES},
                                                 {SEGMENTS, SEGMENTS},
                                                 {PARTICLES, SEGMENTS},
                                                 {PARTICLES, PARTICLES}};
    int count = 0;
    for (int i = 0; i < (aim == FOR_CROSSINGS ? 5 : 4); i++) {
        const feature_class *classes = aim == FOR_CROSSINGS ? crossings[i] : meetings[i];
        const int ways = query->within || classes[0] == classes[1] ? 1 : 2;
        for (int way = 0; way < ways; way++) {
            const carom_surface *first = query->surfaces[way], *second = query->surfaces[!way];
            const feature_pairing made = {{first, second},
                                          {&first->sets[classes[0]], &second->sets[classes[1]]},
                                          query->within,
                                          way == 1};
            if (made.sets[0]->leaf_count > 0 && made.sets[1]->leaf_count > 0)
                pairings[count++] = made;
        }
    }
    return count;
}

typedef struct search_job {
    const feature_search *search;
    size_t first_leaf;
} search_job;

static carom_status search_range(void *data, size_t begin, size_t end, void *found)
{
    const search_job *job = data;
    feature_search search = *job->search;
    search.found = found;
    return ACTIVE_KERNEL(crm_search_features)(&search, job->first_leaf + begin,
                                              job->first_leaf + end);
}

carom_status crm_collect_leaves(carom_context *context, const feature_search *search, size_t begin,
                                size_t end, void *list, size_t item_size)
{
    return crm_parallel_list(context, end - begin, LEAVES_PER_SEARCH, search_range,
                             &(search_job){search, begin}, list, item_size);
}

carom_status crm_collect_features(const surface_query *query, feature_search search, void *list,
                                  size_t item_size)
{
    feature_pairing pairings[MAX_PAIRINGS];
    const int count = crm_list_pairings(query, search.aim, pairings);
    for (int i = 0; i < count; i++) {
        search.pairing = &pairings[i];
        TRY(crm_collect_leaves(query->context, &search, 0, pairings[i].sets[0]->leaf_count, list,
                               item_size));
    }
    return CAROM_OK;
}
