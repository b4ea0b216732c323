/* Patches of contact. */
#ifndef CAROM_QUERY_CONTACT_CONTACTS_H
#define CAROM_QUERY_CONTACT_CONTACTS_H

#include "query/distance/separation.h"
#include "query/members.h"

/* Appends what carom_contacts() finds. After a failure the list may hold some more. */
carom_status crm_pair_contacts(const shape_pair *pair, double margin, carom_contact_list *contacts);

/* The same, but a level set counts as its surface, with no allowance for its error. */
carom_status crm_sharp_contacts(const shape_pair *pair, double margin,
                                carom_contact_list *contacts);

/* Appends the patches of two members, at least one of them a mesh or a tube, as in manifold.h. The
 * first contact of each has `patch` set to 1. */
carom_status crm_piece_patches(const shape_pair *pair, const pair_answer *answer, double margin,
                               carom_contact_list *contacts);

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
