/* The public record of two features. */
#ifndef CAROM_DEFORM_PAIRS_H
#define CAROM_DEFORM_PAIRS_H

#include "deform/surface.h"
#include "primitive/impact.h"
#include "shape/shape.h"

static inline carom_feature_pair no_feature_pair(void)
{
    return (carom_feature_pair){
        .time = INFINITY,
        .distance = INFINITY,
        .normal = {0, 0, 1},
        .vertices = {CAROM_NO_INDEX, CAROM_NO_INDEX, CAROM_NO_INDEX, CAROM_NO_INDEX},
        .triangle_a = CAROM_NO_INDEX,
        .triangle_b = CAROM_NO_INDEX,
        .part_b = CAROM_NO_INDEX};
}

typedef struct pair_names {
    const feature *first, *second;
    bool within;    /* A lone vertex then becomes `a`, and of two alike the lower does. */
    bool exchanged; /* Otherwise, whether the second is `a`. */
    bool reduced;   /* Whether to leave out the vertices whose weight is zero. */
} pair_names;

carom_feature_pair crm_describe_features(const moving_pair *pair, const feature_impact *impact,
                                         pair_names names);

/* Orders pairs by their vertices alone. */
int crm_compare_features(const carom_feature_pair *a, const carom_feature_pair *b);

/* Leaves a list empty after a failure, and otherwise sorted. Returns the status. */
carom_status crm_finish_features(carom_status status, carom_feature_pairs *pairs);

/* Appends the pairs that carom_surface_near() finds between features, perhaps more than once. */
carom_status crm_list_near(const surface_query *query, carom_feature_pairs *pairs);

typedef struct shape_search {
    double thickness;
    double horizon; /* At 0, what is near is only measured. */
    bool first_only;
} shape_search;

/* The public queries count a level set's error as thickness. */
static inline shape_search blurred_search(const surface_query *query, double horizon,
                                          bool first_only)
{
    return (shape_search){query->options.thickness + query->options.shape->blur, horizon,
                          first_only};
}

/* Appends the impacts of a surface's elements with the query's shape; with `first_only`, at least
 * the first of them. */
carom_status crm_meet_shape(const surface_query *query, shape_search goal,
                            carom_feature_pairs *found);

#endif
