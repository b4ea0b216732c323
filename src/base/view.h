/* Reading the rows of a caller's array. */
#ifndef CAROM_BASE_VIEW_H
#define CAROM_BASE_VIEW_H

#include "base/status.h"
#include "carom/geometry.h"

#include <string.h>

static inline carom_status view_check(carom_view view, size_t count, const char *name)
{
    if (count > 0 && !view.data) return FAIL(CAROM_INVALID_INPUT, "%s.data is NULL", name);
    if ((unsigned)view.type > CAROM_I64)
        return FAIL(CAROM_INVALID_INPUT, "%s.type is not a carom_element", name);
    return CAROM_OK;
}

static inline bool view_holds_integers(carom_view view)
{
    return view.type != CAROM_F64 && view.type != CAROM_F32;
}

static inline const char *view_row(carom_view view, size_t row)
{
    return (const char *)view.data + (ptrdiff_t)row * view.stride;
}

#define VIEW_CONVERT(type)                                                                         \
    for (int i = 0; i < columns; i++) {                                                            \
        type value;                                                                                \
        memcpy(&value, bytes + (size_t)i * sizeof value, sizeof value);                            \
        out[i] = (double)value;                                                                    \
    }                                                                                              \
    break

/* Indices are read this way too: every valid one is exact in a double, and no invalid one rounds
 * to a valid one. */
static inline void view_read(carom_view view, size_t row, int columns, double *out)
{
    const char *bytes = view_row(view, row);
    switch (view.type) {
    case CAROM_F32: VIEW_CONVERT(float);
    case CAROM_U16: VIEW_CONVERT(uint16_t);
    case CAROM_U32: VIEW_CONVERT(uint32_t);
    case CAROM_I32: VIEW_CONVERT(int32_t);
    case CAROM_U64: VIEW_CONVERT(uint64_t);
    case CAROM_I64: VIEW_CONVERT(int64_t);
    default: VIEW_CONVERT(double);
    }
}

#undef VIEW_CONVERT

static inline carom_vec3 view_vector(carom_view view, size_t row)
{
    double v[3];
    view_read(view, row, 3, v);
    return (carom_vec3){v[0], v[1], v[2]};
}

/* Reads up to three indices of vertices, each below `limit`. `name` is what messages call the rows.
 */
static inline carom_status view_indices(carom_view view, size_t row, int columns, size_t limit,
                                        const char *name, uint32_t *indices)
{
    double given[4] = {0};
    if (!view_holds_integers(view))
        return FAIL(CAROM_INVALID_INPUT, "the %s must be integers", name);
    view_read(view, row, columns, given);
    for (int k = 0; k < columns; k++) {
        if (given[k] < 0 || given[k] >= (double)limit)
            return FAIL(CAROM_INVALID_INPUT,
                        "row %zu of the %s has the vertex index %.0f, which is not from 0 to %.0f",
                        row, name, given[k], (double)limit - 1);
        indices[k] = (uint32_t)given[k];
    }
    return CAROM_OK;
}

/* Puts the row's index before the current message, and evaluates to a status. */
#define FAIL_IN_ROW(row) FAIL(CAROM_INVALID_INPUT, "row %zu: %s", (size_t)(row), carom_last_error())

static inline carom_pose view_pose(carom_view view, size_t row)
{
    double p[7];
    view_read(view, row, 7, p);
    return (carom_pose){{p[0], p[1], p[2]}, {p[3], p[4], p[5], p[6]}};
}

#endif
