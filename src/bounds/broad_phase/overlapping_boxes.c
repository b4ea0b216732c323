#include "base/view.h"
#include "bounds/broad_phase/box_pairs.h"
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

static carom_status check_boxes(const box_views *views, size_t count)
{
    if (count > CAROM_MAX_BOXES)
        return FAIL(CAROM_INVALID_INPUT, "%zu boxes are more than the limit of %d", count,
                    CAROM_MAX_BOXES);
    TRY(view_check(views->lower, count, "lower"));
    TRY(view_check(views->upper, count, "upper"));
    for (size_t i = 0; i < count; i++) {
        const aabb box = read_box(views, i);
        if (!(box.lower.x <= box.upper.x && box.lower.y <= box.upper.y &&
              box.lower.z <= box.upper.z))
            return FAIL(CAROM_INVALID_INPUT,
                        "box %zu has a NaN, or a lower corner that is above its upper one", i);
    }
    return CAROM_OK;
}

carom_status carom_overlapping_boxes(carom_context *context, carom_view lower, carom_view upper,
                                     size_t count, carom_index_pairs *pairs)
{
    REQUIRE(pairs);
    pairs->count = 0;
    const box_views views = {lower, upper};
    TRY(check_boxes(&views, count));

    const box_source source = {read_boxes, &views, (uint32_t)count};
    const carom_status status = crm_box_pairs(context, &source, pairs);
    if (status != CAROM_OK) pairs->count = 0;
    return status;
}
