/* The supporting face of a piece: the polygon, edge or point that leads in some direction. */
#ifndef CAROM_SHAPE_FACE_H
#define CAROM_SHAPE_FACE_H

#include "shape/shape.h"

#include <assert.h>

/* A larger face is thinned out evenly. */
enum { MAX_FACE_CORNERS = 32 };

/* A disc has this many corners. The names below SIDE_NAME are those of a lower and an upper one. */
enum { RIM_CORNERS = 16, SIDE_NAME = 2 * RIM_CORNERS };

/* A convex polygon on the piece's surface, measured from the shape's centre. */
typedef struct support_face {
    vec3 corners[MAX_FACE_CORNERS];
    uint32_t names[MAX_FACE_CORNERS]; /* The same for one point of the shape in any outline. */
    unsigned count;
    double roundness[2]; /* Of a line along a round side: the radius at each end. */
} support_face;

/* For a convex shape, a triangle of a mesh, or a piece of a tube. The direction is of unit length.
 */
void crm_supporting_face(const carom_shape *shape, uint32_t piece, vec3 direction,
                         support_face *made);

/* In a symmetric pose two faces lead alike. A nudge that is special to no shape, and is under the
 * accuracy, then decides between them, so that the rounding of the direction does not. */
static inline vec3 without_ties(vec3 direction)
{
    return along(direction, vec3_of(0.2846094, 0.4710436, 0.8349317), 0x1p-33);
}

static inline void add_face_corner(support_face *made, vec3 point, uint32_t name)
{
    assert(made->count < MAX_FACE_CORNERS);
    made->corners[made->count] = point;
    made->names[made->count++] = name;
}

void crm_disc_face(double radius, double z, support_face *made);

#endif
