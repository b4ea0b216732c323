/* Writing one row's answer into the columns that a caller asked for. */
#ifndef CAROM_BATCH_COLUMNS_H
#define CAROM_BATCH_COLUMNS_H

#include "carom/probe.h"
#include "shape/nearest.h"

#define STORE(columns, row, result, field)                                                         \
    if ((columns)->field) (columns)->field[row] = (result).field

HOST_DEVICE static inline void store_separation(const carom_separation_columns *columns, size_t row,
                                                const carom_separation *separation)
{
    STORE(columns, row, *separation, distance);
    STORE(columns, row, *separation, lower);
    STORE(columns, row, *separation, upper);
    STORE(columns, row, *separation, normal);
    STORE(columns, row, *separation, point_a);
    STORE(columns, row, *separation, point_b);
    STORE(columns, row, *separation, deepest);
    STORE(columns, row, *separation, part_a);
    STORE(columns, row, *separation, part_b);
    STORE(columns, row, *separation, triangle_a);
    STORE(columns, row, *separation, triangle_b);
    STORE(columns, row, *separation, flags);
    STORE(columns, row, *separation, u);
    STORE(columns, row, *separation, v);
}

/* A mesh is spared the test of whether a point is inside it, unless a column tells. */
static inline unsigned manner_for(const carom_nearest_columns *columns)
{
    return PROBE_FIELD | (columns->distance || columns->gradient ? PROBE_SIGNED : PROBE_UNSIGNED);
}

HOST_DEVICE static inline void store_nearest(const carom_nearest_columns *columns, size_t row,
                                             carom_nearest nearest)
{
    if (columns->unsigned_distance) columns->unsigned_distance[row] = fabs(nearest.distance);
    STORE(columns, row, nearest, distance);
    STORE(columns, row, nearest, gradient);
    STORE(columns, row, nearest, closest);
    STORE(columns, row, nearest, body);
    STORE(columns, row, nearest, user);
    STORE(columns, row, nearest, part);
    STORE(columns, row, nearest, triangle);
}

static inline void store_hit(const carom_ray_hit_columns *columns, size_t row, carom_ray_hit hit)
{
    STORE(columns, row, hit, distance);
    STORE(columns, row, hit, point);
    STORE(columns, row, hit, normal);
    STORE(columns, row, hit, body);
    STORE(columns, row, hit, user);
    STORE(columns, row, hit, part);
    STORE(columns, row, hit, triangle);
}

#undef STORE

#endif
