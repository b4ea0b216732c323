/* Reading the shapes and poses of a batch. */
#ifndef CAROM_BATCH_POSED_SHAPES_H
#define CAROM_BATCH_POSED_SHAPES_H

#include "base/view.h"
#include "carom/batch.h"

/* Checks a caller's argument, and copies it with the poses filled in. */
static inline carom_status read_posed_shapes(const carom_posed_shapes *given, const char *name,
                                             size_t count, carom_posed_shapes *read)
{
    static const carom_pose unmoved = {.rotation = {1, 0, 0, 0}};
    if (!given) return FAIL(CAROM_INVALID_INPUT, "%s is NULL", name);
    *read = *given;
    if (count > 0 && !read->shape == !read->shapes)
        return FAIL(CAROM_INVALID_INPUT, "set either %s.shape or %s.shapes", name, name);
    if (!read->poses.data) read->poses = (carom_view){&unmoved, 0, CAROM_F64};
    return view_check(read->poses, count, "poses");
}

static inline const carom_shape *shape_in_row(const carom_posed_shapes *side, size_t row)
{
    return side->shapes ? side->shapes[row] : side->shape;
}

static inline carom_pose pose_in_row(const carom_posed_shapes *side, size_t row)
{
    return view_pose(side->poses, row);
}

#endif
