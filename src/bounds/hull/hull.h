/* Convex hulls, decided by exact predicates. */
#ifndef CAROM_BOUNDS_HULL_HULL_H
#define CAROM_BOUNDS_HULL_HULL_H

#include "base/status.h"
#include "carom/context.h"
#include "carom/convex.h"
#include "math/vector.h"

/* Its normal is within a few roundings of the exact one. */
typedef carom_convex_face hull_face;

/* Faces are whole polygons, with no two in one plane and no corner on a straight stretch. A flat
 * hull has two, back to back. A segment or a point has none. */
typedef struct hull {
    vec3 *vertices; /* The extreme points, as given and in the order given. */
    hull_face *faces;
    uint32_t *corners; /* Indices of vertices. */
    /* The faces at vertex i are vertex_faces[vertex_starts[i]] up to those of vertex i + 1. */
    uint32_t *vertex_starts, *vertex_faces;
    uint32_t vertex_count, face_count;
    int dimension; /* 0 to 3. */
} hull;

/* Takes at least one point, each within CAROM_MAX_LENGTH. Free the hull even on failure. */
carom_status crm_hull_build(carom_context *context, const vec3 *points, uint32_t count, hull *made);

/* The same hull with one face for all those that lie within `tolerance` of a plane, and without the
 * vertices that are then no corners. It is left zeroed if there are none such. */
carom_status crm_hull_flatten(const hull *exact, double tolerance, hull *made);

void crm_hull_free(hull *made);
size_t crm_hull_memory(const hull *made);

#endif
