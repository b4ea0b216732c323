#include "query/contact/convex_contacts.h"

#include "base/memory.h"
#include "base/sort.h"
#include "query/contact/manifold.h"

static carom_status searched_patch(const shape_pair *pair, double margin, carom_cache *cache,
                                   carom_contact_list *contacts)
{
    pair_answer answer;
    TRY(crm_separate_cached(pair, margin, cache, &answer));
    const convex_distance *gap = &answer.found.gap;
    if (gap->lower > margin) return CAROM_OK;
    manifold patch = crm_manifold_start(pair, gap->normal, margin, contacts);
    TRY(crm_manifold_add_pieces(&patch, CAROM_NO_INDEX, CAROM_NO_INDEX));
    TRY(crm_manifold_finish(&patch, gap, CAROM_NO_INDEX, CAROM_NO_INDEX));
    if (contacts->count > patch.begin) return CAROM_OK;
    return LIST_PUSH(contacts, (carom_contact){.point_a = gap->point_a,
                                               .normal = gap->normal,
                                               .distance = gap->distance,
                                               .triangle_a = CAROM_NO_INDEX,
                                               .triangle_b = CAROM_NO_INDEX});
}

static carom_status patch_of_hulls(const shape_pair *pair, double margin, carom_cache *cache,
                                   carom_contact_list *contacts)
{
    const size_t begin = contacts->count;
    const shape_pair hulls = hulls_within(pair, NO_DENT);
    TRY(searched_patch(&hulls, margin, cache, contacts));
    crm_name_contacts(pair, &hulls, contacts, begin);
    return CAROM_OK;
}

carom_status crm_convex_contacts(const shape_pair *pair, double margin, carom_cache *cache,
                                 carom_contact_list *contacts)
{
    const size_t begin = contacts->count;
    bool done = false;
    if (pair->a->type == CAROM_BOX && pair->b->type == CAROM_BOX)
        TRY(ACTIVE_KERNEL(crm_box_patch)(pair, margin, contacts, &done));
    if (!done) TRY(patch_of_hulls(pair, margin, cache, contacts));
    if (contacts->count == begin) return CAROM_OK;

    const vec3 normal = transform_direction(&pair->a_to_world, contacts->items[begin].normal);
    for (size_t i = begin; i < contacts->count; i++) {
        carom_contact *own = &contacts->items[i];
        own->normal = normal;
        own->point_a = transform_point(&pair->a_to_world, own->point_a);
        own->point_b = along(own->point_a, normal, own->distance);
        own->id = mixed_in(own->id, pair_key(CAROM_NO_INDEX, CAROM_NO_INDEX));
        own->part_a = own->part_b = CAROM_NO_INDEX;
    }
    return CAROM_OK;
}
