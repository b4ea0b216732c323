#include "deform/resting.h"

#include "deform/pairs.h"
#include "math/predicates.h"

/* A cosine below which a contact leans neither way. And a part of the thickness by which a gap may
 * miss it. */
static const double LEAST_LEAN = 0x1p-10, SAME_GAP = 1e-4;

/* Parts of a pair's extent: by how much a gap may narrow without closing, which allows for vertices
 * that were floats; and the same for features that touch. */
static const double GAP_SLACK = 1e-5, TOUCH_SLACK = 0x1p-30;

/* The rounding of the coordinates counts too. */
static double touch_slack(double extent, vec3 point)
{
    return TOUCH_SLACK * extent + SHAPE_ERROR * largest(magnitudes(point));
}

static uint32_t place_of(const resting_contacts *resting, const carom_feature_pair *pair,
                         unsigned k)
{
    return pair->vertices[k] + (k < pair->count_a ? 0 : resting->second_start);
}

/* Joins the ends of each edge. A vertex's *leaning* is the sum of the unit vectors along its edges,
 * and so says where its own material lies. */
static void follow_edges(const carom_surface *surface, uint32_t first, disjoint_sets pieces,
                         vec3 *leanings)
{
    const feature_set *edges = &surface->sets[EDGES];
    const vertex_path *paths = surface->vertices.paths;
    for (size_t i = 0; i < edges->features.count; i++) {
        const uint32_t *ends = edges->features.items[i].vertices;
        const vec3 way = unit_or(sub(paths[ends[1]].before, paths[ends[0]].before), vec3_splat(0));
        leanings[first + ends[0]] = add(leanings[first + ends[0]], way);
        leanings[first + ends[1]] = sub(leanings[first + ends[1]], way);
        (void)sets_join(pieces, first + ends[0], first + ends[1], false);
    }
}

/* Where features touch, their normal may point either way. Only a lone vertex can tell which. */
static resting_contact contact_of(const surface_query *query, const resting_contacts *resting,
                                  const carom_feature_pair *pair, const vec3 *leanings)
{
    double lean = 0, extent = 0;
    for (unsigned k = 0; k < 4; k++) {
        const vec3 at =
            query->surfaces[k >= pair->count_a]->vertices.paths[pair->vertices[k]].before;
        extent = scalar_max(extent, largest(magnitudes(sub(at, pair->point))));
        if (fabs(pair->weights[k]) > 1 - AMPLE_ERROR)
            lean += pair->weights[k] * dot(leanings[place_of(resting, pair, k)], pair->normal);
    }
    if (pair->distance > 4 * touch_slack(extent, pair->point))
        return (resting_contact){.gap = pair->distance};
    return (resting_contact){0, scaled(pair->normal, copysign(1, lean)), fabs(lean) < LEAST_LEAN,
                             0};
}

static carom_status list_contacts(const surface_query *query, const carom_feature_pairs *pairs,
                                  vec3 *leanings, uint32_t count, resting_contacts *resting)
{
    TRY(ALLOCATE(resting->pieces, count));
    disjoint_sets pieces;
    TRY(sets_create(&pieces, count));
    follow_edges(query->surfaces[0], 0, pieces, leanings);
    if (!query->within) follow_edges(query->surfaces[1], resting->second_start, pieces, leanings);
    for (uint32_t v = 0; v < count; v++) resting->pieces[v] = sets_find(pieces, v).root;
    carom_free(pieces.links);

    TRY(ALLOCATE(resting->contacts, 4 * pairs->count));
    TRY(ALLOCATE_ZEROED(resting->starts, (size_t)count + 1));
    size_t *starts = resting->starts;
    for (size_t i = 0; i < 4 * pairs->count; i++)
        starts[place_of(resting, &pairs->items[i / 4], i % 4)]++;
    for (size_t v = 0; v < count; v++) starts[v + 1] += starts[v];
    for (const carom_feature_pair *pair = pairs->items; pair < pairs->items + pairs->count;
         pair++) {
        const resting_contact contact = contact_of(query, resting, pair, leanings);
        for (unsigned k = 0; k < 4; k++) {
            resting_contact *own = &resting->contacts[--starts[place_of(resting, pair, k)]];
            *own = contact;
            own->piece = resting->pieces[place_of(resting, pair, k < pair->count_a ? 3 : 0)];
            if (k >= pair->count_a) own->normal = negated(contact.normal);
        }
    }
    return CAROM_OK;
}

