/* Culls rows in lanes, and leaves the few that pass to the search for one pair. */
#include "batch/feature_rows.h"

#include "base/view.h"
#include "deform/pairs.h"
#include "primitive/impact_filter.h"

/* Room for reading the last point as four numbers. */
typedef struct row_copy {
    vec3 points[8];
    double spare;
} row_copy;

LANE_INLINE unsigned lanes_in_range(const dvec3 points[8])
{
    const doubles limit = doubles_splat(CAROM_MAX_LENGTH);
    unsigned bits = first_bits(DOUBLE_LANES);
    for (int k = 0; k < 8; k++) {
        const dvec3 size = magnitudes(points[k]);
        bits &= doubles_bits(lane_at_most(size.x, limit) & lane_at_most(size.y, limit) &
                             lane_at_most(size.z, limit));
    }
    return bits;
}

LANE_INLINE unsigned cull(const feature_batch *batch, const row_copy *copies, unsigned width)
{
    const char *rows[DOUBLE_LANES];
    for (unsigned lane = 0; lane < DOUBLE_LANES; lane++)
        rows[lane] = (const char *)&copies[lane < width ? lane : 0];
    dvec3 points[8];
    for (int k = 0; k < 8; k++) {
        const int given =
            k / 4 * batch->vertices + (k % 4 < batch->vertices ? k % 4 : batch->vertices - 1);
        points[k] = dvec3_from_rows(rows, (size_t)given * sizeof(vec3));
    }
    const unsigned wanted = first_bits(width) & lanes_in_range(points);
    return batch->form == VERTEX_FACE
               ? lanes_proved_apart(VERTEX_FACE, points, points + 4, batch->thickness, 1, wanted)
               : lanes_proved_apart(EDGE_EDGE, points, points + 4, batch->thickness, 1, wanted);
}

static inline void store_row(const feature_batch *rows, size_t row, carom_feature_pair found)
{
    if (rows->times) rows->times[row] = found.time;
    if (rows->impacts) rows->impacts[row] = found;
}

carom_status KERNEL(crm_feature_rows)(void *batch, size_t begin, size_t end)
{
    const feature_batch *rows = batch;
    row_copy copies[DOUBLE_LANES] = {0};
    for (size_t at = begin; at < end; at += DOUBLE_LANES) {
        const unsigned width = end - at < DOUBLE_LANES ? (unsigned)(end - at) : DOUBLE_LANES;
        for (unsigned lane = 0; lane < width; lane++) {
            double numbers[24];
            view_read(rows->points, at + lane, 6 * rows->vertices, numbers);
            memcpy(copies[lane].points, numbers, 2 * (size_t)rows->vertices * sizeof(vec3));
        }
        const unsigned apart = cull(rows, copies, width);
        for (unsigned lane = 0; lane < width; lane++) {
            const size_t row = at + lane;
            if (apart >> lane & 1) {
                store_row(rows, row, no_feature_pair());
                continue;
            }
            const vec3 *points = copies[lane].points;
            moving_pair pair;
            if (crm_read_feature_row(rows, points, points + rows->vertices, &pair) != CAROM_OK)
                return FAIL_IN_ROW(row);
            store_row(rows, row, crm_feature_row_impact(rows, &pair));
        }
    }
    return CAROM_OK;
}
