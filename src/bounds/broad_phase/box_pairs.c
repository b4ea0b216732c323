/* A grid pairs the boxes of ordinary size with all the others. Those that are too large for it are
 * a smaller problem of the same kind. A tree takes any set that is too uneven for a grid. */
#include "bounds/broad_phase/box_pairs.h"

#include "base/parallel.h"
#include "bounds/broad_phase/grid.h"
#include "bounds/bvh/aabb_tree.h"

#include <stdlib.h>

enum {
    FEWEST_FOR_GRID = 512,
    SAMPLES = 96,
    OUTLIERS = 2, /* Samples that the grid leaves out at each end. */
    MOST_CELLS_ALONG = 1 << 20,
    BOXES_PER_TASK = 4096,
};

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* What a sample of the boxes shows along one axis. */
typedef struct spread {
    double low, extent; /* Of the lower corners. */
    double side;        /* That of nearly all the boxes, or of most if they differ widely. */
} spread;

static spread spread_along(const aabb sample[SAMPLES], int axis)
{
    double lows[SAMPLES], sides[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        const aabb box = aabb_finite_part(sample[i]);
        lows[i] = coordinate(box.lower, axis);
        sides[i] = coordinate(aabb_sides(box), axis);
    }
    qsort(lows, SAMPLES, sizeof *lows, by_value);
    qsort(sides, SAMPLES, sizeof *sides, by_value);
    const double extent = lows[SAMPLES - 1 - OUTLIERS] - lows[OUTLIERS];
    return (spread){lows[OUTLIERS] - 0.05 * extent, 1.1 * extent,
                    scalar_min(sides[SAMPLES - 1 - OUTLIERS], 2 * sides[SAMPLES / 2])};
}

/* Cells are as large as a usual box, or larger if there would be more of them than boxes. */
static box_grid plan_grid(const box_source *source)
{
    uint32_t items[SAMPLES];
    aabb sample[SAMPLES];
    for (uint32_t i = 0; i < SAMPLES; i++) {
        const uint32_t golden_step = i * 0x9e3779b9U; /* Falls in with no lattice. */
        items[i] = (uint32_t)((uint64_t)golden_step * source->count >> 32);
    }
    source->read(source->data, items, SAMPLES, sample);
    const spread axes[3] = {spread_along(sample, 0), spread_along(sample, 1),
                            spread_along(sample, 2)};

    box_grid grid = {.source = source};
    const double widest = scalar_max(scalar_max(axes[0].extent, axes[1].extent), axes[2].extent);
    double least_pitch = scalar_max(widest / MOST_CELLS_ALONG, TINY_DIVISOR), cell_count = 0;
    do {
        cell_count = 1;
        for (int k = 0; k < 3; k++) {
            grid.origin[k] = axes[k].low;
            grid.scale[k] = (k == 0 ? ROW_REACH : 1) / scalar_max(axes[k].side, least_pitch);
            grid.cells[k] = 1 + (uint32_t)(axes[k].extent * grid.scale[k]);
            cell_count *= grid.cells[k];
        }
        least_pitch *= 1.1;
    } while (cell_count > (double)ROW_REACH * source->count);
    return grid;
}

static carom_status pairs_by_tree(carom_context *context, const box_source *source,
                                  carom_index_pairs *pairs)
{
    aabb_tree tree;
    TRY(crm_aabb_tree_build(context, source, &tree));
    const carom_status status = crm_aabb_tree_pairs(context, &tree, &tree, 0, pairs);
    crm_aabb_tree_free(&tree);
    return status;
}

static void read_large(const void *data, const uint32_t *items, size_t count, aabb *boxes)
{
    const box_grid *grid = data;
    for (size_t i = 0; i < count; i++)
        grid->source->read(grid->source->data, grid->items + grid->small_count + items[i], 1,
                           boxes + i);
}

static carom_status pairs_by_grid(carom_context *context, box_grid *grid, carom_index_pairs *pairs)
{
    const uint32_t count = grid->source->count, *large = grid->items + grid->small_count;
    TRY(crm_parallel_pairs(context, count, BOXES_PER_TASK, ACTIVE_KERNEL(crm_grid_pairs), grid,
                           pairs));
    const size_t first = pairs->count;
    TRY(crm_box_pairs(context, &(box_source){read_large, grid, count - grid->small_count}, pairs));
    for (size_t i = first; i < pairs->count; i++)
        pairs->items[i] = (carom_index_pair){large[pairs->items[i].a], large[pairs->items[i].b]};
    return CAROM_OK;
}

carom_status crm_box_pairs(carom_context *context, const box_source *source,
                           carom_index_pairs *pairs)
{
    if (source->count < FEWEST_FOR_GRID) return pairs_by_tree(context, source, pairs);
    box_grid grid = plan_grid(source);
    carom_status status = ACTIVE_KERNEL(crm_grid_fill)(&grid);
    const bool uneven = status == CAROM_OK && !grid.keys[0];
    if (grid.keys[0]) status = pairs_by_grid(context, &grid, pairs);
    carom_free(grid.items);
    carom_free(grid.starts);
    carom_free(grid.keys[0]);
    return uneven ? pairs_by_tree(context, source, pairs) : status;
}
