/* The contacts of any two shapes, member by member. */
#include "query/contact/contacts.h"

#include "base/sort.h"
#include "query/contact/convex_contacts.h"
#include "query/contact/manifold.h"
#include "query/contact/near_pieces.h"
#include "query/distance/approach.h"
#include "shape/convex_shape.h"
#include "shape/mesh/mesh.h"

/* A part of a slab's half side: the gap that a shape is lifted to, out of a half-space. */
static const double LIFT_CLEARANCE = 1e-6;

/* The cosine within which a contact makes a reserve needless. */
static const double SAME_SIDE = 0.9;

/* The gap that a guessed lift aims for: as a part of the flatness at first, and then growing. */
static const double FIRST_CLEARANCE = 0.05, CLEARANCE_GROWTH = 6;
enum { LIFT_GUESSES = 4 };

typedef struct collection {
    const shape_pair *whole;
    contact_search *search;
    carom_contact_list *contacts;
    uint32_t patches;
    bool any_near;
    carom_contact_list reserves; /* Published, but for their patches. */
} collection;

/* Replaces the half-space of a pair by a box that holds as much of it as the other shape can reach.
 * The pair keeps its frame, so `*origin` says where in that the new pair's begins. */
static shape_pair with_slab(const shape_pair *pair, convex_shape *slab, vec3 *origin)
{
    const bool first = pair->a->kind == KIND_HALFSPACE;
    const vec3 seen = first ? pair->b_to_a.origin : transform_inverse(&pair->b_to_a).origin;
    const double half = 2 * (first ? pair->b : pair->a)->radius + fabs(seen.z) + pair->error;
    const vec3 centre = {seen.x, seen.y, -half};
    *slab = (convex_shape){.shape = {.ops = &crm_box_ops,
                                     .type = CAROM_BOX,
                                     .kind = KIND_CONVEX,
                                     .radius = 2 * half,
                                     .bounds = {vec3_splat(-half), vec3_splat(half)}},
                           .body = box_body(vec3_splat(half), 0)};
    shape_pair made = *pair;
    *(first ? &made.a : &made.b) = &slab->shape;
    made.b_to_a.origin = first ? sub(seen, centre) : transform_point(&pair->b_to_a, centre);
    made.error += SHAPE_ERROR * half;
    *origin = first ? centre : vec3_splat(0);
    return made;
}

static uint32_t source_of(const carom_shape *boundary, uint32_t triangle)
{
    return as_mesh(boundary)->sources[triangle].triangle;
}

static carom_status outer_patches(const shape_pair *pair, piece_stance *stance,
                                  contact_search *search, carom_contact_list *contacts)
{
    const size_t begin = contacts->count;
    const shape_pair outsides = crm_outsides_of(pair);
    TRY(crm_piece_patches(&outsides, stance, search, contacts));
    for (carom_contact *own = contacts->items + begin; own < contacts->items + contacts->count;
         own++) {
        if (outsides.a != pair->a) own->triangle_a = source_of(outsides.a, own->triangle_a);
        if (outsides.b != pair->b) own->triangle_b = source_of(outsides.b, own->triangle_b);
    }
    if (!has_false_normals(pair))
        return crm_add_swept_minima(pair, search->margin, contacts, begin);
    return pair_blur(pair) > 0 ? crm_merge_patches(pair, search, contacts, begin) : CAROM_OK;
}

/* Measuring the overlap of a mesh costs many times what its patches do. So where contacts last, the
 * shapes are first tried as they stand, and then with the lifts that the known contacts suggest. */
static carom_status guessed_patches(const shape_pair *pair, contact_search *search,
                                    carom_contact_list *contacts, bool *done)
{
    *done = false;
    if (search->tilt == 0 || !pair_has(pair, KIND_MESH) || pair_has(pair, KIND_TUBE) ||
        pair_has(pair, KIND_HALFSPACE))
        return CAROM_OK;
    const size_t begin = contacts->count;
    double clearance = FIRST_CLEARANCE * search->flatness;
    vec3 last = vec3_splat(INFINITY);
    for (int guess = 0; guess < LIFT_GUESSES && !*done; guess++) {
        piece_stance stance = {.doubted = true};
        if (!crm_lift_from_known(search, &pair->a_to_world, clearance, &stance.lift)) break;
        clearance *= CLEARANCE_GROWTH;
        if (vec3_equal(stance.lift, last)) continue;
        last = stance.lift;
        TRY(outer_patches(pair, &stance, search, contacts));
        *done = !stance.doubted;
    }
    /* The lift may have hidden an overlap from which no patch came. */
    *done &= contacts->count > begin || squared(last) == 0;
    return CAROM_OK;
}

