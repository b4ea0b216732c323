/* Splits a polygon into triangles. */
#ifndef CAROM_SHAPE_MESH_REPAIR_POLYGON_H
#define CAROM_SHAPE_MESH_REPAIR_POLYGON_H

#include "base/memory.h"
#include "bounds/bvh/point_tree.h"
#include "carom/context.h"

typedef struct polygon_corner {
    point2 point; /* Projected so that the outline runs anticlockwise. */
    uint32_t vertex;
    uint32_t previous, next; /* Among the corners not yet clipped. */
    uint32_t behind;         /* In the queue of corners to try. */
    bool queued, clipped;
    bool postponed; /* Lets the corners beyond it go first, once. */
} polygon_corner;

/* Memory that one polygon leaves for the next. It starts zeroed, apart from the first two. */
typedef struct triangulator {
    carom_context *context;
    bool avoids_fans; /* Clips convex polygons too: no tree can tell a fan's slivers apart. */
    LIST(polygon_corner) corners;
    LIST(point_node) tree;
} triangulator;

/* `triangles` holds a polygon of over three corners as a fan from its first. Unless it is strictly
 * convex, they are replaced by as many that cover it once and face the same way.
 *
 * The outline may touch itself, as when a doubled edge joins a hole. One that crosses itself has no
 * inside to cover, but its triangles still have its edges as their boundary.
 *
 * Fails with CAROM_BAD_FILE rather than take quadratic time. */
SHARED_API carom_status crm_triangulate(triangulator *scratch, const double *vertices,
                                        uint32_t corner_count, uint32_t *triangles);

SHARED_API void crm_free_triangulator(triangulator *scratch);

#endif
