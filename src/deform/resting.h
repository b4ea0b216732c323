/* The contacts that a step begins with, and which later meetings merely continue them.
 *
 * A feature that slides over a mesh keeps meeting new triangles. Such a pair is passed over if the
 * plane of a starting contact, of any of its vertices, parts it at least as widely as it does that
 * contact, and no less at the end of the step. So nothing that is passed over can cross. */
#ifndef CAROM_DEFORM_RESTING_H
#define CAROM_DEFORM_RESTING_H

#include "deform/search.h"

typedef struct resting_plane {
    vec3 normal; /* Away from the vertex that it is listed for. */
    double gap;
    bool two_sided; /* The features touch, and nothing tells which is on which side. */
} resting_plane;

/* Starts zeroed. The vertices of a second surface are numbered after those of the first. */
typedef struct resting_contacts {
    size_t second_start;
    size_t *starts; /* For each vertex, and one more. NULL if nothing rests. */
    resting_plane *planes;
} resting_contacts;

carom_status crm_find_resting(const surface_query *query, resting_contacts *resting);
void crm_resting_free(resting_contacts *resting);

bool crm_slides(const resting_contacts *resting, const feature_pairing *pairing,
                const feature *first, const feature *second);

/* A part of a pair's extent: coming nearer by no more than this is not closing. */
#define RESTING_SLACK 0x1p-30

#endif
