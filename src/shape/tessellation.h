/* Triangles that look like a shape. */
#ifndef CAROM_SHAPE_TESSELLATION_H
#define CAROM_SHAPE_TESSELLATION_H

#include "base/memory.h"
#include "shape/shape.h"

typedef struct tessellation {
    LIST(vec3) vertices; /* From the shape's centre. A half-space is a square of side 2. */
    LIST(uint32_t) corners;
    bool faceted; /* Otherwise every edge between shared vertices is smooth. */

    transform frame; /* Of the vertices that are added next. */
    uint32_t around; /* The facets of their rings, */
    uint32_t along;  /* and the bands for each piece of a curve. */
} tessellation;

/* Free the two lists, even after a failure. */
carom_status crm_tessellate(const carom_shape *shape, tessellation *out);

carom_status crm_draw_vertex(tessellation *out, vec3 point);
carom_status crm_draw_triangle(tessellation *out, uint32_t a, uint32_t b, uint32_t c);
carom_status crm_draw_quad(tessellation *out, vec3 centre, vec3 u, vec3 v);

/* Adds the ellipse with two half axes, and perhaps a band from the last one. */
carom_status crm_draw_ring(tessellation *out, vec3 centre, vec3 u, vec3 v, bool joined);
carom_status crm_draw_level_ring(tessellation *out, double radius, double z, bool joined);

/* An ellipsoid whose halves are each `stretch` from its centre along z. */
carom_status crm_draw_ovoid(tessellation *out, vec3 centre, vec3 radii, double stretch);
carom_status crm_draw_frustum(tessellation *out, double bottom, double top, double half);

#endif
