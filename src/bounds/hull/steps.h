/* The steps that build a hull. */
#ifndef CAROM_BOUNDS_HULL_STEPS_H
#define CAROM_BOUNDS_HULL_STEPS_H

#include "base/memory.h"
#include "bounds/hull/hull.h"

/* Faces whose corners are still indices of the given points, and whose normals are not yet set. */
typedef struct hull_polygons {
    LIST(hull_face) faces;
    LIST(uint32_t) corners;
} hull_polygons;

/* Makes a face of the corners from `first` on. */
static inline carom_status end_polygon(hull_polygons *polygons, size_t first)
{
    const uint32_t count = (uint32_t)(polygons->corners.count - first);
    return LIST_PUSH(&polygons->faces, (hull_face){.first = (uint32_t)first, .count = count});
}

/* Edge 3t + k is the one of triangle t that leaves its corner k. */
typedef struct skin_triangle {
    uint32_t corners[3]; /* Anticlockwise from outside. The first is CAROM_NO_INDEX if unused. */
    uint32_t twins[3];   /* Each edge, as its other triangle runs it. */
    uint32_t outside;    /* The head of a list of points that lie strictly above it. */
    uint32_t tested;     /* The latest point for which it was asked whether it is visible. */
} skin_triangle;

/* The surface of a solid hull. Each triangle has an area, but neighbours may share a plane. */
typedef LIST(skin_triangle) hull_skin;

static inline uint32_t next_edge(uint32_t edge)
{
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static inline uint32_t edge_start(const hull_skin *skin, uint32_t edge)
{
    return skin->items[edge / 3].corners[edge % 3];
}

static inline uint32_t twin_edge(const hull_skin *skin, uint32_t edge)
{
    return skin->items[edge / 3].twins[edge % 3];
}

/* The fourth point of `simplex` lies strictly below the first three. Free the skin on failure too.
 */
carom_status crm_hull_skin(carom_context *context, const vec3 *points, uint32_t count,
                           const uint32_t simplex[4], hull_skin *skin);

/* Merges the triangles of each plane. */
carom_status crm_hull_merge(const vec3 *points, const hull_skin *skin, hull_polygons *polygons);

/* Keeps the points that are corners, and indexes the faces. */
carom_status crm_hull_of_polygons(const vec3 *points, uint32_t count, const hull_polygons *polygons,
                                  hull *made);

/* For points that lie in a plane, but not on a line. */
carom_status crm_hull_flat(const vec3 *points, uint32_t count, vec3 normal,
                           hull_polygons *polygons);

#endif
