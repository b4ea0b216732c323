/* One patch of contact between two members: gathering its points, and keeping the best four.
 * Contacts are in the members' frame, and name triangles as the mesh itself does. */
#ifndef CAROM_QUERY_CONTACT_MANIFOLD_H
#define CAROM_QUERY_CONTACT_MANIFOLD_H

#include "query/contact/contacts.h"

typedef struct manifold {
    const shape_pair *pair;
    carom_contact_list *contacts;
    size_t begin; /* Where this patch's start in the list. */
    vec3 normal;
    double least, most; /* The distances that count. */
    double tolerance;   /* Points this near each other are one. */
    double bearing;     /* See bearing_distance(). */
    size_t gathered;    /* Its points before they were reduced. The rest are still beyond the list's
                           end. */
} manifold;

manifold crm_manifold_start(const shape_pair *pair, vec3 normal, double margin,
                            carom_contact_list *contacts);

/* Adds the corners of the region in which two pieces face each other along the normal. Those of b
 * have the lowest ids, then those of a, and then the crossings of their edges. */
carom_status crm_manifold_add_pieces(manifold *patch, uint32_t triangle_a, uint32_t triangle_b);

/* Adds the nearest points of two pieces. Any corner in the same place has a lower id. */
carom_status crm_manifold_add_point(manifold *patch, const convex_distance *gap,
                                    const uint32_t triangles[2]);

/* Keeps up to four contacts that span the most area, and makes sure of the deepest, which goes
 * first. That may be `nearest`, the nearest points of two pieces, if it is not NULL. */
carom_status crm_manifold_finish(manifold *patch, const convex_distance *nearest,
                                 uint32_t triangle_a, uint32_t triangle_b);

/* After that, sets `patch` in the first contact. If some of those kept are within `bearing` and
 * some are not, it makes a second patch of all that were within, and returns true. */
bool crm_manifold_mark(manifold *patch);

/* Makes one patch of those from `begin` on whose normals are within 10 degrees, and marks the first
 * contact of each as crm_piece_patches() does. A level set's facets would otherwise give many. */
carom_status crm_merge_patches(const shape_pair *pair, contact_search *search,
                               carom_contact_list *contacts, size_t begin);

/* Spreads the bits of `value` through an id. */
static inline uint64_t mixed_in(uint64_t id, uint64_t value)
{
    id = (id ^ id >> 29) * 0xbf58476d1ce4e5b9U + value;
    return (id ^ id >> 32) * 0x9e3779b97f4a7c15U;
}

#define NO_FEATURE UINT64_MAX

/* An edge, by the names at its ends. A corner has its own name at both. */
static inline uint64_t feature_between(uint32_t from, uint32_t to)
{
    return from < to ? (uint64_t)from << 32 | to : (uint64_t)to << 32 | from;
}

static inline uint64_t id_of_features(uint64_t of_a, uint64_t of_b)
{
    const uint64_t rank = (uint64_t)(of_a != NO_FEATURE) << (of_b != NO_FEATURE);
    return rank << 62 | mixed_in(mixed_in(1, of_a), of_b) >> 2;
}

#endif
