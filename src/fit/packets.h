/* Distances from packets of points that lie close together, and so share most of their search. */
#ifndef CAROM_FIT_PACKETS_H
#define CAROM_FIT_PACKETS_H

#include "shape/mesh/mesh.h"

enum { PACKET_SIDE = 4, PACKET_POINTS = 64 };

/* A cubic lattice with z changing fastest, measured from a shape's centre. */
typedef struct packet {
    vec3 first;
    double spacing;
    uint64_t wanted; /* A bit for each point. */
} packet;

static inline vec3 point_of_packet(packet points, unsigned index)
{
    return along(points.first, vec3_of(index >> 4, index >> 2 & 3, index & 3), points.spacing);
}

static inline vec3 middle_of_packet(packet points)
{
    return along(points.first, vec3_splat(1.5), points.spacing);
}

/* From there to a corner, in units of the spacing. */
#define PACKET_RADIUS 2.6

/* The distances from a mesh's triangles, in units of the spacing and right to FLOAT_SLACK of the
 * radius plus the points' length. Those beyond `limit`, in the same unit, are infinite. */
DECLARE_KERNEL(void, crm_packet_distances, const triangle_mesh *mesh, packet points, double limit,
               float distances[PACKET_POINTS]);

#endif
