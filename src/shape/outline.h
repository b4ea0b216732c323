/* The face, edge or point of a piece that leads in some direction. */
#ifndef CAROM_QUERY_OUTLINE_H
#define CAROM_QUERY_OUTLINE_H

#include "shape/shape.h"

/* A larger face is thinned out evenly. */
enum { MAX_OUTLINE_CORNERS = 32 };

/* A convex polygon on the piece's surface, measured from the shape's centre. */
typedef struct outline {
    vec3 corners[MAX_OUTLINE_CORNERS];
    uint32_t names[MAX_OUTLINE_CORNERS]; /* The same for one point of the shape in any outline. */
    unsigned count;
    double roundness[2]; /* Of a line along a round side: the radius at each end. */
} outline;

/* For a convex shape, a triangle of a mesh, or a piece of a tube. The direction is of unit length.
 */
void crm_outline_of(const carom_shape *shape, uint32_t triangle, vec3 direction, outline *made);

#endif
