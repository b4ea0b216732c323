/* The contacts that a step begins with, and which later meetings merely continue them.
 *
 * A feature that slides over a mesh keeps meeting new triangles. So each vertex lists its contacts,
 * with the connected piece of surface that each is against. A pair between the same two pieces is
 * passed over if it comes no nearer than one of those, of any of its vertices. Where the contact
 * has no gap to keep, its plane must part the pair instead. */
#ifndef CAROM_DEFORM_RESTING_H
#define CAROM_DEFORM_RESTING_H

#include "base/disjoint_sets.h"
#include "deform/search.h"

typedef struct resting_contact {
    double gap;     /* 0 if the features touch, and only then do the next two count. */
    vec3 normal;    /* Away from the vertex that it is listed for. */
    bool two_sided; /* Nothing tells which feature is on which side. */
    uint32_t piece;
} resting_contact;

/* Starts zeroed. The vertices of a second surface are numbered after those of the first. */
typedef struct resting_contacts {
    uint32_t second_start;
    size_t *starts; /* For each vertex, and one more. NULL if nothing rests. */
    resting_contact *contacts;
    uint32_t *pieces; /* For each vertex. */
} resting_contacts;

carom_status crm_find_resting(const surface_query *query, resting_contacts *resting);
void crm_resting_free(resting_contacts *resting);

/* Tells whether a pair's impact only continues a resting contact. If not, and the pair starts in
 * contact, its impact may be moved on to where it closes. */
bool crm_keeps_resting(const resting_contacts *resting, const feature_search *search,
                       const feature *first, const feature *second, feature_impact *impact);

#endif
