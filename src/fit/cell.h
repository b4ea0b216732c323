/* The part of a mesh that lies in a convex cell. Points are measured from the mesh's centre.
 *
 * An extreme point of that part lies on a triangle, or else is a corner of the cell that is inside
 * the solid. So whatever is convex and holds those holds all of it, interior included. */
#ifndef CAROM_FIT_CELL_H
#define CAROM_FIT_CELL_H

#include "base/memory.h"
#include "bounds/volumes/point_set.h"
#include "shape/mesh/mesh.h"

enum { MAX_WALLS = 24 };

/* Keeps the points p with normal · p <= offset. The normal is a unit. */
typedef struct wall {
    vec3 normal;
    double offset;
} wall;

typedef LIST(vec3) point_list;

/* Starts zeroed. Filling one again reuses its memory. */
typedef struct mesh_cell {
    wall walls[MAX_WALLS];
    uint32_t wall_count;
    /* The corners of what is left of each triangle, and then the cell's own that are inside. */
    point_list points;
    LIST(size_t) ends; /* Of each triangle's range of points. */
} mesh_cell;

static inline size_t polygon_start(const mesh_cell *cell, size_t polygon)
{
    return polygon > 0 ? cell->ends.items[polygon - 1] : 0;
}

static inline point_set cell_points(const mesh_cell *cell)
{
    return (point_set){.points = cell->points.items, .count = cell->points.count};
}

/* Appends the part of a polygon that is at most `beyond` in front of a wall. */
carom_status crm_clip_polygon(const vec3 *corners, size_t count, wall limit, double beyond,
                              point_list *kept);

/* Twice the area of what is left of a triangle, along its normal. */
vec3 crm_cell_area(const mesh_cell *cell, size_t polygon);

/* How far rounding may have moved a point of a cell. */
double crm_cell_error(const triangle_mesh *mesh);

carom_status crm_cell_of_mesh(const triangle_mesh *mesh, mesh_cell *cell);

/* What is behind one more wall, for which the cell has room. */
carom_status crm_cell_cut(const triangle_mesh *mesh, const mesh_cell *cell, wall cut,
                          mesh_cell *part);

/* The same walls with about `count` of the triangles, the large ones among them. For estimates. */
carom_status crm_cell_sample(const mesh_cell *cell, size_t count, mesh_cell *sample);

void crm_cell_free(mesh_cell *cell);

#endif