carom_status crm_find_resting(const surface_query *query, resting_contacts *resting)
{
    if (!query->options.skip_resting) return CAROM_OK;
    resting->second_start = query->within ? 0 : (uint32_t)query->surfaces[0]->least_count;
    const uint32_t count = resting->second_start + (uint32_t)query->surfaces[1]->least_count;
    carom_feature_pairs pairs = {0};
    vec3 *leanings = NULL;
    surface_query wider = *query; /* Gaps that were meant to be the thickness may be a bit more. */
    const float_frame *frame = &query->surfaces[0]->vertices.frame;
    wider.options.thickness += SAME_GAP * wider.options.thickness + touch_slack(0, frame->origin);
    carom_status status = crm_list_near(&wider, &pairs);
    if (status == CAROM_OK && pairs.count > 0) status = ALLOCATE_ZEROED(leanings, count);
    if (leanings) status = list_contacts(query, &pairs, leanings, count, resting);
    carom_free(leanings);
    carom_free(pairs.items);
    return status;
}

void crm_resting_free(resting_contacts *resting)
{
    carom_free(resting->starts);
    carom_free(resting->contacts);
    carom_free(resting->pieces);
}

/* The lowest height of the second feature above the first. */
static double height_along(const moving_pair *pair, const vec3 points[4], vec3 normal)
{
    double least = INFINITY;
    for (int i = 0; i < (int)pair->form; i++)
        for (int j = (int)pair->form; j < 4; j++)
            least = scalar_min(least, dot(sub(points[j], points[i]), normal));
    return least;
}

static bool stays_above(const moving_pair *pair, vec3 normal, double slack)
{
    return height_along(pair, pair->before, normal) >= -slack &&
           height_along(pair, pair->after, normal) >= -slack;
}

/* For a pair whose gap is too small to measure, but whose side exact arithmetic can tell. */
static bool leaves_by_own_side(const moving_pair *pair, double slack)
{
    const vec3 *p = pair->before;
    const bool edges = pair->form == EDGE_EDGE;
    const vec3 plane =
        edges ? cross(sub(p[3], p[2]), sub(p[1], p[0])) : cross(sub(p[3], p[1]), sub(p[2], p[1]));
    const int side =
        edges ? crm_orient3d(p[0], p[1], p[2], p[3]) : crm_orient3d(p[1], p[2], p[3], p[0]);
    const vec3 normal = scaled(unit_or(plane, vec3_splat(0)), side);
    return squared(normal) > 0 && stays_above(pair, normal, slack);
}

/* Where the four vertices of a pair are listed. */
static void find_places(const resting_contacts *resting, bool exchanged, int split,
                        const feature *first, const feature *second, uint32_t places[4])
{
    for (int k = 0; k < 4; k++)
        places[k] = (k < split ? first->vertices[k] : second->vertices[k - split]) +
                    ((k < split) != exchanged ? 0 : resting->second_start);
}

bool crm_keeps_resting(const resting_contacts *resting, const feature_search *search,
                       const feature *first, const feature *second, feature_impact *impact)
{
    if (!resting->starts) return false;
    const feature_pairing *pairing = search->pairing;
    const moving_pair pair = moving_pair_of(pairing, first, second);
    const double extent = crm_extent_of(&pair), slack = touch_slack(extent, pair.before[0]);
    const int split = (int)pair.form;
    uint32_t places[4];
    find_places(resting, pairing->exchanged, split, first, second, places);
    double gap = INFINITY;
    for (int k = 0; k < 4; k++)
        for (size_t i = resting->starts[places[k]]; i < resting->starts[places[k] + 1]; i++) {
            const resting_contact *own = &resting->contacts[i];
            if (own->piece != resting->pieces[places[k < split ? 3 : 0]]) continue;
            const vec3 normal = k < split ? own->normal : negated(own->normal);
            if (own->gap > 0)
                gap = scalar_min(gap, own->gap);
            else if (stays_above(&pair, normal, slack) &&
                     (!own->two_sided || stays_above(&pair, negated(normal), slack)))
                return true;
        }
    if (impact->time == 0 && impact->gap.distance <= 4 * slack)
        return leaves_by_own_side(&pair, slack);
    if (gap == INFINITY) return false;
    feature_impact closing;
    if (!crm_feature_impact(&pair, gap - scalar_min(GAP_SLACK * extent + slack, gap / 4), 1,
                            &closing))
        return true;
    if (impact->time == 0) *impact = closing;
    return impact->time > search->horizon;
}
