/* Chooses up to four contacts of a patch. The choice goes by their places, with ties broken by a
 * direction that is fixed in a's frame and special to no shape. Depths change with every tremor, so
 * the deepest point only takes over the place, and the id, of the chosen one beside it. */
#include "base/memory.h"
#include "query/contact/manifold.h"

/* A part of a patch's span: how far out a point must be to widen it. */
static const double WIDENING = 1e-4;

static const vec3 TIE_BREAKER = {0.8191725133961644, 0.4710436067037892, 0.3272004779019702};

/* Of two points that are as far out, the deeper one wins by this much for each unit of depth. */
static const double DEPTH_WEIGHT = 0.1;

static void swap(carom_contact *a, carom_contact *b)
{
    const carom_contact kept = *a;
    *a = *b;
    *b = kept;
}

/* How far a point is from the one, the line of two, or the triangle of three that are chosen. */
static double how_far_out(const carom_contact *chosen, size_t count, vec3 normal, vec3 point)
{
    const vec3 first = chosen[0].point_a;
    if (count == 1) return norm(cross(sub(point, first), normal));
    const vec3 across = unit_or(cross(sub(chosen[1].point_a, first), normal), vec3_splat(0));
    if (count == 2) return fabs(dot(sub(point, first), across));
    const vec3 up = dot(sub(chosen[2].point_a, first), across) < 0 ? normal : negated(normal);
    double farthest = -INFINITY;
    for (size_t i = 0; i < 3; i++) {
        const vec3 edge = sub(chosen[(i + 1) % 3].point_a, chosen[i].point_a);
        farthest = scalar_max(
            farthest, dot(sub(point, chosen[i].point_a), unit_or(cross(edge, up), vec3_splat(0))));
    }
    return farthest;
}

/* Where corners of both shapes coincide, the lowest id stands for all. */
static size_t lowest_twin(const manifold *patch, const carom_contact *contacts, size_t begin,
                          size_t count, size_t chosen)
{
    const vec3 place = contacts[chosen].point_a;
    for (size_t i = begin; i < count; i++)
        if (contacts[i].id < contacts[chosen].id &&
            squared(sub(contacts[i].point_a, place)) <= 4 * patch->tolerance * patch->tolerance &&
            contacts[i].distance <= contacts[chosen].distance + patch->tolerance)
            chosen = i;
    return chosen;
}

/* Moves the chosen contacts to the front, and returns how many there are. */
static size_t choose_corners(const manifold *patch, carom_contact *contacts, size_t count)
{
    size_t kept = 0;
    for (double span = 0; kept < 4 && kept < count; kept++) {
        size_t best = count;
        double best_score = -INFINITY;
        for (size_t i = kept; i < count; i++) {
            const double lean = dot(contacts[i].point_a, TIE_BREAKER);
            const double out =
                kept ? how_far_out(contacts, kept, patch->normal, contacts[i].point_a) : 0;
            const double score =
                (kept ? out + 0.01 * lean : lean) - DEPTH_WEIGHT * contacts[i].distance;
            if ((kept && out <= 4 * patch->tolerance + WIDENING * span) || score <= best_score)
                continue;
            best_score = score;
            best = i;
        }
        if (best == count) break;
        swap(&contacts[kept], &contacts[lowest_twin(patch, contacts, kept, count, best)]);
        span = kept ? norm(sub(contacts[1].point_a, contacts[0].point_a)) : 0;
    }
    return kept;
}

static carom_contact *deepest_of(carom_contact *contacts, size_t count, double tolerance)
{
    carom_contact *deepest = contacts;
    for (carom_contact *c = contacts + 1; c < contacts + count; c++)
        if (c->distance < deepest->distance - tolerance) deepest = c;
    return deepest;
}

/* Returns the new number of chosen contacts. There must be room for one more. */
static size_t admit(const manifold *patch, carom_contact *chosen, size_t kept,
                    carom_contact deepest)
{
    const shape_pair *pair = patch->pair;
    double beside = 0.1 * scalar_min(shape_size(pair->a), shape_size(pair->b));
    if (kept > 1)
        beside = scalar_max(beside, 0.4 * norm(sub(chosen[1].point_a, chosen[0].point_a)));
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t i = 0; i < kept; i++) {
        const double apart = norm(sub(chosen[i].point_a, deepest.point_a));
        if (apart < least) nearest = i;
        least = scalar_min(least, apart);
    }
    if (least <= beside)
        deepest.id = chosen[nearest].id;
    else if (kept < 4)
        nearest = kept++;
    chosen[nearest] = deepest;
    return kept;
}

