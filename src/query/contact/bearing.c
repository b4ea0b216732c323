#include "query/contact/bearing.h"

#include "base/memory.h"
#include "query/contact/revolved.h"
#include "query/dispatch.h"
#include "query/distance/approach.h"

/* A lift that is this many times the depth leads past other parts of the shapes. */
static const double LONGEST_LIFT = 4;
enum { LIFT_SWEEPS = 24 };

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

bool crm_lift_from_known(const contact_search *search, const transform *frame, double clearance,
                         vec3 *lift)
{
    const known_contact *const first = search->known, *const end = first + search->known_count;
    double least = INFINITY;
    for (const known_contact *own = first; own < end; own++)
        least = scalar_min(least, own->distance);
    vec3 move = vec3_splat(0);
    bool short_of_it = least < clearance / 2;
    for (int sweep = 0; sweep < LIFT_SWEEPS && short_of_it; sweep++) {
        short_of_it = false;
        for (const known_contact *own = first; own < end; own++) {
            const double lack = clearance - own->distance - dot(move, own->normal);
            move = along(move, own->normal, scalar_max(lack, 0));
            short_of_it |= lack > clearance / 2;
        }
    }
    *lift = projected(move, frame->axes);
    return !short_of_it && norm(move) <= LONGEST_LIFT * scalar_max(clearance - least, 0);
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
    contact_search search = {query->margin + query->skin,
                             query->tilt,
                             query->flatness,
                             query->skin,
                             .known = query->known,
                             .known_count = query->known_count};
    TRY(crm_search_contacts(pair, &search, contacts));
    *result = (bearing_result){query->margin, search.uneven};
    return CAROM_OK;
}

bool crm_needs_skin(const carom_shape *a, const carom_shape *b)
{
    const unsigned kinds = 1U << a->kind | 1U << b->kind;
    return kinds & (1U << KIND_MESH | 1U << KIND_TUBE) && !(kinds & 1U << KIND_HALFSPACE);
}
