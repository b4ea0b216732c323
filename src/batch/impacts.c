/* Batches of moving shapes, and of moving features. */
#include "batch/feature_rows.h"

#include "base/parallel.h"
#include "base/view.h"
#include "deform/pairs.h"
#include "query/time_of_impact/impact.h"

enum { SHAPES_PER_TASK = 4, FEATURES_PER_TASK = 4096 };

typedef struct shape_batch {
    const carom_moving_shapes *sides[2];
    const carom_impact_options *options;
    carom_impact *impacts;
} shape_batch;

static carom_status check_side(const carom_moving_shapes *side, const char *name, size_t count)
{
    if (!side) return FAIL(CAROM_INVALID_INPUT, "%s is NULL", name);
    if (count > 0 && !side->shape == !side->shapes)
        return FAIL(CAROM_INVALID_INPUT, "set either %s.shape or %s.shapes", name, name);
    return side->motions.data ? view_check(side->motions, count, "motions") : CAROM_OK;
}

static carom_status sweep_rows(void *data, size_t begin, size_t end)
{
    const shape_batch *batch = data;
    for (size_t row = begin; row < end; row++) {
        const carom_shape *shapes[2];
        carom_motion motions[2];
        for (int i = 0; i < 2; i++) {
            const carom_moving_shapes *side = batch->sides[i];
            double numbers[sizeof *motions / sizeof(double)] = {[3] = 1};
            if (side->motions.data)
                view_read(side->motions, row, sizeof numbers / sizeof *numbers, numbers);
            memcpy(&motions[i], numbers, sizeof numbers);
            shapes[i] = side->shapes ? side->shapes[row] : side->shape;
        }
        const carom_status status = carom_time_of_impact(
            shapes[0], &motions[0], shapes[1], &motions[1], batch->options, &batch->impacts[row]);
        if (status != CAROM_OK) return FAIL(status, "row %zu: %s", row, carom_last_error());
    }
    return CAROM_OK;
}

carom_status carom_time_of_impact_batch(carom_context *context, const carom_moving_shapes *a,
                                        const carom_moving_shapes *b, size_t count,
                                        const carom_impact_options *options, carom_impact *impacts)
{
    if (count > 0) REQUIRE(impacts);
    TRY(check_side(a, "a", count));
    TRY(check_side(b, "b", count));
    TRY(crm_read_impact_options(options, &(impact_goal){0}));
    return crm_parallel_for(context, count, SHAPES_PER_TASK, sweep_rows,
                            &(shape_batch){{a, b}, options, impacts});
}

carom_feature_pair crm_feature_row_impact(const feature_batch *batch, const moving_pair *pair)
{
    feature_impact impact;
    if (!crm_feature_impact(pair, batch->thickness, 1, &impact)) return no_feature_pair();
    const uint32_t last = (uint32_t)batch->vertices - 1, split = pair->form;
    const feature first = {{0, split - 1, split - 1}, CAROM_NO_INDEX};
    const feature second = {{split, split + 1 < last ? split + 1 : last, last}, CAROM_NO_INDEX};
    return crm_describe_features(pair, &impact, (pair_names){.first = &first, .second = &second});
}

static carom_status start_batch(carom_pair_kind kind, double thickness, feature_batch *batch)
{
    if (kind < CAROM_VERTEX_VERTEX || kind > CAROM_EDGE_EDGE)
        return FAIL(CAROM_INVALID_INPUT, "the kind is %d, which is no pair of features", (int)kind);
    *batch = (feature_batch){.form = kind == CAROM_EDGE_EDGE ? EDGE_EDGE : VERTEX_FACE,
                             .vertices = kind == CAROM_EDGE_EDGE ? 4 : (int)kind + 1,
                             .thickness = thickness};
    return crm_check_clearance(thickness, "thickness");
}

carom_status crm_read_feature_row(const feature_batch *batch, const vec3 *before, const vec3 *after,
                                  moving_pair *pair)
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

carom_status carom_feature_impact(carom_pair_kind kind, const carom_vec3 *before,
                                  const carom_vec3 *after, double thickness,
                                  carom_feature_pair *impact)
{
    REQUIRE(before);
    REQUIRE(after);
    REQUIRE(impact);
    feature_batch batch;
    moving_pair pair;
    TRY(start_batch(kind, thickness, &batch));
    TRY(crm_read_feature_row(&batch, before, after, &pair));
    *impact = crm_feature_row_impact(&batch, &pair);
    return CAROM_OK;
}

carom_status carom_feature_impact_batch(carom_context *context, carom_pair_kind kind,
                                        carom_view points, size_t count, double thickness,
                                        double *times, carom_feature_pair *impacts)
{
    feature_batch batch;
    TRY(start_batch(kind, thickness, &batch));
    TRY(view_check(points, count, "points"));
    batch.points = points;
    batch.times = times;
    batch.impacts = impacts;
    return crm_parallel_for(context, count, FEATURES_PER_TASK, ACTIVE_KERNEL(crm_feature_rows),
                            &batch);
}
