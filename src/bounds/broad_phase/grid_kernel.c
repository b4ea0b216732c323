#include "bounds/broad_phase/grid.h"
#include "bounds/bvh/matches.h"

enum {
    CHUNK = 4 * BLOCK,
    /* A tree is faster once the average box shares its cell with more boxes than this, */
    MOST_CROWDING = 16,
    /* or the large boxes together cover more cells than this for each box. */
    MOST_COVER = 64,
};

/* Keeps differences of keys finite. */
static const float KEY_LIMIT = 1e30F;

LANE_INLINE uint32_t chunk_length(uint32_t at, uint32_t end)
{
    return end - at < CHUNK ? end - at : CHUNK;
}

/* Writes the keys of up to CHUNK items to six columns, from `at` on. */
static void find_keys(const box_grid *grid, const uint32_t *items, uint32_t count,
                      float *const keys[6], uint32_t at)
{
    aabb boxes[CHUNK];
    grid->source->read(grid->source->data, items, count, boxes);
#pragma GCC unroll 6
    for (int k = 0; k < 6; k++) {
        const double origin = grid->origin[k % 3], scale = grid->scale[k % 3];
        float *restrict column = keys[k] + at;
        for (uint32_t i = 0; i < count; i++) {
            const double place = coordinate(k < 3 ? boxes[i].lower : boxes[i].upper, k % 3);
            column[i] = (float)((place - origin) * scale);
        }
        const floats limit = floats_splat(KEY_LIMIT);
        for (uint32_t i = 0; i < count; i += FLOAT_LANES)
            floats_store(column + i, lane_min(lane_max(floats_load(column + i), -limit), limit));
    }
}

/* The cells that hold the corners of a chunk of boxes, in the order of the keys. */
typedef struct corner_cells {
    int32_t of[6][CHUNK];
} corner_cells;

static void find_cells(const box_grid *grid, float *const keys[6], uint32_t at, uint32_t count,
                       corner_cells *restrict cells)
{
    for (int k = 0; k < 6; k++) {
        const floats last = floats_splat((float)(grid->cells[k % 3] - 1));
        float inside[CHUNK];
        for (uint32_t i = 0; i < count; i += FLOAT_LANES) {
            const floats key = floats_load(keys[k] + at + i);
            floats_store(inside + i, lane_min(lane_max(key, floats_splat(0)), last));
        }
        for (uint32_t i = 0; i < count; i++) cells->of[k][i] = (int32_t)inside[i];
    }
}

LANE_INLINE uint32_t row_start(const box_grid *grid, int32_t y, int32_t z)
{
    return ((uint32_t)z * grid->cells[1] + (uint32_t)y) * grid->cells[0];
}

/* Notes each box's cell, or `cell_count` for a large one, and counts them in `sizes`. Returns
 * whether the grid is worth searching. */
static bool count_boxes(const box_grid *grid, uint32_t cell_count, uint32_t *homes, uint32_t *sizes)
{
    const uint32_t total = grid->source->count;
    float columns[6][CHUNK] = {{0}};
    float *const keys[6] = {columns[0], columns[1], columns[2], columns[3], columns[4], columns[5]};
    uint64_t crowding = 0, cover = 0;
    for (uint32_t at = 0; at < total; at += CHUNK) {
        const uint32_t count = chunk_length(at, total);
        uint32_t items[CHUNK];
        corner_cells c;
        for (uint32_t i = 0; i < CHUNK; i++) items[i] = at + i;
        find_keys(grid, items, count, keys, 0);
        find_cells(grid, keys, 0, count, &c);
        for (uint32_t i = 0; i < count; i++) {
            const int32_t x = c.of[3][i] - c.of[0][i], y = c.of[4][i] - c.of[1][i];
            const int32_t z = c.of[5][i] - c.of[2][i];
            const bool small = (x <= ROW_REACH) & (y <= 1) & (z <= 1);
            const uint32_t cell = row_start(grid, c.of[1][i], c.of[2][i]) + (uint32_t)c.of[0][i];
            homes[at + i] = small ? cell : cell_count;
            cover += small ? 0 : (uint32_t)(x + 1) * (uint32_t)(y + 1) * (uint32_t)(z + 1);
        }
        for (uint32_t i = 0; i < count; i++) sizes[homes[at + i]]++;
    }
    for (uint32_t i = 0; i < cell_count; i++) crowding += (uint64_t)sizes[i] * sizes[i];
    return sizes[cell_count] <= total / 2 && crowding <= (uint64_t)MOST_CROWDING * total &&
           cover <= (uint64_t)MOST_COVER * total;
}

carom_status KERNEL(crm_grid_fill)(box_grid *grid)
{
    const uint32_t total = grid->source->count;
    const uint32_t cell_count = grid->cells[0] * grid->cells[1] * grid->cells[2];
    const size_t stride = (size_t)total + BLOCK;
    TRY(ALLOCATE_ZEROED(grid->starts, (size_t)cell_count + 1));
    TRY(ALLOCATE_ZEROED(grid->items, stride));
    float *columns = NULL;
    TRY(ALLOCATE(columns, 6 * stride));
    uint32_t *homes = (uint32_t *)columns; /* Done with before the keys are written. */
    if (!count_boxes(grid, cell_count, homes, grid->starts)) {
        carom_free(columns);
        return CAROM_OK;
    }
    for (uint32_t i = 0, end = 0; i <= cell_count; i++) grid->starts[i] = end += grid->starts[i];
    for (uint32_t i = total; i-- > 0;) grid->items[--grid->starts[homes[i]]] = i;
    grid->small_count = grid->starts[cell_count];

    for (size_t k = 0; k < 6; k++) {
        grid->keys[k] = columns + k * stride;
        memset(grid->keys[k] + total, 0, BLOCK * sizeof *columns);
    }
    for (uint32_t at = 0; at < total; at += CHUNK)
        find_keys(grid, grid->items + at, chunk_length(at, total), grid->keys, at);
    return CAROM_OK;
}

