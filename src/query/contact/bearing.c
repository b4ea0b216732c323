#include "query/contact/bearing.h"

#include "base/memory.h"
#include "query/contact/contacts.h"
#include "query/contact/revolved.h"
#include "query/dispatch.h"
#include "query/distance/approach.h"

static double cutoff_of(const bearing_query *query)
{
    return query->margin + query->skin + query->lookout;
}

/* Leaves `covered` negative if it cannot tell. */
static carom_status find_by_rings(const shape_pair *pair, const bearing_query *query,
                                  carom_contact_list *contacts, double *covered)
{
    revolved_contacts found;
    double rest = cutoff_of(query);
    if (!crm_revolved_contacts(pair, rest, &found)) return CAROM_OK;
    for (const carom_contact *own = found.items; own < found.items + found.count; own++) {
        if (own->distance <= query->margin + query->skin)
            TRY(LIST_PUSH(contacts, *own));
        else
            rest = scalar_min(rest, own->distance);
    }
    *covered = rest - query->skin;
    return CAROM_OK;
}

/* A patch keeps its outermost points, which on a finely curved mesh hover above the ones that bear
 * it. If a patch rises like that, a second search with next to no margin takes over what is near.
 */
static carom_status find_bearing_points(const shape_pair *pair, const bearing_query *query,
                                        carom_contact_list *contacts, bool *uneven)
{
    if (!pair_has(pair, KIND_MESH) && !pair_has(pair, KIND_COMPOUND)) return CAROM_OK;
    carom_contact *items = contacts->items;
    double least = INFINITY;
    for (size_t i = 0; i < contacts->count; i++) least = scalar_min(least, items[i].distance);
    const double near = scalar_max(least, query->skin) + query->flatness;
    for (size_t i = 0, deepest = 0; i < contacts->count; i++) {
        if (items[i].patch != items[deepest].patch) deepest = i;
        const bool on_mesh = pair_blur(pair) > 0 || items[i].triangle_a != CAROM_NO_INDEX ||
                             items[i].triangle_b != CAROM_NO_INDEX;
        *uneven |= on_mesh && items[deepest].distance <= near && items[i].distance > near;
    }
    if (!*uneven) return CAROM_OK;
    size_t kept = 0;
    for (size_t i = 0; i < contacts->count; i++) {
        items[i].patch = ~items[i].patch; /* Apart from the numbers of the second search. */
        if (items[i].distance > near) items[kept++] = items[i];
    }
    contacts->count = kept;
    return crm_sharp_contacts(pair, near, contacts);
}

carom_status crm_bearing_contacts(const shape_pair *pair, const bearing_query *query,
                                  carom_contact_list *contacts, bearing_result *result)
{
    contacts->count = 0;
    *result = (bearing_result){-1, false};
    if (query->by_rings) TRY(find_by_rings(pair, query, contacts, &result->covered));
    /* A sweep is certain and the rings are not, so what it has met must be found. */
    if (result->covered >= 0 && (contacts->count > 0 || !query->must_meet)) return CAROM_OK;
    if (query->enough < INFINITY) {
        const distance_goal goal = goal_within(cutoff_of(query));
        pair_distance nearest = no_hint();
        TRY(crm_find_distance(pair, &goal, &nearest));
        result->covered = nearest.gap.lower - query->skin;
        if (result->covered > query->enough) return CAROM_OK;
    }
    TRY(crm_pair_contacts(pair, query->margin + query->skin, contacts));
    result->covered = query->margin;
    return find_bearing_points(pair, query, contacts, &result->uneven);
}

bool crm_needs_skin(const carom_shape *a, const carom_shape *b)
{
    const unsigned kinds = 1U << a->kind | 1U << b->kind;
    return kinds & (1U << KIND_MESH | 1U << KIND_TUBE) && !(kinds & 1U << KIND_HALFSPACE);
}
