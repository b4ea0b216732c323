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

typedef struct collection {
    const shape_pair *whole;
    double margin;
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

static carom_status finite_patches(const shape_pair *pair, const pair_answer *answer, double margin,
                                   carom_contact_list *contacts)
{
    if (pair_has(pair, KIND_MESH) || pair_has(pair, KIND_TUBE)) {
        const size_t begin = contacts->count;
        const shape_pair outsides = crm_outsides_of(pair);
        TRY(crm_piece_patches(&outsides, answer, margin, contacts));
        for (carom_contact *own = contacts->items + begin; own < contacts->items + contacts->count;
             own++) {
            if (outsides.a != pair->a) own->triangle_a = source_of(outsides.a, own->triangle_a);
            if (outsides.b != pair->b) own->triangle_b = source_of(outsides.b, own->triangle_b);
        }
        if (!has_false_normals(pair)) return crm_add_swept_minima(pair, margin, contacts, begin);
        return pair_blur(pair) > 0 ? crm_merge_patches(pair, contacts, begin) : CAROM_OK;
    }
    manifold patch = crm_manifold_start(pair, answer->found.gap.normal, margin, contacts);
    TRY(crm_manifold_add_pieces(&patch, CAROM_NO_INDEX, CAROM_NO_INDEX));
    return crm_manifold_finish(&patch, &answer->found.gap, CAROM_NO_INDEX, CAROM_NO_INDEX);
}

static carom_status halfspace_patches(const shape_pair *pair, pair_answer answer, double margin,
                                      carom_contact_list *contacts)
{
    convex_shape slab;
    vec3 origin;
    const shape_pair finite = with_slab(pair, &slab, &origin);
    convex_distance *gap = &answer.found.gap;
    gap->point_a = sub(gap->point_a, origin);
    const double clearance = LIFT_CLEARANCE * slab.body.half.x + 64 * finite.error;
    answer.lift = scaled(gap->normal, scalar_max(clearance - gap->distance, 0));
    const size_t begin = contacts->count;
    TRY(finite_patches(&finite, &answer, margin, contacts));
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

/* NOLINTNEXTLINE(readability-non-const-parameter): a member_visitor. */
static carom_status collect(void *data, const member_pair *members, double *reach)
{
    (void)reach;
    collection *all = data;
    carom_contact_list *contacts = all->contacts;
    const shape_pair hulls = hulls_within(&members->pair, NO_DENT), *pair = &hulls;
    pair_answer answer = {.found = no_hint()};
    TRY(crm_separate(pair, all->margin, &answer));
    const pair_distance *found = &answer.found;
    if (found->gap.lower > all->margin) return CAROM_OK;

    const size_t begin = contacts->count;
    const int halfspaces = (pair->a->kind == KIND_HALFSPACE) + (pair->b->kind == KIND_HALFSPACE);
    if (halfspaces == 0) TRY(finite_patches(pair, &answer, all->margin, contacts));
    if (halfspaces == 1) TRY(halfspace_patches(pair, answer, all->margin, contacts));
    if (contacts->count == begin)
        TRY(LIST_PUSH(contacts, (carom_contact){.point_a = found->gap.point_a,
                                                .normal = found->gap.normal,
                                                .distance = found->gap.distance,
                                                .triangle_a = found->a.triangle,
                                                .triangle_b = found->b.triangle}));
    crm_name_contacts(&members->pair, pair, contacts, begin);
    all->any_near = true;
    carom_contact reserve = {.distance = INFINITY};
    if (halfspaces == 0)
        TRY(crm_mend_seams(all->whole, members, all->margin, contacts, begin, &reserve));
    if (reserve.distance < 0) {
        collection apart = {.whole = all->whole};
        publish(&apart, members, &reserve, true);
        TRY(LIST_PUSH(&all->reserves, reserve));
    }
    const uint32_t patches_before = all->patches;
    for (size_t i = begin; i < contacts->count; i++)
        publish(all, members, &contacts->items[i], i == begin);
    if (halfspaces == 2)
        contacts->items[begin].point_b =
            transform_point(&all->whole->a_to_world, found->gap.point_b);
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

carom_status crm_sharp_contacts(const shape_pair *pair, double margin, carom_contact_list *contacts)
{
    collection all = {.whole = pair, .margin = margin, .contacts = contacts};
    const size_t begin = contacts->count;
    carom_status status = crm_visit_members(pair, &margin, collect, &all);
    if (status == CAROM_OK) status = add_reserves(&all, begin);
    carom_free(all.reserves.items);
    return status;
}

/* With a level set, the verdict goes by the bounds. Contacts are sought within only a part of the
 * error, which is enough for a face that the grid has made a little uneven. */
static carom_status blurred_contacts(const shape_pair *pair, double margin,
                                     carom_contact_list *contacts)
{
    bool collides = true;
    TRY(crm_pair_collides(pair, margin, NULL, &collides));
    if (!collides) return CAROM_OK;
    const size_t begin = contacts->count;
    TRY(crm_sharp_contacts(pair, margin + pair_blur(pair) / 16, contacts));
    if (contacts->count > begin) return CAROM_OK;
    return add_lone_contact(pair, contacts);
}

carom_status crm_pair_contacts(const shape_pair *pair, double margin, carom_contact_list *contacts)
{
    if (has_one_patch(pair)) return crm_convex_contacts(pair, margin, NULL, contacts);
    return (pair_blur(pair) > 0 ? blurred_contacts : crm_sharp_contacts)(pair, margin, contacts);
}

carom_status crm_check_contact_margin(double margin)
{
    TRY(crm_check_reach(margin, "margin"));
    return margin < INFINITY ? CAROM_OK : FAIL(CAROM_INVALID_INPUT, "the margin is infinite");
}
