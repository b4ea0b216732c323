/* The Delaunay tetrahedralisation of points, built one point at a time. */
#ifndef CAROM_FIT_DELAUNAY_H
#define CAROM_FIT_DELAUNAY_H

#include "base/sort.h"
#include "fit/tetrahedra.h"

/* The first points are the corners of a frame that holds all the others. */
enum { FRAME_POINTS = 4 };

/* The face opposite each corner, which runs anticlockwise as seen from that corner. */
static const int FACE_OPPOSITE[4][3] = {{1, 3, 2}, {0, 2, 3}, {0, 3, 1}, {0, 1, 2}};

typedef struct delaunay_cell {
    uint32_t corners[4];    /* Right-handed. The first is CAROM_NO_INDEX if the cell is vacant. */
    uint32_t neighbours[4]; /* Opposite each corner; CAROM_NO_INDEX outside the frame. */
    uint32_t visit;         /* The last point whose cavity held it. */
    uint32_t label;         /* For the caller. It is 0 in a new cell. */
} delaunay_cell;

/* It starts zeroed. */
typedef struct delaunay {
    LIST(vec3) points; /* Each moved by a little, so that no five lie on a sphere. */
    LIST(delaunay_cell) cells;

    uint32_t latest; /* The cell from which the next search starts. */
    LIST(uint32_t) vacant, cavity;
    LIST(delaunay_cell) fresh;
    LIST(keyed) edges;
} delaunay;

/* Three numbers from -1 to 1 that look random, and depend on `seed` alone. */
vec3 crm_jitter(uint64_t seed);

/* Appends a point of about the unit ball, which is in no cell until it is inserted. */
carom_status crm_delaunay_append(delaunay *d, vec3 point);

/* Inserts the points from `first` on. One that cannot be told from another may be left out. */
carom_status crm_delaunay_insert(carom_context *context, delaunay *d, uint32_t first);

void crm_delaunay_free(delaunay *d);

/* False for a vacant cell, and for one with a corner of the frame. */
static inline bool joins_points(const delaunay_cell *own)
{
    const uint32_t *c = own->corners;
    return c[0] != CAROM_NO_INDEX && c[0] >= FRAME_POINTS && c[1] >= FRAME_POINTS &&
           c[2] >= FRAME_POINTS && c[3] >= FRAME_POINTS;
}

#endif
