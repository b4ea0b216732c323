/* Branch and bound over the arcs of one curve, or the pairs of arcs of two. A search that runs out
 * of levels or of work keeps the bounds of the cells that it leaves, so `lower` holds in any case.
 */
#ifndef CAROM_SHAPE_CURVE_ARC_SEARCH_H
#define CAROM_SHAPE_CURVE_ARC_SEARCH_H

#include "convex/distance.h"
#include "shape/curve/curve.h"

typedef struct arc_cell {
    const arc *arcs[2]; /* The second is NULL if there is one curve. */
    double bound;       /* No distance within it is less. */
    double estimate;    /* Of two halves, that with the lower one is searched first. */
    /* For a search by hulls: their distance, and what each shape may add to that. */
    convex_distance hulls;
    double doubts[2];
} arc_cell;

enum { CELL_SETTLED = -1 };

typedef struct arc_search arc_search;

/* A method puts this first in its own state. */
struct arc_search {
    const curve *curves[2];
    /* Sets the bound and the estimate of a cell that has its arcs. `half` is the one that is new.
     */
    carom_status (*measure)(arc_search *search, const arc_cell *whole, arc *half, arc_cell *cell);
    /* For a cell within reach: the side to halve, or CELL_SETTLED. It may raise the bound. */
    int (*judge)(arc_search *search, arc_cell *cell, bool last_chance);
    int most_levels;
    size_t most_cells;
    double reach;    /* A cell with a higher bound is of no interest. The two above shorten it. */
    double lower;    /* It starts infinite, and ends as the least bound of any cell. */
    size_t measured; /* The cells so far, as `measure` counts them. */
};

/* For a cell that has been measured. It fails only where `measure` does. */
carom_status crm_search_arcs(arc_search *search, arc_cell *whole);

#endif
