/* Boxes sorted into a uniform grid by their lower corners.
 *
 * A *key* is a coordinate in cells, as a float. Every step from a coordinate to its key and its
 * cell is monotonic, so boxes that overlap have keys that overlap, whatever the grid. Its size and
 * place only decide the speed. */
#ifndef CAROM_BOUNDS_BROAD_PHASE_GRID_H
#define CAROM_BOUNDS_BROAD_PHASE_GRID_H

#include "bounds/bvh/hierarchy.h"

/* A box is *small* if its upper corner is at most one cell beyond its lower one in y and z, and
 * this many in x. Rows run along x, where finer cells cost no more runs. */
enum { ROW_REACH = 2 };

typedef struct box_grid {
    const box_source *source;
    double origin[3], scale[3];
    uint32_t cells[3];

    uint32_t *items;  /* The small boxes cell by cell, then the others in ascending order. */
    uint32_t *starts; /* Where each cell's items begin. One more marks the end of the small ones. */
    uint32_t small_count;
    float *keys[6]; /* Lower x y z, then upper, in step with `items`. One allocation. */
} box_grid;

/* Fills a grid whose first four fields are set, unless the boxes are so uneven that searching it
 * would be slow: `keys[0]` is then NULL. The caller frees its arrays, even on failure. */
DECLARE_KERNEL(carom_status, crm_grid_fill, box_grid *grid);

/* Appends the pairs of each item in a range with the small boxes, lower item first. Two small boxes
 * are paired by the earlier. */
DECLARE_KERNEL(carom_status, crm_grid_pairs, void *grid, size_t begin, size_t end,
               carom_index_pairs *pairs);

#endif
