/* Patches of contact with a mesh or a tube.
 *
 * In overlap a single triangle may be left most easily through an inner edge, which gives a false
 * normal. So the shapes are first lifted apart. Each local minimum of the distance between them
 * then starts a patch, the pieces around it join in, and their points are measured where the shapes
 * really are. A shape that is wedged in the mesh cannot be lifted, and goes by the faces' normals.
 */
#include "base/interrupt.h"
#include "base/sort.h"
#include "query/contact/contacts.h"
#include "query/contact/manifold.h"
#include "query/contact/near_pieces.h"

/* Cosines: normals within 2.5 degrees make one patch, and those within 0.1 are a face's own. */
static const double SAME_PATCH = 0.999, SAME_NORMAL = 0.999998;

/* Where two shapes fit each other, as a nut does its bolt, one region may have hundreds of normals.
 * Past this many, a new one must be 14 degrees from the others. Those between are well held by
 * them. */
enum { MANY_SEEDS = 16 };
static const double SPARSE_PATCH = 0.97;

/* The cosine within which a face may stand in for a false normal. */
static const double LEVELLED = 0.85;

typedef struct patch_maker {
    const shape_pair *pair;
    contact_search *search;
    vec3 lift;
    double depth;   /* Of shapes that are wedged: the least that is proved. */
    double bearing; /* As in a manifold. */
    bool wedged;
    carom_contact_list *contacts;
    near_pieces near;
    keyed *order;          /* The pairs, by region and then by distance. */
    LIST(near_pair) seeds; /* Of the patches in the current region. */
} patch_maker;

static bool is_exposed(const patch_maker *maker, const near_pair *pair)
{
    return crm_is_exposed(maker->near.pair, &pair->gap, pair->triangles, level_slope(maker->pair));
}

/* Whether no triangle of a solid has its back to a normal. */
static bool faces_along(const patch_maker *maker, const near_pair *pair, vec3 normal)
{
    for (int side = 0; side < 2; side++)
        if (pair->oriented[side] && dot(pair->faces[side], normal) < (maker->wedged ? 0.7 : -0.01))
            return false;
    return true;
}

/* Gives a pair the normal of a face where that is the better one. Returns whether it has one. */
static bool take_face_normal(const patch_maker *maker, near_pair *pair)
{
    for (int side = 0; side < 2; side++) {
        const vec3 normal = pair->faces[side];
        const double agreement = dot(normal, pair->gap.normal);
        if (maker->wedged && pair->oriented[side]) {
            pair->gap.normal = normal;
            pair->head_on = agreement > SAME_PATCH;
            return true;
        }
        if (fabs(agreement) < SAME_NORMAL || !(maker->pair->a->curved || maker->pair->b->curved))
            continue;
        pair->gap.normal = scaled(normal, copysign(1, agreement));
    }
    return false;
}

/* The nearest pair always starts a patch. At a seam that rounding has left a step in, it takes the
 * normal of the face that goes on there. */
static void level_normal(near_pair *pair)
{
    const vec3 given = pair->gap.normal;
    double best = LEVELLED;
    for (int side = 0; side < 2; side++) {
        const vec3 normal = pair->faces[side];
        const double agreement = dot(normal, given);
        if (fabs(agreement) <= best) continue;
        best = fabs(agreement);
        pair->gap.normal = scaled(normal, copysign(1, agreement));
    }
}

static uint32_t nearest_patch(const patch_maker *maker, vec3 normal, double least_agreement)
{
    uint32_t best = CAROM_NO_INDEX;
    for (uint32_t i = 0; i < maker->seeds.count; i++) {
        const double agreement = dot(maker->seeds.items[i].gap.normal, normal);
        if (agreement > least_agreement) best = i;
        least_agreement = scalar_max(least_agreement, agreement);
    }
    return best;
}

static bool is_crowded(const patch_maker *maker)
{
    return maker->search->tilt > 0 && maker->seeds.count >= MANY_SEEDS;
}

static bool has_seed_near(const patch_maker *maker, vec3 normal)
{
    const double least_agreement = is_crowded(maker) ? SPARSE_PATCH : SAME_PATCH;
    for (size_t i = maker->seeds.count; i-- > 0;)
        if (dot(maker->seeds.items[i].gap.normal, normal) > least_agreement) return true;
    return false;
}

