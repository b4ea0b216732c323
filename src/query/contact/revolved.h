/* A quick way to the contacts of a smooth revolved shape, such as a bowling pin. */
#ifndef CAROM_QUERY_CONTACT_REVOLVED_H
#define CAROM_QUERY_CONTACT_REVOLVED_H

#include "query/pair.h"

/* Whether one shape is revolved without a step or a straight side, and the other is too, or is a
 * half-space, a box, a sphere or a capsule. */
bool crm_suits_revolved_contacts(const carom_shape *a, const carom_shape *b);

enum { MOST_REVOLVED_CONTACTS = 16 };

typedef struct revolved_contacts {
    carom_contact items[MOST_REVOLVED_CONTACTS]; /* As pair_contacts() gives them. */
    size_t count;
} revolved_contacts;

/* Finds the contacts within `margin`. Returns false where only the general search will do: in deep
 * overlap, and where a flat end meets something that is not flat. */
bool crm_revolved_contacts(const shape_pair *pair, double margin, revolved_contacts *found);

#endif
