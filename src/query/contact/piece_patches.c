/* Patches of contact with a mesh or a tube.
 *
 * In overlap a single triangle may be left most easily through an inner edge, which gives a false
 * normal. So the shapes are first lifted apart. Each local minimum of the distance between them
 * then starts a patch, the pieces around it join in, and their points are measured where the shapes
 * really are. A shape that is wedged in the mesh cannot be lifted, and goes by the faces' normals.
 */
#include "base/interrupt.h"
#include "primitive/triangle.h"
#include "query/contact/contacts.h"
#include "query/contact/manifold.h"
#include "query/contact/near_pieces.h"

/* Cosines: normals within 2.5 degrees make one patch, and those within 0.1 are a face's own. */
static const double SAME_PATCH = 0.999, SAME_NORMAL = 0.999998;

/* The cosine within which a face may stand in for a false normal. */
static const double LEVELLED = 0.85;

typedef struct patch_maker {
    const shape_pair *pair;
    const pair_answer *answer;
    vec3 lift;
    double margin;
    bool wedged;
    carom_contact_list *contacts;
    near_pieces near;
    keyed *order;          /* The pairs, by region and then by distance. */
    LIST(near_pair) seeds; /* Of the patches in the current region. */
} patch_maker;

/* The normal of one side's triangle, from a towards b, if it is that of a solid. */
static vec3 face_normal(const patch_maker *maker, const near_pair *pair, int side, bool *oriented)
{
    const carom_shape *shape = side ? maker->pair->b : maker->pair->a;
    *oriented = false;
    if (shape->kind != KIND_MESH) return vec3_splat(0);
    const triangle_mesh *mesh = as_mesh(shape);
    vec3 corners[3];
    centred_corners(mesh, pair->triangles[side], corners);
    const int facing = mesh->info.solid ? mesh->roles[pair->triangles[side]].facing : 0;
    const vec3 normal = scaled(crm_unit_normal(corners), facing < 0 ? -1 : 1);
    *oriented = facing != 0;
    return side ? negated(transform_direction(&maker->pair->b_to_a, normal)) : normal;
}

/* Whether no triangle of a solid has its back to a normal. */
static bool faces_along(const patch_maker *maker, const near_pair *pair, vec3 normal)
{
    for (int side = 0; side < 2; side++) {
        bool oriented = false;
        const vec3 own = face_normal(maker, pair, side, &oriented);
        if (oriented && dot(own, normal) < (maker->wedged ? 0.7 : -0.01)) return false;
    }
    return true;
}

