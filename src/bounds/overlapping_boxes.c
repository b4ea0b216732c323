#include "base/gpu.h"
#include "base/view.h"
#include "bounds/box_pairs.h"
#include "carom/bounds.h"

typedef struct box_views {
    carom_view lower, upper;
} box_views;

static inline aabb read_box(const box_views *views, size_t index)
{
    double lower[3], upper[3];
    view_read(views->lower, index, 3, lower);
    view_read(views->upper, index, 3, upper);
    return (aabb){{lower[0], lower[1], lower[2]}, {upper[0], upper[1], upper[2]}};
}

static void read_boxes(const void *data, const uint32_t *items, size_t count, aabb *boxes)
{
    const box_views views = *(const box_views *)data;
    if (views.lower.type != CAROM_F64 || views.upper.type != CAROM_F64) {
        for (size_t i = 0; i < count; i++) boxes[i] = read_box(&views, items[i]);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(&boxes[i].lower, view_row(views.lower, items[i]), sizeof(vec3));
        memcpy(&boxes[i].upper, view_row(views.upper, items[i]), sizeof(vec3));
    }
}

carom_status crm_overlapping_boxes(carom_context *context, carom_view lower, carom_view upper,
                                   size_t count, carom_index_pairs *pairs)
{
    const box_views views = {lower, upper};
    for (size_t i = 0; i < count; i++)
        if (!aabb_is_valid(read_box(&views, i)))
            return FAIL(CAROM_INVALID_INPUT,
                        "box %zu has a NaN, or a lower corner that is above its upper one", i);
    return crm_box_pairs(context, &(box_source){read_boxes, &views, (uint32_t)count}, pairs);
}

carom_status carom_overlapping_boxes(carom_context *context, carom_view lower, carom_view upper,
                                     size_t count, carom_index_pairs *pairs)
{
    REQUIRE(pairs);
    pairs->count = 0;
    if (count > CAROM_MAX_BOXES)
        return FAIL(CAROM_INVALID_INPUT, "%zu boxes are more than the limit of %d", count,
                    CAROM_MAX_BOXES);
    TRY(view_check(lower, count, "lower"));
    TRY(view_check(upper, count, "upper"));
    const gpu_backend *gpu = crm_gpu_of(context);
    const carom_status status =
        (gpu ? gpu->boxes : crm_overlapping_boxes)(context, lower, upper, count, pairs);
    if (status != CAROM_OK) pairs->count = 0;
    return status;
}
