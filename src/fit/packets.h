/* Distances from packets of points that lie close together, and so share most of their search. */
#ifndef CAROM_FIT_PACKETS_H
#define CAROM_FIT_PACKETS_H

#include "shape/mesh.h"

/* BLOCK points in a lattice of 2 by 2 by 4, with z changing fastest. It is measured from a shape's
 * centre. */
typedef struct packet {
    vec3 first;
    double spacing;
} packet;

static inline vec3 point_of_packet(packet points, unsigned lane)
{
    return along(points.first, vec3_of(lane >> 3, lane >> 2 & 1, lane & 3), points.spacing);
}

/* The distances from a mesh's triangles, in units of the spacing and right to FLOAT_SLACK of the
 * radius plus the points' length. Those beyond `limit`, in the same unit, are infinite. */
DECLARE_KERNEL(void, crm_packet_distances, const triangle_mesh *mesh, packet points, double limit,
               float distances[BLOCK]);

#endif
