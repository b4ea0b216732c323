/* Rows of moving features. */
#ifndef CAROM_BATCH_FEATURE_ROWS_H
#define CAROM_BATCH_FEATURE_ROWS_H

#include "base/kernel.h"
#include "carom/feature_pairs.h"
#include "primitive/impact.h"

typedef struct feature_batch {
    pair_form form;
    int vertices; /* That a row has for each end of the step. */
    double thickness;
    carom_view points;
    double *times;
    carom_feature_pair *impacts;
} feature_batch;

/* Checks a caller's vertices, and repeats the last to make four. */
carom_status crm_read_feature_row(const feature_batch *batch, const vec3 *before, const vec3 *after,
                                  moving_pair *pair);

carom_feature_pair crm_feature_row_impact(const feature_batch *batch, const moving_pair *pair);

/* A range_work, whose data is a feature_batch. */
DECLARE_KERNEL(carom_status, crm_feature_rows, void *batch, size_t begin, size_t end);

#endif
