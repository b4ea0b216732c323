/* The triangles of a mesh that come close to a convex body. */
#ifndef CAROM_QUERY_MIDPHASE_MESH_CONVEX_H
#define CAROM_QUERY_MIDPHASE_MESH_CONVEX_H

#include "query/pair.h"
#include "shape/convex_shape.h"
#include "shape/mesh/mesh.h"

typedef struct mesh_and_body {
    const triangle_mesh *mesh;
    const convex_body *body;
    transform mesh_to_body;
    double error;
    bool roughly; /* The visitor culls triangles cheaply, so boxes are enough for the walk. */
} mesh_and_body;

/* Visits the triangles that may be within `*reach` of the body, roughly the nearest first. */
DECLARE_KERNEL(carom_status, crm_triangles_near_body, const mesh_and_body *pair, double *reach,
               item_visitor *visit, void *data);

#endif