/* Each seed starts a chain of the pairs that join its patch, the nearest first. */
static carom_status find_seeds(patch_maker *maker, const keyed *region, size_t count)
{
    maker->seeds.count = 0;
    for (size_t i = 0; i < count; i++) {
        near_pair *pair = &maker->near.pairs.items[region[i].value];
        const bool by_face = take_face_normal(maker, pair);
        if (has_seed_near(maker, pair->gap.normal)) continue;
        const bool sound =
            by_face ? faces_along(maker, pair, pair->gap.normal) : is_exposed(maker, pair);
        const bool nearest = !by_face && i == 0 && !pair_has(maker->pair, KIND_TUBE);
        if (nearest && !sound) level_normal(pair);
        if (sound || nearest) TRY(LIST_PUSH(&maker->seeds, *pair));
    }
    const double least_agreement = maker->wedged || is_crowded(maker) ? SAME_PATCH : 0.5;
    for (size_t i = 0; i < maker->seeds.count; i++) maker->seeds.items[i].next = CAROM_NO_INDEX;
    for (size_t i = count; i-- > 0;) {
        near_pair *pair = &maker->near.pairs.items[region[i].value];
        const uint32_t seed = nearest_patch(maker, pair->gap.normal, least_agreement);
        if (seed == CAROM_NO_INDEX) continue;
        pair->next = maker->seeds.items[seed].next;
        maker->seeds.items[seed].next = (uint32_t)region[i].value;
    }
    return CAROM_OK;
}

static bool is_on_face(const near_pair *pair)
{
    return fabs(dot(pair->faces[0], pair->gap.normal)) >= SAME_NORMAL ||
           fabs(dot(pair->faces[1], pair->gap.normal)) >= SAME_NORMAL;
}

/* Measures a seed's pieces where they are. `*sure` says whether that kept its normal. */
static carom_status measure_afresh(const patch_maker *maker, const near_pair *seed,
                                   double least_agreement, convex_distance *gap, bool *sure)
{
    convex_distance fresh;
    TRY(crm_piece_distance(maker->pair, seed->triangles[0], seed->triangles[1],
                           &(distance_goal){INFINITY, -INFINITY, gap->normal, NULL}, &fresh));
    *sure = dot(fresh.normal, gap->normal) > least_agreement;
    if (*sure) *gap = fresh;
    return CAROM_OK;
}

/* Sets b down again. If that slides a seed's points sideways, `*sure` says whether they could be
 * found afresh. On a face that might give the normal of an inner edge, and clipping finds them. */
static carom_status lower_seed(const patch_maker *maker, const near_pair *seed,
                               convex_distance *gap, bool *sure)
{
    const vec3 lift = maker->lift;
    *gap = seed->gap;
    gap->distance -= dot(lift, gap->normal);
    *sure = dot(lift, gap->normal) >= SAME_NORMAL * norm(lift);
    return *sure || is_on_face(seed) ? CAROM_OK : measure_afresh(maker, seed, 0.95, gap, sure);
}

static bool reaches(const manifold *patch, double distance)
{
    for (size_t i = patch->begin; i < patch->contacts->count; i++)
        if (patch->contacts->items[i].distance <= distance + patch->tolerance) return true;
    return false;
}