static carom_status finite_patches(const shape_pair *pair, const pair_answer *answer,
                                   contact_search *search, carom_contact_list *contacts)
{
    const double margin = search->margin;
    if (pair_has(pair, KIND_MESH) || pair_has(pair, KIND_TUBE)) {
        const convex_distance *gap = &answer->found.gap;
        piece_stance stance = {.lift = has_false_normals(pair) ? answer->lift : vec3_splat(0),
                               .wedged = pair_has(pair, KIND_MESH) && gap->lower <= 0 &&
                                         squared(answer->lift) == 0,
                               .depth = -scalar_min(gap->upper, 0)};
        return outer_patches(pair, &stance, search, contacts);
    }
    manifold patch = crm_manifold_start(pair, answer->found.gap.normal, margin, contacts);
    TRY(crm_manifold_add_pieces(&patch, CAROM_NO_INDEX, CAROM_NO_INDEX));
    return crm_manifold_finish(&patch, &answer->found.gap, CAROM_NO_INDEX, CAROM_NO_INDEX);
}

static carom_status halfspace_patches(const shape_pair *pair, pair_answer answer,
                                      contact_search *search, carom_contact_list *contacts)
{
    convex_shape slab;
    vec3 origin;
    const shape_pair finite = with_slab(pair, &slab, &origin);
    convex_distance *gap = &answer.found.gap;
    gap->point_a = sub(gap->point_a, origin);
    const double clearance = LIFT_CLEARANCE * slab.body.half.x + 64 * finite.error;
    answer.lift = scaled(gap->normal, scalar_max(clearance - gap->distance, 0));
    const size_t begin = contacts->count;
    TRY(finite_patches(&finite, &answer, search, contacts));
    for (size_t i = begin; i < contacts->count; i++)
        contacts->items[i].point_a = add(contacts->items[i].point_a, origin);
    return CAROM_OK;
}

static void publish(collection *all, const member_pair *members, carom_contact *contact, bool first)
{
    const convex_distance own = {.normal = contact->normal, .point_a = contact->point_a};
    const pair_distance seen =
        crm_seen_in_whole(members, &own, contact->triangle_a, contact->triangle_b);
    all->patches += first || contact->patch;
    contact->normal = transform_direction(&all->whole->a_to_world, seen.gap.normal);
    contact->point_a = transform_point(&all->whole->a_to_world, seen.gap.point_a);
    contact->point_b = along(contact->point_a, contact->normal, contact->distance);
    contact->id = mixed_in(contact->id, pair_key(seen.a.member, seen.b.member));
    contact->patch = all->patches - 1;
    contact->part_a = seen.a.part;
    contact->part_b = seen.b.part;
    contact->triangle_a = seen.a.triangle;
    contact->triangle_b = seen.b.triangle;
}

/* One corner can be in two patches, as against a floor and a wall. Each then adds its triangles. */
static carom_status tell_apart(carom_contact *contacts, size_t count)
{
    keyed *order = NULL;
    TRY(ALLOCATE(order, count));
    for (size_t i = 0; i < count; i++) order[i] = (keyed){contacts[i].id, i};
    const carom_status status = crm_sort_keyed(order, count);
    for (size_t begin = 0, end = 0; status == CAROM_OK && begin < count; begin = end) {
        while (end < count && order[end].key == order[begin].key) end++;
        for (size_t i = begin; i < end && end - begin > 1; i++) {
            carom_contact *own = &contacts[order[i].value];
            own->id = mixed_in(own->id, pair_key(own->triangle_a, own->triangle_b));
            for (size_t j = begin; j < i; j++)
                if (contacts[order[j].value].id == own->id) own->id = mixed_in(own->id, i);
        }
    }
    carom_free(order);
    return status;
}

/* Whether the contacts from `begin` on show about as much overlap as has been proved. */
static bool show_overlap(const shape_pair *pair, const convex_distance *gap,
                         const carom_contact_list *contacts, size_t begin)
{
    const double least = gap->upper < 0 ? gap->upper / 2 + pair_accuracy(pair) : INFINITY;
    for (size_t i = begin; i < contacts->count; i++)
        if (contacts->items[i].distance <= least) return true;
    return false;
}

