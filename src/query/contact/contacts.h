/* Patches of contact. */
#ifndef CAROM_QUERY_CONTACT_CONTACTS_H
#define CAROM_QUERY_CONTACT_CONTACTS_H

#include "query/distance/separation.h"
#include "query/members.h"

/* A contact of an earlier search, where the shapes now have it. The normal is in the pair's frame.
 */
typedef struct known_contact {
    vec3 normal;
    double distance;
} known_contact;

typedef struct contact_search {
    double margin;
    /* The rest is for contacts that bear a body, and may be zero. */
    double tilt; /* As in piece_search. */
    /* A patch keeps its outermost points, which on a finely curved mesh hover above the ones that
     * bear it. So if this is above 0, the points within it of the nearest, or of the skin, make a
     * patch of their own, and `uneven` is set. */
    double flatness, skin;
    bool uneven;
    const known_contact *known; /* They tell how to lift a mesh out of an overlap. */
    size_t known_count;
} contact_search;

static inline double bearing_distance(const contact_search *search, double least)
{
    return search->flatness > 0 ? scalar_max(least, search->skin) + search->flatness : INFINITY;
}

/* Appends what carom_contacts() finds. After a failure the list may hold some more. */
carom_status crm_search_contacts(const shape_pair *pair, contact_search *search,
                                 carom_contact_list *contacts);

static inline carom_status pair_contacts(const shape_pair *pair, double margin,
                                         carom_contact_list *contacts)
{
    return crm_search_contacts(pair, &(contact_search){.margin = margin}, contacts);
}

/* How two members are held while their pieces are measured. */
typedef struct piece_stance {
    vec3 lift;    /* Of b, which leaves them apart, */
    bool doubted; /* or perhaps not. This stays set if it does not, and then there is no patch. */
    bool wedged;  /* There is no such lift, */
    double depth; /* and they overlap by at least this. */
} piece_stance;

/* Appends the patches of two members, at least one of them a mesh or a tube, as in manifold.h. The
 * first contact of each has `patch` set to 1. */
carom_status crm_piece_patches(const shape_pair *pair, piece_stance *stance, contact_search *search,
                               carom_contact_list *contacts);

/* A short move of b that leaves each known contact a gap of about `clearance` or more. Returns
 * false if they are too opposed for that. `frame` holds the members' axes. */
bool crm_lift_from_known(const contact_search *search, const transform *frame, double clearance,
                         vec3 *lift);

/* For a swept shape and another, or a convex one: appends a patch of one point for each local
 * minimum of the gap that has no contact yet among those from `begin` on. */
carom_status crm_add_swept_minima(const shape_pair *pair, double margin,
                                  carom_contact_list *contacts, size_t begin);

/* Of the patches of two members, from `begin` on, replaces or drops those whose normal is not that
 * of a compound's union. If it drops an overlap, it sets `*reserve` to a contact that can stand for
 * that, in case that no other member's does. */
carom_status crm_mend_seams(const shape_pair *whole, const member_pair *members, double margin,
                            carom_contact_list *contacts, size_t begin, carom_contact *reserve);

carom_status crm_check_contact_margin(double margin);

#endif
