/* The public questions about one pair. */
#include "query/contact/contacts.h"
#include "query/contact/convex_contacts.h"

carom_status carom_collide_cached(const carom_shape *a, const carom_pose *pose_a,
                                  const carom_shape *b, const carom_pose *pose_b, double margin,
                                  carom_cache *cache, bool *collides)
{
    if (!collides) return FAIL(CAROM_INVALID_INPUT, "collides is NULL");
    *collides = true;
    shape_pair pair;
    TRY(crm_pair_from(a, pose_a, b, pose_b, &pair));
    TRY(crm_check_limit(margin, "margin"));
    return crm_pair_collides(&pair, margin, cache, collides);
}

carom_status carom_collide(const carom_shape *a, const carom_pose *pose_a, const carom_shape *b,
                           const carom_pose *pose_b, double margin, bool *collides)
{
    return carom_collide_cached(a, pose_a, b, pose_b, margin, NULL, collides);
}

carom_status carom_distance_cached(const carom_shape *a, const carom_pose *pose_a,
                                   const carom_shape *b, const carom_pose *pose_b, double cutoff,
                                   carom_cache *cache, carom_separation *separation)
{
    if (!separation) return FAIL(CAROM_INVALID_INPUT, "separation is NULL");
    shape_pair pair;
    TRY(crm_pair_from(a, pose_a, b, pose_b, &pair));
    TRY(crm_check_limit(cutoff, "cutoff"));
    return crm_pair_separation(&pair, cutoff, cache, separation);
}

carom_status carom_distance(const carom_shape *a, const carom_pose *pose_a, const carom_shape *b,
                            const carom_pose *pose_b, double cutoff, carom_separation *separation)
{
    return carom_distance_cached(a, pose_a, b, pose_b, cutoff, NULL, separation);
}

carom_status carom_contacts_cached(const carom_shape *a, const carom_pose *pose_a,
                                   const carom_shape *b, const carom_pose *pose_b, double margin,
                                   carom_cache *cache, carom_contact_list *contacts)
{
    REQUIRE(contacts);
    contacts->count = 0;
    shape_pair pair;
    TRY(crm_pair_from(a, pose_a, b, pose_b, &pair));
    TRY(crm_check_contact_margin(margin));
    const carom_status status = has_one_patch(&pair)
                                    ? crm_convex_contacts(&pair, margin, cache, contacts)
                                    : pair_contacts(&pair, margin, contacts);
    if (status != CAROM_OK) contacts->count = 0;
    return status;
}

carom_status carom_contacts(const carom_shape *a, const carom_pose *pose_a, const carom_shape *b,
                            const carom_pose *pose_b, double margin, carom_contact_list *contacts)
{
    return carom_contacts_cached(a, pose_a, b, pose_b, margin, NULL, contacts);
}
