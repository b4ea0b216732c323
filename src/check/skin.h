/* Triangles that stand in for two shapes where those meet. */
#ifndef CAROM_CHECK_SKIN_H
#define CAROM_CHECK_SKIN_H

#include "query/pair.h"
#include "shape/mesh/mesh.h"

typedef struct skin {
    const triangle_mesh *mesh; /* NULL if the shape has no area, or is a dense point cloud. */
    transform frame;           /* From the mesh's centre to the pair's frame. */
    carom_shape *made;         /* For carom_shape_release(), even after a failure. */
} skin;

/* For zeroed skins, and at most one half-space. Members of a compound that are not within `reach`
 * of the other shape may be left out. */
carom_status crm_make_skins(const shape_pair *pair, double reach, skin skins[2]);

/* Whether a triangle bounds no material. */
static inline bool is_sheet_triangle(const triangle_mesh *mesh, uint32_t triangle)
{
    return !mesh->info.solid || (mesh->layers && mesh->layers[triangle] == CAROM_NO_INDEX);
}

#endif