/* One box against up to a block of adjacent ones. All three are places in the sorted order. */
typedef struct grid_test {
    uint32_t seeker, begin, end;
} grid_test;

enum { TESTS_HELD = 512 };

typedef struct grid_search {
    const box_grid *grid;
    carom_index_pairs *pairs;
    grid_test tests[TESTS_HELD];
} grid_search;

/* Of some lanes whose keys only just touch, those whose boxes do not. */
static unsigned apart_after_all(const box_grid *grid, grid_test test, unsigned lanes)
{
    unsigned apart = 0;
    FOR_EACH_BIT (lane, lanes) {
        const uint32_t items[2] = {grid->items[test.seeker], grid->items[test.begin + lane]};
        aabb boxes[2];
        grid->source->read(grid->source->data, items, 2, boxes);
        apart |= (unsigned)!aabb_overlap(boxes[0], boxes[1]) << lane;
    }
    return apart;
}

static carom_status run_tests(const grid_search *search, unsigned test_count)
{
    const box_grid grid = *search->grid;
    matches found;
    unsigned count = 0;
    for (unsigned i = 0; i < test_count; i++) {
        const grid_test test = search->tests[i];
        unsigned met = 0, tied = 0;
        for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
            floats gaps[3];
            for (int k = 0; k < 3; k++) {
                const float *lower = grid.keys[k], *upper = grid.keys[k + 3];
                gaps[k] = lane_max(floats_load(lower + test.begin + at) - upper[test.seeker],
                                   lower[test.seeker] - floats_load(upper + test.begin + at));
            }
            const floats gap = lane_max(lane_max(gaps[0], gaps[1]), gaps[2]);
            met |= floats_bits(lane_at_most(gap, floats_splat(0))) << at;
            tied |= floats_bits(lane_at_most(floats_splat(0), gap)) << at;
        }
        met &= first_bits(test.end - test.begin);
        if (met & tied) met &= ~apart_after_all(search->grid, test, met & tied);
        count = matches_add(&found, count, grid.items + test.begin, met, grid.items[test.seeker]);
        if (count <= MATCHES_HELD) continue;
        TRY(matches_report(&found, count, true, search->pairs));
        count = 0;
    }
    return matches_report(&found, count, true, search->pairs);
}

/* Lists the tests of one box against a run. Most runs are short, and need no branch. */
LANE_INLINE carom_status add_run(grid_search *search, unsigned *count, grid_test run)
{
    do {
        const uint32_t end = run.end < run.begin + BLOCK ? run.end : run.begin + BLOCK;
        search->tests[*count] = (grid_test){run.seeker, run.begin, end};
        *count += run.begin < end;
        run.begin = end;
        if (*count < TESTS_HELD) continue;
        TRY(run_tests(search, *count));
        *count = 0;
    } while (run.begin < run.end);
    return CAROM_OK;
}

LANE_INLINE int32_t back_by(int32_t cell, int32_t steps)
{
    return cell > steps ? cell - steps : 0;
}

/* The small boxes that meet a box start at most their reach before it, and no later than it ends.
 */
LANE_INLINE carom_status add_box(grid_search *search, unsigned *count, uint32_t seeker,
                                 const corner_cells *c, uint32_t i)
{
    const box_grid *grid = search->grid;
    const uint32_t *first = grid->starts + back_by(c->of[0][i], ROW_REACH);
    const uint32_t *after = grid->starts + c->of[3][i] + 1;
    const int32_t y = c->of[1][i], z = c->of[2][i], top_y = c->of[4][i], top_z = c->of[5][i];
    if (seeker >= grid->small_count) {
        for (int32_t layer = back_by(z, 1); layer <= top_z; layer++) {
            for (int32_t line = back_by(y, 1); line <= top_y; line++) {
                const uint32_t row = row_start(grid, line, layer);
                TRY(add_run(search, count, (grid_test){seeker, first[row], after[row]}));
            }
        }
        return CAROM_OK;
    }
    /* Only five rows hold later boxes. One that is out of reach gives an empty run. */
    const uint32_t own = row_start(grid, y, z), above = row_start(grid, y, top_z);
    const uint32_t step = grid->cells[0];
    const uint32_t rows[4] = {own + step, above - step, above, above + step};
    const bool reached[4] = {top_y > y, (top_z > z) & (y > 0), top_z > z,
                             (top_z > z) & (top_y > y)};
    TRY(add_run(search, count, (grid_test){seeker, seeker + 1, after[own]}));
    for (int k = 0; k < 4; k++) {
        const uint32_t kept = -(uint32_t)reached[k], row = rows[k] & kept;
        TRY(add_run(search, count, (grid_test){seeker, first[row], after[row] & kept}));
    }
    return CAROM_OK;
}

carom_status KERNEL(crm_grid_pairs)(void *grid, size_t begin, size_t end, carom_index_pairs *pairs)
{
    grid_search search;
    search.grid = grid;
    search.pairs = pairs;
    unsigned count = 0;
    for (uint32_t at = (uint32_t)begin; at < end; at += CHUNK) {
        const uint32_t length = chunk_length(at, (uint32_t)end);
        corner_cells cells;
        find_cells(grid, search.grid->keys, at, length, &cells);
        for (uint32_t i = 0; i < length; i++) TRY(add_box(&search, &count, at + i, &cells, i));
    }
    return run_tests(&search, count);
}