/* Appends at least one contact if the two come within the margin, and misses no deep overlap. */
static carom_status measured_patches(const shape_pair *pair, contact_search *search,
                                     carom_contact_list *contacts)
{
    pair_answer answer = {.found = no_hint()};
    TRY(crm_separate(pair, search->margin, &answer));
    const pair_distance *found = &answer.found;
    if (found->gap.lower > search->margin) return CAROM_OK;

    const size_t begin = contacts->count;
    const int halfspaces = (pair->a->kind == KIND_HALFSPACE) + (pair->b->kind == KIND_HALFSPACE);
    if (halfspaces == 0) TRY(finite_patches(pair, &answer, search, contacts));
    if (halfspaces == 1) TRY(halfspace_patches(pair, answer, search, contacts));
    if (show_overlap(pair, &found->gap, contacts, begin)) return CAROM_OK;
    return LIST_PUSH(contacts, (carom_contact){.point_a = found->gap.point_a,
                                               .point_b = found->gap.point_b,
                                               .normal = found->gap.normal,
                                               .distance = found->gap.distance,
                                               .patch = 1,
                                               .triangle_a = found->a.triangle,
                                               .triangle_b = found->b.triangle});
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a member_visitor. */
static carom_status collect(void *data, const member_pair *members, double *reach)
{
    (void)reach;
    collection *all = data;
    carom_contact_list *contacts = all->contacts;
    const shape_pair hulls = hulls_within(&members->pair, NO_DENT), *pair = &hulls;
    const size_t begin = contacts->count;
    bool done = false;
    TRY(guessed_patches(pair, all->search, contacts, &done));
    if (!done) TRY(measured_patches(pair, all->search, contacts));
    if (contacts->count == begin) return CAROM_OK;

    const int halfspaces = (pair->a->kind == KIND_HALFSPACE) + (pair->b->kind == KIND_HALFSPACE);
    const vec3 far_point = contacts->items[begin].point_b; /* Of two half-spaces. */
    crm_name_contacts(&members->pair, pair, contacts, begin);
    all->any_near = true;
    carom_contact reserve = {.distance = INFINITY};
    if (halfspaces == 0)
        TRY(crm_mend_seams(all->whole, members, all->search->margin, contacts, begin, &reserve));
    if (reserve.distance < 0) {
        collection apart = {.whole = all->whole};
        publish(&apart, members, &reserve, true);
        TRY(LIST_PUSH(&all->reserves, reserve));
    }
    const uint32_t patches_before = all->patches;
    for (size_t i = begin; i < contacts->count; i++)
        publish(all, members, &contacts->items[i], i == begin);
    if (halfspaces == 2)
        contacts->items[begin].point_b = transform_point(&all->whole->a_to_world, far_point);
    if (all->patches - patches_before <= 1) return CAROM_OK;
    return tell_apart(contacts->items + begin, contacts->count - begin);
}

static carom_status add_lone_contact(const shape_pair *pair, carom_contact_list *contacts)
{
    carom_separation gap;
    TRY(crm_pair_separation(pair, INFINITY, NULL, &gap));
    return LIST_PUSH(contacts, (carom_contact){.point_a = gap.point_a,
                                               .point_b = gap.point_b,
                                               .normal = gap.normal,
                                               .distance = gap.distance,
                                               .part_a = gap.part_a,
                                               .part_b = gap.part_b,
                                               .triangle_a = gap.triangle_a,
                                               .triangle_b = gap.triangle_b});
}

static carom_status add_reserves(collection *all, size_t begin)
{
    carom_contact_list *contacts = all->contacts;
    for (carom_contact *own = all->reserves.items; own < all->reserves.items + all->reserves.count;
         own++) {
        bool needed = true;
        for (size_t i = begin; i < contacts->count && needed; i++)
            needed = !(contacts->items[i].distance < 0 &&
                       dot(contacts->items[i].normal, own->normal) > SAME_SIDE);
        own->patch = all->patches;
        all->patches += needed;
        if (needed) TRY(LIST_PUSH(contacts, *own));
    }
    return all->any_near && contacts->count == begin ? add_lone_contact(all->whole, contacts)
                                                     : CAROM_OK;
}

static carom_status sharp_contacts(const shape_pair *pair, contact_search *search,
                                   carom_contact_list *contacts)
{
    collection all = {.whole = pair, .search = search, .contacts = contacts};
    const size_t begin = contacts->count;
    carom_status status = crm_visit_members(pair, &(double){search->margin}, collect, &all);
    if (status == CAROM_OK) status = add_reserves(&all, begin);
    carom_free(all.reserves.items);
    return status;
}

/* With a level set, the verdict goes by the bounds. Contacts are sought within only a part of the
 * error, which is enough for a face that the grid has made a little uneven. */
static carom_status blurred_contacts(const shape_pair *pair, contact_search *search,
                                     carom_contact_list *contacts)
{
    bool collides = true;
    TRY(crm_pair_collides(pair, search->margin, NULL, &collides));
    if (!collides) return CAROM_OK;
    const size_t begin = contacts->count;
    search->margin += pair_blur(pair) / 16;
    TRY(sharp_contacts(pair, search, contacts));
    if (contacts->count > begin) return CAROM_OK;
    return add_lone_contact(pair, contacts);
}

carom_status crm_search_contacts(const shape_pair *pair, contact_search *search,
                                 carom_contact_list *contacts)
{
    if (has_one_patch(pair)) return crm_convex_contacts(pair, search->margin, NULL, contacts);
    return (pair_blur(pair) > 0 ? blurred_contacts : sharp_contacts)(pair, search, contacts);
}

carom_status crm_check_contact_margin(double margin)
{
    TRY(crm_check_reach(margin, "margin"));
    return margin < INFINITY ? CAROM_OK : FAIL(CAROM_INVALID_INPUT, "the margin is infinite");
}