/* Gives a pair the normal of a face where that is the better one. Returns whether it has one. */
static bool take_face_normal(const patch_maker *maker, near_pair *pair)
{
    for (int side = 0; side < 2; side++) {
        bool oriented = false;
        const vec3 normal = face_normal(maker, pair, side, &oriented);
        const double agreement = dot(normal, pair->gap.normal);
        if (maker->wedged && oriented) {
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
static void level_normal(const patch_maker *maker, near_pair *pair)
{
    const vec3 given = pair->gap.normal;
    double best = LEVELLED;
    for (int side = 0; side < 2; side++) {
        bool oriented = false;
        const vec3 normal = face_normal(maker, pair, side, &oriented);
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

static carom_status find_seeds(patch_maker *maker, const keyed *region, size_t count)
{
    maker->seeds.count = 0;
    for (size_t i = 0; i < count; i++) {
        near_pair *pair = &maker->near.pairs.items[region[i].value];
        const bool by_face = take_face_normal(maker, pair);
        if (nearest_patch(maker, pair->gap.normal, SAME_PATCH) != CAROM_NO_INDEX) continue;
        const bool sound = by_face ? faces_along(maker, pair, pair->gap.normal)
                                   : crm_is_exposed(&maker->near, pair);
        const bool nearest = !by_face && i == 0 && !pair_has(maker->pair, KIND_TUBE);
        if (nearest && !sound) level_normal(maker, pair);
        if (sound || nearest) TRY(LIST_PUSH(&maker->seeds, *pair));
    }
    for (size_t i = 0; i < count; i++) {
        near_pair *pair = &maker->near.pairs.items[region[i].value];
        pair->patch = nearest_patch(maker, pair->gap.normal, maker->wedged ? SAME_PATCH : 0.5);
    }
    return CAROM_OK;
}

static bool is_on_face(const patch_maker *maker, const near_pair *pair)
{
    bool oriented = false;
    return fabs(dot(face_normal(maker, pair, 0, &oriented), pair->gap.normal)) >= SAME_NORMAL ||
           fabs(dot(face_normal(maker, pair, 1, &oriented), pair->gap.normal)) >= SAME_NORMAL;
}

/* Sets b down again. If that slides a seed's points sideways, `*sure` says whether they could be
 * found afresh, which on a face might give the normal of an inner edge. */
static carom_status lower_seed(const patch_maker *maker, const near_pair *seed,
                               convex_distance *gap, bool *sure)
{
    const vec3 lift = maker->lift;
    *gap = seed->gap;
    gap->distance -= dot(lift, gap->normal);
    *sure = dot(lift, gap->normal) >= SAME_NORMAL * norm(lift);
    if (*sure || is_on_face(maker, seed)) return CAROM_OK;
    convex_distance fresh;
    TRY(crm_piece_distance(maker->pair, seed->triangles[0], seed->triangles[1],
                           &(distance_goal){INFINITY, -INFINITY, gap->normal, NULL}, &fresh));
    *sure = dot(fresh.normal, gap->normal) > 0.95;
    if (*sure) *gap = fresh;
    return CAROM_OK;
}

static carom_status make_patch(patch_maker *maker, uint32_t index, const keyed *region,
                               size_t count)
{
    const near_pair *seed = &maker->seeds.items[index];
    const bool is_swept =
        maker->pair->a->type == CAROM_SWEPT || maker->pair->b->type == CAROM_SWEPT;
    convex_distance nearest;
    bool sure = false;
    TRY(lower_seed(maker, seed, &nearest, &sure));
    manifold patch =
        crm_manifold_start(maker->pair, nearest.normal, maker->margin, maker->contacts);
    /* Whatever seems deeper than the deepest point belongs to the far side of something. */
    if (maker->wedged)
        patch.least = 1.5 * scalar_min(maker->answer->found.gap.upper, 0) - patch.tolerance -
                      pair_accuracy(maker->pair);
    for (size_t i = 0; i < count; i++) {
        const near_pair *pair = &maker->near.pairs.items[region[i].value];
        if (pair->patch != index || !faces_along(maker, pair, patch.normal)) continue;
        TRY(crm_manifold_add_pieces(&patch, pair->triangles[0], pair->triangles[1]));
        /* Neighbouring pieces of a swept shape may each have a local minimum, and no outline. Nor
         * has any tube where it meets a face at one point. */
        const bool adds_point = maker->wedged
                                    ? pair->head_on && pair_has(maker->pair, KIND_TUBE)
                                    : is_swept && count > 1 &&
                                          dot(pair->gap.normal, patch.normal) >= SAME_PATCH &&
                                          crm_is_exposed(&maker->near, pair);
        if (!adds_point) continue;
        convex_distance own = pair->gap;
        own.distance -= dot(maker->lift, own.normal);
        TRY(crm_manifold_add_point(&patch, &own, pair->triangles));
    }
    TRY(crm_manifold_finish(&patch, !maker->wedged && sure ? &nearest : NULL, seed->triangles[0],
                            seed->triangles[1]));
    if (maker->contacts->count > patch.begin) maker->contacts->items[patch.begin].patch = 1;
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

static carom_status make_patches(patch_maker *maker, const shape_pair *lifted)
{
    const double depth =
        maker->wedged ? -1.2 * scalar_min(maker->answer->found.gap.upper, 0) + pair_accuracy(lifted)
                      : norm(maker->lift);
    TRY(crm_find_near_pieces(lifted, maker->margin + depth + 16 * lifted->error, maker->wedged,
                             &maker->near));
    TRY(sort_pairs(maker));
    const size_t count = maker->near.pairs.count;
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && maker->order[end].key == maker->order[begin].key) end++;
        TRY(find_seeds(maker, maker->order + begin, end - begin));
        for (uint32_t i = 0; i < maker->seeds.count; i++) {
            TRY(crm_heed_interrupt());
            TRY(make_patch(maker, i, maker->order + begin, end - begin));
        }
    }
    return CAROM_OK;
}

carom_status crm_piece_patches(const shape_pair *pair, const pair_answer *answer, double margin,
                               carom_contact_list *contacts)
{
    patch_maker maker = {.pair = pair,
                         .answer = answer,
                         .lift = has_false_normals(pair) ? answer->lift : vec3_splat(0),
                         .margin = margin,
                         .wedged = pair_has(pair, KIND_MESH) && answer->found.gap.lower <= 0 &&
                                   squared(answer->lift) == 0,
                         .contacts = contacts};
    const shape_pair lifted = pair_shifted(pair, maker.lift);
    const carom_status status = make_patches(&maker, &lifted);
    crm_near_pieces_free(&maker.near);
    carom_free(maker.order);
    carom_free(maker.seeds.items);
    return status;
}
