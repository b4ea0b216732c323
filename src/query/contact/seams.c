/* Contacts with the members of a compound, made true of their union.
 *
 * A member may be left most easily through a face that is buried, or past an edge at which its
 * neighbour carries the surface on. Where the two are apart, that neighbour is nearer and has the
 * true patch. Where they overlap, the patch is made again along the union's normal. */
#include "query/contact/contacts.h"
#include "query/contact/manifold.h"
#include "query/contact/near_pieces.h"
#include "query/dispatch.h"
#include "shape/compound/compound.h"
#include "shape/union/boundary.h"

/* In flush gaps: how far from a crease a face is tested, beyond what has sunk past that. */
enum { CLEAR_OF_CREASE = 1024 };

typedef struct seam_side {
    const compound_shape *compound; /* NULL unless the member is united with others. */
    uint32_t member;
    transform to_compound; /* From the members' frame. */
    vec3 other;            /* The centre of the other member, in the compound's frame. */
} seam_side;

typedef struct seam_judge {
    seam_side sides[2];
    double near, slope;
} seam_judge;

static seam_judge judge_for(const shape_pair *whole, const member_pair *members)
{
    const shape_pair *pair = &members->pair;
    const double sizes[2] = {shape_size(pair->a), shape_size(pair->b)};
    const double smaller = scalar_min(sizes[0], sizes[1]);
    seam_judge judge = {.near = FLUSH_GAP * (smaller > 0 ? smaller : sizes[0] + sizes[1]) +
                                16 * pair->error,
                        .slope = level_slope(pair)};
    for (int side = 0; side < 2; side++) {
        const carom_shape *shape = side ? whole->b : whole->a;
        const uint32_t member = side ? members->b.member : members->a.member;
        if (member == CAROM_NO_INDEX || !member_of(as_compound(shape), member).united) continue;
        const transform to_b = transform_inverse(&whole->b_to_a);
        const transform frame =
            side ? transform_compose(&to_b, &pair->a_to_world) : pair->a_to_world;
        judge.sides[side] =
            (seam_side){as_compound(shape), member, frame,
                        side ? frame.origin : transform_point(&frame, pair->b_to_a.origin)};
    }
    return judge;
}

static vec3 point_on(const carom_contact *contact, int side)
{
    return along(contact->point_a, contact->normal, side * contact->distance);
}

/* In a corner a true face ends at the other member, so a point there is tried a little way off too.
 */
static bool is_true_on(const seam_judge *judge, int side, const carom_contact *contact)
{
    const seam_side *own = &judge->sides[side];
    if (!own->compound) return true;
    const vec3 point = transform_point(&own->to_compound, point_on(contact, side));
    const vec3 normal =
        transform_direction(&own->to_compound, scaled(contact->normal, side ? -1 : 1));
    if (crm_is_outer_normal(own->compound, own->member, point, normal, judge->near, judge->slope))
        return true;

    const compound_member member = member_of(own->compound, own->member);
    const double way = CLEAR_OF_CREASE * judge->near - 2 * scalar_min(contact->distance, 0);
    const vec3 beside =
        along(along(point, normal, way), unit_or(sub(own->other, point), normal), way);
    const nearest_point seen =
        crm_shape_nearest(member.shape, untransform_point(&member.frame, beside));
    return norm(sub(transform_direction(&member.frame, seen.gradient), normal)) <= judge->slope &&
           crm_is_outer_normal(own->compound, own->member,
                               transform_point(&member.frame, seen.closest), normal, judge->near,
                               judge->slope);
}

/* A side on which no contact of a patch is true, or -1. */
static int false_side(const seam_judge *judge, const carom_contact *contacts, size_t count)
{
    for (int side = 0; side < 2; side++) {
        bool any = false;
        for (size_t i = 0; i < count && !any; i++) any = is_true_on(judge, side, &contacts[i]);
        if (!any) return side;
    }
    return -1;
}

/* How a point in the members' frame lies in one side's union. */
static carom_contact contact_at(const seam_judge *judge, int side, vec3 point)
{
    const seam_side *own = &judge->sides[side];
    const nearest_point seen =
        crm_shape_nearest(&own->compound->shape, transform_point(&own->to_compound, point));
    const vec3 outward = projected(seen.gradient, own->to_compound.axes);
    return (carom_contact){.point_a = side ? point : along(point, outward, -seen.distance),
                           .normal = side ? negated(outward) : outward,
                           .distance = seen.distance,
                           .triangle_a = CAROM_NO_INDEX,
                           .triangle_b = CAROM_NO_INDEX};
}

static carom_status remake_patch(const seam_judge *judge, const shape_pair *pair, vec3 normal,
                                 double margin, carom_contact_list *contacts)
{
    const size_t begin = contacts->count;
    manifold patch = crm_manifold_start(pair, normal, margin, contacts);
    TRY(crm_manifold_add_pieces(&patch, CAROM_NO_INDEX, CAROM_NO_INDEX));
    TRY(crm_manifold_finish(&patch, NULL, CAROM_NO_INDEX, CAROM_NO_INDEX));
    if (false_side(judge, contacts->items + begin, contacts->count - begin) >= 0)
        contacts->count = begin;
    return CAROM_OK;
}

carom_status crm_mend_seams(const shape_pair *whole, const member_pair *members, double margin,
                            carom_contact_list *contacts, size_t begin, carom_contact *reserve)
{
    if (!pair_has(whole, KIND_COMPOUND)) return CAROM_OK;
    const seam_judge judge = judge_for(whole, members);
    carom_contact *items = contacts->items, worst = {.distance = -judge.near};
    size_t kept = begin;
    int worst_side = -1;
    for (size_t first = begin, end = begin; first < contacts->count; first = end) {
        while (++end < contacts->count && !items[end].patch) continue;
        const int side = false_side(&judge, items + first, end - first);
        if (side >= 0 && items[first].distance < worst.distance) {
            worst = items[first];
            worst_side = side;
        }
        for (size_t i = first; i < end && side < 0; i++) items[kept++] = items[i];
    }
    contacts->count = kept;
    if (worst_side < 0) return CAROM_OK;
    if (crm_has_direct_depth(&members->pair)) {
        const vec3 middle = along(worst.point_a, worst.normal, worst.distance / 2);
        TRY(remake_patch(&judge, &members->pair, contact_at(&judge, worst_side, middle).normal,
                         margin, contacts));
    }
    if (contacts->count == kept)
        *reserve = contact_at(&judge, worst_side, point_on(&worst, !worst_side));
    return CAROM_OK;
}
