/* The pairs of features that neither their boxes nor a quick test in lanes can tell apart. They are
 * handed over as they are found, so no list of candidates ever grows. */
#ifndef CAROM_DEFORM_SEARCH_H
#define CAROM_DEFORM_SEARCH_H

#include "deform/surface.h"
#include "primitive/impact.h"

/* Two classes of features to pair. The first never has more corners than the second. */
typedef struct feature_pairing {
    const carom_surface *surfaces[2];
    const feature_set *sets[2];
    bool within;    /* One surface, whose neighbours are skipped. */
    bool exchanged; /* The first class belongs to the query's second surface. */
} feature_pairing;

enum { MAX_PAIRINGS = 10 };

/* What the pairs are wanted for. */
typedef enum search_aim { FOR_IMPACTS, FOR_NEARNESS, FOR_CROSSINGS } search_aim;

/* Lists the pairings that a query needs and that have features, and counts them. */
int crm_list_pairings(const surface_query *query, search_aim aim,
                      feature_pairing pairings[MAX_PAIRINGS]);

typedef struct feature_search feature_search;

struct feature_search {
    const feature_pairing *pairing;
    search_aim aim;
    double reach;
    double horizon; /* For impacts. The visitor may shorten it. */
    carom_status (*visit)(feature_search *search, const feature *first, const feature *second);
    const void *data; /* These two are for the visitor. */
    void *found;
};

enum { LEAVES_PER_SEARCH = 64 };

/* Visits the pairs whose first feature, or in one set either, is in a range of leaves. */
DECLARE_KERNEL(carom_status, crm_search_features, feature_search *search, size_t begin, size_t end);

/* The same on threads, for a visitor that appends to `found`. The items end up in `list`. */
carom_status crm_collect_leaves(carom_context *context, const feature_search *search, size_t begin,
                                size_t end, void *list, size_t item_size);

/* The same for all the leaves of every pairing. */
carom_status crm_collect_features(const surface_query *query, feature_search search, void *list,
                                  size_t item_size);

/* For pairings other than those of crossings. */
static inline pair_form form_of(const feature_pairing *pairing)
{
    return pairing->sets[0]->corners == 1 ? VERTEX_FACE : EDGE_EDGE;
}

/* The path of one of a pair's four vertices. */
static inline const vertex_path *path_in_pair(const feature_pairing *pairing, pair_form form,
                                              const feature *first, const feature *second, int k)
{
    return k < (int)form ? &pairing->surfaces[0]->vertices.paths[first->vertices[k]]
                         : &pairing->surfaces[1]->vertices.paths[second->vertices[k - (int)form]];
}

static inline moving_pair moving_pair_of(const feature_pairing *pairing, const feature *first,
                                         const feature *second)
{
    moving_pair pair;
    pair.form = form_of(pairing);
    for (int k = 0; k < 4; k++) {
        const vertex_path *path = path_in_pair(pairing, pair.form, first, second, k);
        pair.before[k] = path->before;
        pair.after[k] = path->after;
    }
    return pair;
}

#endif