static carom_status make_patch(patch_maker *maker, const near_pair *seed, bool alone)
{
    const bool is_swept =
        maker->pair->a->type == CAROM_SWEPT || maker->pair->b->type == CAROM_SWEPT;
    convex_distance nearest;
    bool sure = false;
    TRY(lower_seed(maker, seed, &nearest, &sure));
    manifold patch =
        crm_manifold_start(maker->pair, nearest.normal, maker->search->margin, maker->contacts);
    patch.bearing = maker->bearing;
    /* Whatever seems deeper than the deepest point belongs to the far side of something. */
    if (maker->wedged)
        patch.least = -1.5 * maker->depth - patch.tolerance - pair_accuracy(maker->pair);
    for (const near_pair *pair = seed; pair->next != CAROM_NO_INDEX;) {
        pair = &maker->near.pairs.items[pair->next];
        if (!faces_along(maker, pair, patch.normal)) continue;
        TRY(crm_manifold_add_pieces(&patch, pair->triangles[0], pair->triangles[1]));
        /* Neighbouring pieces of a swept shape may each have a local minimum, and no outline. Nor
         * has any tube where it meets a face at one point. */
        const bool adds_point = maker->wedged
                                    ? pair->head_on && pair_has(maker->pair, KIND_TUBE)
                                    : is_swept && !alone &&
                                          dot(pair->gap.normal, patch.normal) >= SAME_PATCH &&
                                          is_exposed(maker, pair);
        if (!adds_point) continue;
        convex_distance own = pair->gap;
        own.distance -= dot(maker->lift, own.normal);
        TRY(crm_manifold_add_point(&patch, &own, pair->triangles));
    }
    /* The deepest point of a round end is on no outline. */
    if (!sure && !maker->wedged && is_on_face(seed) && !reaches(&patch, nearest.distance))
        TRY(measure_afresh(maker, seed, SAME_PATCH, &nearest, &sure));
    TRY(crm_manifold_finish(&patch, !maker->wedged && sure ? &nearest : NULL, seed->triangles[0],
                            seed->triangles[1]));
    maker->search->uneven |= crm_manifold_mark(&patch);
    return CAROM_OK;
}

static carom_status sort_pairs(patch_maker *maker)
{
    const near_pair *pairs = maker->near.pairs.items;
    const size_t count = maker->near.pairs.count;
    TRY(ALLOCATE(maker->order, count));
    for (size_t i = 0; i < count; i++)
        maker->order[i] = (keyed){key_of_number(pairs[i].gap.distance), i};
    TRY(crm_sort_keyed(maker->order, count));
    for (keyed *entry = maker->order; entry < maker->order + count; entry++)
        entry->key = pair_key(pairs[entry->value].regions[0], pairs[entry->value].regions[1]);
    return crm_sort_keyed(maker->order, count);
}

static carom_status make_patches(patch_maker *maker)
{
    TRY(crm_find_near_pieces(&maker->near));
    const size_t count = maker->near.pairs.count;
    if (count == 0) return CAROM_OK;
    TRY(sort_pairs(maker));
    double least = INFINITY;
    for (const near_pair *own = maker->near.pairs.items; own < maker->near.pairs.items + count;
         own++)
        least = scalar_min(least, own->gap.distance - dot(maker->lift, own->gap.normal));
    maker->bearing = bearing_distance(maker->search, maker->wedged ? -maker->depth : least);
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && maker->order[end].key == maker->order[begin].key) end++;
        TRY(find_seeds(maker, maker->order + begin, end - begin));
        for (uint32_t i = 0; i < maker->seeds.count; i++) {
            TRY(crm_heed_interrupt());
            TRY(make_patch(maker, &maker->seeds.items[i], end - begin == 1));
        }
    }
    return CAROM_OK;
}

carom_status crm_piece_patches(const shape_pair *pair, piece_stance *stance, contact_search *search,
                               carom_contact_list *contacts)
{
    const shape_pair lifted = pair_shifted(pair, stance->lift);
    const double depth =
        stance->wedged ? 1.2 * stance->depth + pair_accuracy(pair) : norm(stance->lift);
    const bool filtered = !stance->wedged && !pair_has(pair, KIND_TUBE);
    patch_maker maker = {.pair = pair,
                         .search = search,
                         .lift = stance->lift,
                         .depth = stance->depth,
                         .wedged = stance->wedged,
                         .contacts = contacts,
                         .near = {.pair = &lifted,
                                  .reach = search->margin + depth + 16 * pair->error,
                                  .tilt = filtered ? search->tilt : 0,
                                  .wedged = stance->wedged,
                                  .doubted = stance->doubted}};
    const carom_status status = make_patches(&maker);
    stance->doubted = maker.near.doubted;
    carom_free(maker.near.pairs.items);
    carom_free(maker.order);
    carom_free(maker.seeds.items);
    return status;
}
