#include "deform/resting.h"

#include "deform/pairs.h"

static size_t place_of(const resting_contacts *resting, const carom_feature_pair *pair, unsigned k)
{
    return pair->vertices[k] + (k < pair->count_a ? 0 : resting->second_start);
}

/* For each vertex, the sum of the unit vectors along its edges: where its own material lies. */
static void add_leanings(const carom_surface *surface, vec3 *leanings)
{
    const feature_set *edges = &surface->sets[EDGES];
    const vertex_path *paths = surface->vertices.paths;
    for (size_t i = 0; i < edges->features.count; i++) {
        const uint32_t *ends = edges->features.items[i].vertices;
        const vec3 way = unit_or(sub(paths[ends[1]].before, paths[ends[0]].before), vec3_splat(0));
        leanings[ends[0]] = add(leanings[ends[0]], way);
        leanings[ends[1]] = sub(leanings[ends[1]], way);
    }
}

/* Where features touch, their normal may point either way, and their material has to tell. */
static resting_plane plane_of(const surface_query *query, const resting_contacts *resting,
                              const carom_feature_pair *pair, const vec3 *leanings)
{
    double lean = 0, extent = 0;
    for (unsigned k = 0; k < 4; k++) {
        const vec3 at =
            query->surfaces[k >= pair->count_a]->vertices.paths[pair->vertices[k]].before;
        extent = scalar_max(extent, largest(magnitudes(sub(at, pair->point))));
        lean += pair->weights[k] * dot(leanings[place_of(resting, pair, k)], pair->normal);
    }
    if (pair->distance > RESTING_SLACK * extent)
        return (resting_plane){pair->normal, pair->distance, false};
    return (resting_plane){scaled(pair->normal, copysign(1, lean)), 0, fabs(lean) < 0x1p-20};
}

static carom_status list_planes(const surface_query *query, const carom_feature_pairs *pairs,
                                vec3 *leanings, size_t count, resting_contacts *resting)
{
    add_leanings(query->surfaces[0], leanings);
    if (!query->within) add_leanings(query->surfaces[1], leanings + resting->second_start);
    TRY(ALLOCATE(resting->planes, 4 * pairs->count));
    TRY(ALLOCATE_ZEROED(resting->starts, count + 1));
    size_t *starts = resting->starts;
    for (size_t i = 0; i < 4 * pairs->count; i++)
        starts[place_of(resting, &pairs->items[i / 4], i % 4)]++;
    for (size_t v = 0; v < count; v++) starts[v + 1] += starts[v];
    for (const carom_feature_pair *pair = pairs->items; pair < pairs->items + pairs->count;
         pair++) {
        const resting_plane plane = plane_of(query, resting, pair, leanings);
        for (unsigned k = 0; k < 4; k++) {
            resting_plane *own = &resting->planes[--starts[place_of(resting, pair, k)]];
            *own = plane;
            if (k >= pair->count_a) own->normal = negated(plane.normal);
        }
    }
    return CAROM_OK;
}

carom_status crm_find_resting(const surface_query *query, resting_contacts *resting)
{
    if (!query->options.skip_resting) return CAROM_OK;
    resting->second_start = query->within ? 0 : query->surfaces[0]->least_count;
    const size_t count = resting->second_start + query->surfaces[1]->least_count;
    carom_feature_pairs pairs = {0};
    vec3 *leanings = NULL;
    surface_query wider = *query; /* Gaps that were meant to be the thickness may be a bit more. */
    wider.options.thickness *= 1 + 0x1p-24;
    carom_status status = crm_list_near(&wider, &pairs);
    if (status == CAROM_OK && pairs.count > 0) status = ALLOCATE_ZEROED(leanings, count);
    if (leanings) status = list_planes(query, &pairs, leanings, count, resting);
    carom_free(leanings);
    carom_free(pairs.items);
    return status;
}

void crm_resting_free(resting_contacts *resting)
{
    carom_free(resting->starts);
    carom_free(resting->planes);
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

static bool stays_apart(const moving_pair *pair, vec3 normal, double gap, double slack)
{
    const double start = height_along(pair, pair->before, normal);
    return start >= gap - slack && height_along(pair, pair->after, normal) >= start - slack;
}

bool crm_slides(const resting_contacts *resting, const feature_pairing *pairing,
                const feature *first, const feature *second)
{
    if (!resting->starts) return false;
    const moving_pair pair = moving_pair_of(pairing, first, second);
    const double slack = RESTING_SLACK * crm_extent_of(&pair);
    for (int k = 0; k < 4; k++) {
        const bool own = k < (int)pair.form;
        const size_t vertex = (own ? first->vertices[k] : second->vertices[k - (int)pair.form]) +
                              (own != pairing->exchanged ? 0 : resting->second_start);
        for (size_t i = resting->starts[vertex]; i < resting->starts[vertex + 1]; i++) {
            const resting_plane *plane = &resting->planes[i];
            const vec3 normal = own ? plane->normal : negated(plane->normal);
            if (stays_apart(&pair, normal, plane->gap, slack) &&
                (!plane->two_sided || stays_apart(&pair, negated(normal), 0, slack)))
                return true;
        }
    }
    return false;
}
