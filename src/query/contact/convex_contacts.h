/* The one patch of contact between two convex shapes. */
#ifndef CAROM_QUERY_CONTACT_CONVEX_CONTACTS_H
#define CAROM_QUERY_CONTACT_CONVEX_CONTACTS_H

#include "query/convex_meshes.h"

/* Whether each is finite and convex, or is a mesh that has no dent. */
static inline bool has_one_patch(const shape_pair *pair)
{
    return hull_within(pair->a, NO_DENT)->kind == KIND_CONVEX &&
           hull_within(pair->b, NO_DENT)->kind == KIND_CONVEX;
}

/* Appends what carom_contacts_cached() finds for such a pair. */
carom_status crm_convex_contacts(const shape_pair *pair, double margin, carom_cache *cache,
                                 carom_contact_list *contacts);

/* For two boxes: appends their patch as in manifold.h, or nothing if they are beyond the margin.
 * It appends nothing and leaves `*done` false if no separating axis gives their distance. */
DECLARE_KERNEL(carom_status, crm_box_patch, const shape_pair *pair, double margin,
               carom_contact_list *contacts, bool *done);

#endif