/* Unless `deepest` is one of the contacts, there must be room for it. */
static void reduce(manifold *patch, size_t count, carom_contact deepest)
{
    carom_contact *contacts = patch->contacts->items + patch->begin;
    size_t kept = choose_corners(patch, contacts, count);
    carom_contact *chosen = deepest_of(contacts, kept, 0);
    const double excess = kept ? chosen->distance - patch->tolerance - deepest.distance : INFINITY;
    /* A bump that rounding has left on a face takes no corner's place. */
    if (excess > patch->pair->a->unevenness + patch->pair->b->unevenness)
        kept = admit(patch, contacts, kept, deepest);
    else if (excess > 0)
        chosen->distance = deepest.distance;
    swap(contacts, deepest_of(contacts, kept, patch->tolerance));
    patch->contacts->count = patch->begin + kept;
}

carom_status crm_manifold_finish(manifold *patch, const convex_distance *nearest,
                                 uint32_t triangle_a, uint32_t triangle_b)
{
    TRY(LIST_RESERVE(patch->contacts, 1));
    carom_contact *contacts = patch->contacts->items + patch->begin;
    const size_t count = patch->contacts->count - patch->begin;
    patch->gathered = count;
    carom_contact deepest = {.distance = INFINITY};
    if (count > 0) deepest = *deepest_of(contacts, count, 0);
    if (nearest && nearest->distance <= patch->most &&
        nearest->distance +
                scalar_min(nearest->upper - nearest->lower, pair_accuracy(patch->pair)) <
            deepest.distance)
        deepest = (carom_contact){.point_a = nearest->point_a,
                                  .normal = patch->normal,
                                  .distance = nearest->distance,
                                  .triangle_a = triangle_a,
                                  .triangle_b = triangle_b};
    if (deepest.distance == INFINITY) return CAROM_OK;

    reduce(patch, count, deepest);
    return CAROM_OK;
}

bool crm_manifold_mark(manifold *patch)
{
    carom_contact *contacts = patch->contacts->items + patch->begin;
    const size_t kept = patch->contacts->count - patch->begin;
    if (kept == 0) return false;
    size_t far = 0;
    for (size_t i = 0; i < kept; i++) far += contacts[i].distance > patch->bearing;
    const bool uneven = far > 0 && far < kept;
    if (uneven) {
        for (size_t i = 0, placed = 0; i < kept; i++)
            if (contacts[i].distance > patch->bearing) swap(&contacts[placed++], &contacts[i]);
        size_t end = kept;
        for (size_t i = kept; i < patch->gathered; i++)
            if (contacts[i].distance <= patch->bearing) contacts[end++] = contacts[i];
        patch->begin += far;
        reduce(patch, end - far, *deepest_of(contacts + far, end - far, 0));
        contacts[far].patch = 1;
    }
    contacts->patch = 1;
    return uneven;
}

carom_status crm_merge_patches(const shape_pair *pair, contact_search *search,
                               carom_contact_list *contacts, size_t begin)
{
    size_t count = contacts->count - begin;
    if (count == 0) return CAROM_OK;
    carom_contact *left = NULL;
    TRY(ALLOCATE(left, count));
    memcpy(left, contacts->items + begin, count * sizeof *left);
    contacts->count = begin;
    const double bearing = bearing_distance(search, deepest_of(left, count, 0)->distance);
    carom_status status = CAROM_OK;
    while (count > 0 && status == CAROM_OK) {
        manifold patch = crm_manifold_start(pair, deepest_of(left, count, 0)->normal, 0, contacts);
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            carom_contact own = left[i];
            own.patch = 0;
            own.normal = patch.normal;
            if (dot(left[i].normal, patch.normal) < 0.985)
                left[kept++] = left[i];
            else
                contacts->items[contacts->count++] = own;
        }
        count = kept;
        status = crm_manifold_finish(&patch, NULL, CAROM_NO_INDEX, CAROM_NO_INDEX);
        patch.bearing = bearing;
        search->uneven |= crm_manifold_mark(&patch);
    }
    carom_free(left);
    return status;
}
