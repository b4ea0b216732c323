/* One row of moving features. */
#include "base/view.h"
#include "batch/feature_rows.h"
#include "deform/pairs.h"

HOST_DEVICE carom_status crm_read_feature_row(const feature_batch *batch, const vec3 *before,
                                              const vec3 *after, moving_pair *pair)
{
    pair->form = batch->form;
    for (int k = 0; k < 4; k++) {
        const int given = k < batch->vertices ? k : batch->vertices - 1;
        pair->before[k] = before[given];
        pair->after[k] = after[given];
        if (!vec3_in_range(before[given]) || !vec3_in_range(after[given]))
            return FAIL(CAROM_INVALID_INPUT, "vertex %d is not finite, or is beyond %g", given,
                        CAROM_MAX_LENGTH);
    }
    return CAROM_OK;
}

HOST_DEVICE carom_status crm_read_pair_in_row(const feature_batch *batch, size_t row,
                                              moving_pair *pair)
{
    double numbers[24];
    vec3 points[8];
    view_read(batch->points, row, 6 * batch->vertices, numbers);
    for (int k = 0; k < 2 * batch->vertices; k++)
        points[k] = vec3_of(numbers[3 * k], numbers[3 * k + 1], numbers[3 * k + 2]);
    return crm_read_feature_row(batch, points, points + batch->vertices, pair);
}

HOST_DEVICE carom_feature_pair crm_feature_row_impact(const feature_batch *batch,
                                                      const moving_pair *pair)
{
    feature_impact impact;
    if (!crm_feature_impact(pair, batch->thickness, 1, &impact)) return no_feature_pair();
    const uint32_t last = (uint32_t)batch->vertices - 1, split = pair->form;
    const feature first = {{0, split - 1, split - 1}, CAROM_NO_INDEX};
    const feature second = {{split, split + 1 < last ? split + 1 : last, last}, CAROM_NO_INDEX};
    return crm_describe_features(pair, &impact, (pair_names){.first = &first, .second = &second});
}
