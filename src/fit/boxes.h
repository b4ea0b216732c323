/* The steps that cover a mesh with boxes. It is cut into more pieces than there are to be boxes,
 * and those are then grouped: the first cuts through a table or a ring gain nothing by themselves.
 *
 * Both steps only estimate. Any cuts and any grouping give a cover. */
#ifndef CAROM_FIT_BOXES_H
#define CAROM_FIT_BOXES_H

#include "bounds/volumes/obb.h"
#include "fit/cell.h"

typedef struct mesh_piece {
    mesh_cell cell; /* It has a point. */
    oriented_box box;
    box_core core;
    wall cut;      /* The best that was found. */
    double appeal; /* How much that cut promises; 0 if there is none. */
    uint32_t group;
} mesh_piece;

typedef struct box_fit {
    carom_context *context;
    const triangle_mesh *mesh;
    double pad; /* Of box_cost(). */
    mesh_piece *pieces;
    uint32_t piece_count;
} box_fit;

/* Makes up to `count` pieces, for which there is zeroed room. */
carom_status crm_cut_pieces(box_fit *fit, uint32_t count);

/* Gives each piece one of at most `count` groups, whose numbers are below that of the pieces. */
carom_status crm_group_pieces(box_fit *fit, uint32_t count);

#endif
