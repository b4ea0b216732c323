/* The contacts that bear a body through time. Unlike those of contacts.h they are kept over several
 * steps, so the search also tells how far around it is complete. */
#ifndef CAROM_QUERY_CONTACT_BEARING_H
#define CAROM_QUERY_CONTACT_BEARING_H

#include "query/contact/contacts.h"

typedef struct bearing_query {
    double skin;    /* The distance that counts as touching. The rest are measured beyond it. */
    double margin;  /* All contacts within this are wanted, */
    double lookout; /* and a bound on the others is of use up to this much farther. */
    /* A pair that is apart by more needs no contacts. Infinite, it saves a search for that. */
    double enough;
    double flatness; /* Points that are this near to the nearest are level with it. */
    double tilt;     /* These are as in contact_search. */
    const known_contact *known;
    size_t known_count;
    bool by_rings;  /* crm_suits_revolved_contacts() holds, and their accuracy will do. */
    bool must_meet; /* A sweep has found the pair touching. */
} bearing_query;

typedef struct bearing_result {
    double covered; /* The contacts are all that is within this, beyond the skin. */
    bool uneven;    /* The patches are curved, so their corners are not the points that touch. */
} bearing_result;

/* Fills `contacts` as carom_contacts() does. */
carom_status crm_bearing_contacts(const shape_pair *pair, const bearing_query *query,
                                  carom_contact_list *contacts, bearing_result *result);

/* Whether contacts are much cheaper and surer for two shapes that are kept a little apart. */
bool crm_needs_skin(const carom_shape *a, const carom_shape *b);

#endif
