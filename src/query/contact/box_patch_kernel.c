/* The contact manifold of two boxes, with no search and no clipping loop.
 *
 * The widest separating axis is the normal. Seen along it, the two leading faces overlap in a
 * polygon, whose corners are among 24 candidates: the corners of each face, and the crossings of
 * the lines of their edges. Each has a lane, and is kept if it lies in both faces. The axis bounds
 * the distance from below, so a candidate that is as near proves it. */
#include "base/memory.h"
#include "convex/sat.h"
#include "query/contact/convex_contacts.h"
#include "query/contact/manifold.h"
#include "shape/convex_shape.h"

enum { CORNERS = 8, CANDIDATES = 24 };

/* A part of a patch's span: well above the width at which crm_manifold_finish() drops a point. */
static const double CLEAR_WIDTH = 1e-3;

/* a's face has the coordinates x and y, and b's has s and t. */
enum { X, Y, S, T };

/* At which end of each coordinate a candidate lies, or 0 if at neither. The corners come first. */
/* clang-format off */
static const double ENDS[4][CANDIDATES] = {
    [X] = { 0, 0,  0,  0, -1, 1,  1, -1,  -1,  1,  0,  0, -1, 1,  0, 0,  -1,  1,  0,  0, -1, 1,  0, 0},
    [Y] = { 0, 0,  0,  0, -1, 1, -1,  1,   0,  0, -1,  1,  0, 0, -1, 1,   0,  0, -1,  1,  0, 0, -1, 1},
    [S] = {-1, 1,  1, -1,  0, 0,  0,  0,  -1, -1, -1, -1,  1, 1,  1, 1,   0,  0,  0,  0,  0, 0,  0, 0},
    [T] = {-1, 1, -1,  1,  0, 0,  0,  0,   0,  0,  0,  0,  0, 0,  0, 0,  -1, -1, -1, -1,  1, 1,  1, 1}};
/* clang-format on */

typedef struct box_face {
    unsigned axes[3]; /* The two that lie in it, and then its normal. */
    double half[3];   /* Along those. The last has the sign of the face's side. */
    uint32_t name;    /* Of the corner at which both coordinates are least. */
} box_face;

/* The same face as crm_supporting_face() gives. */
LANE_INLINE box_face leading_face(vec3 half, vec3 direction)
{
    const vec3 size = magnitudes(without_ties(direction));
    const unsigned z_leads = size.z >= scalar_max(size.x, size.y), y_leads = size.y >= size.x;
    const unsigned up = 2 * z_leads + (y_leads & ~z_leads);
    const unsigned first = 9U >> 2 * up & 3, second = 3 - up - first;
    const double halves[3] = {half.x, half.y, half.z};
    const double lead = (double[]){direction.x, direction.y, direction.z}[up];
    return (box_face){{first, second, up},
                      {halves[first], halves[second], copysign(halves[up], lead)},
                      (uint32_t)(lead > 0) << up};
}

LANE_INLINE vec3 in_order_of(const box_face *face, vec3 a)
{
    const double numbers[3] = {a.x, a.y, a.z};
    return vec3_of(numbers[face->axes[0]], numbers[face->axes[1]], numbers[face->axes[2]]);
}

/* The face of b, cast along the normal onto that of a. Each z is the distance that it was cast. */
typedef struct shadow {
    vec3 middle, along_s, along_t;
} shadow;

LANE_INLINE vec3 cast_down(vec3 a, vec3 normal, double inverse_rise)
{
    const double distance = a.z * inverse_rise;
    return vec3_of(a.x - distance * normal.x, a.y - distance * normal.y, distance);
}

LANE_INLINE shadow shadow_of(const box_face faces[2], const transform *frame, vec3 normal)
{
    const unsigned *axes = faces[1].axes;
    const vec3 down = in_order_of(faces, normal);
    const double inverse_rise = 1 / down.z;
    vec3 middle = in_order_of(faces, along(frame->origin, frame->axes[axes[2]], faces[1].half[2]));
    middle.z -= faces[0].half[2];
    return (shadow){cast_down(middle, down, inverse_rise),
                    cast_down(in_order_of(faces, frame->axes[axes[0]]), down, inverse_rise),
                    cast_down(in_order_of(faces, frame->axes[axes[1]]), down, inverse_rise)};
}

typedef struct candidates {
    double x[CANDIDATES], y[CANDIDATES], distance[CANDIDATES];
} candidates;

/* Returns a bit for each that is in both faces and within the margin. */
LANE_INLINE unsigned find_candidates(const manifold *patch, const box_face faces[2],
                                     const shadow *b, candidates *found)
{
    const vec3 u = b->along_s, v = b->along_t;
    const double *half_a = faces[0].half, *half_b = faces[1].half, tolerance = patch->tolerance;
    /* Each face is within 55 degrees of level, so the shadow is never thin. */
    const double inverse_area = 1 / (u.x * v.y - u.y * v.x);
    const doubles zero = doubles_splat(0);
    unsigned kept = 0;
#pragma GCC unroll 6
    for (unsigned at = 0; at < CANDIDATES; at += DOUBLE_LANES) {
        const doubles end_x = doubles_load(ENDS[X] + at), end_y = doubles_load(ENDS[Y] + at);
        const doubles end_s = doubles_load(ENDS[S] + at), end_t = doubles_load(ENDS[T] + at);
        doubles s = end_s * half_b[0], t = end_t * half_b[1];
        const doubles to_x = end_x * half_a[0] - b->middle.x,
                      to_y = end_y * half_a[1] - b->middle.y;
        double_mask valid = lane_at_most(zero, zero);
        if (at < CORNERS) {
            const doubles share = lane_abs(end_x) * inverse_area;
            s += share * (to_x * v.y - to_y * v.x);
            t += share * (to_y * u.x - to_x * u.y);
        } else {
            const doubles by_s = end_x * u.x + end_y * u.y, by_t = end_x * v.x + end_y * v.y;
            const doubles rate = lane_select(lane_less(zero, lane_abs(end_s)), by_t, by_s);
            /* Edges that are parallel within the tolerance are left to their ends. */
            valid =
                lane_less(doubles_splat(tolerance / 2), lane_abs(rate) * (half_b[0] + half_b[1]));
            const doubles way = (end_x * to_x + end_y * to_y - s * by_s - t * by_t) /
                                lane_select(valid, rate, doubles_splat(1));
            s += lane_abs(end_t) * way;
            t += lane_abs(end_s) * way;
        }
        const dvec3 p = along(along(dvec3_splat(b->middle), dvec3_splat(u), s), dvec3_splat(v), t);
        const doubles outside =
            lane_max(lane_max(lane_abs(p.x) - half_a[0], lane_abs(p.y) - half_a[1]),
                     lane_max(lane_abs(s) - half_b[0], lane_abs(t) - half_b[1]));
        kept |= doubles_bits(valid & lane_at_most(outside, doubles_splat(tolerance)) &
                             lane_at_most(p.z, doubles_splat(patch->most)))
                << at;
        doubles_store(found->x + at, p.x);
        doubles_store(found->y + at, p.y);
        doubles_store(found->distance + at, p.z);
    }
    return kept;
}

LANE_INLINE unsigned nearer_than(const candidates *found, double distance)
{
    unsigned lanes = 0;
    for (unsigned at = 0; at < CANDIDATES; at += DOUBLE_LANES)
        lanes |=
            doubles_bits(lane_at_most(doubles_load(found->distance + at), doubles_splat(distance)))
            << at;
    return lanes;
}

/* Whether crm_manifold_finish() would keep them all: they are four at most, and no three are nearly
 * in a line. */
LANE_INLINE bool need_no_choice(const candidates *found, unsigned kept, double tolerance)
{
    const unsigned count = count_bits(kept), first = (unsigned)__builtin_ctz(kept);
    double x[3], y[3], reach = 0;
    for (int k = 0; k < 3; k++) {
        kept &= kept - 1;
        const unsigned next = kept ? (unsigned)__builtin_ctz(kept) : first;
        x[k] = found->x[next] - found->x[first];
        y[k] = found->y[next] - found->y[first];
        reach = scalar_max(reach, fabs(x[k]) + fabs(y[k]));
    }
    const vec3 areas = cross(vec3_of(x[0], x[1], x[2]), vec3_of(y[0], y[1], y[2]));
    const double least = 2 * reach * (8 * tolerance + CLEAR_WIDTH * reach);
    return (count == 1) | ((count == 2) & (reach * reach > least)) |
           ((fabs(areas.z) > least) &
            ((count == 3) | ((count == 4) & (fabs(areas.x) > least) & (fabs(areas.y) > least) &
                             (fabs(areas.x + areas.y + areas.z) > least))));
}

/* As feature_between() has it, or NO_FEATURE if the candidate is at no end. */
LANE_INLINE uint64_t feature_at(const box_face *face, double first, double second)
{
    const unsigned *axes = face->axes;
    const uint64_t low =
        face->name | (uint32_t)(first > 0) << axes[0] | (uint32_t)(second > 0) << axes[1];
    const uint64_t high =
        face->name | (uint32_t)(first >= 0) << axes[0] | (uint32_t)(second >= 0) << axes[1];
    return (low << 32 | high) | -(uint64_t)(count_bits((unsigned)(low ^ high)) == 2);
}

/* Field by field, which is faster than a copy. It leaves those that only a whole pair has. */
LANE_INLINE void write_contact(const box_face faces[2], const candidates *found, unsigned i,
                               vec3 normal, carom_contact *contact)
{
    double *const point[3] = {&contact->point_a.x, &contact->point_a.y, &contact->point_a.z};
    *point[faces->axes[0]] = found->x[i];
    *point[faces->axes[1]] = found->y[i];
    *point[faces->axes[2]] = faces->half[2];
    contact->normal = normal;
    contact->distance = found->distance[i];
    contact->id = id_of_features(feature_at(&faces[0], ENDS[X][i], ENDS[Y][i]),
                                 feature_at(&faces[1], ENDS[S][i], ENDS[T][i]));
    contact->row = contact->patch = 0;
    memset(contact->reserved, 0, sizeof contact->reserved);
    contact->triangle_a = contact->triangle_b = CAROM_NO_INDEX;
}

carom_status KERNEL(crm_box_patch)(const shape_pair *pair, double margin,
                                   carom_contact_list *contacts, bool *done)
{
    const convex_pair boxes = {body_of(pair->a), body_of(pair->b), &pair->b_to_a, pair->error};
    const double touching = FLAT_TOLERANCE * (boxes.a->radius + boxes.b->radius) + pair->error;
    box_axis axis;
    /* Just beyond the margin, the verdict must be that of the search. */
    *done = !widest_axis(&boxes, margin + 4 * touching, &axis);
    if (*done || axis.gap > margin) return CAROM_OK;

    manifold patch = crm_manifold_start(pair, axis.normal, margin, contacts);
    const box_face faces[2] = {
        leading_face(boxes.a->half, axis.normal),
        leading_face(boxes.b->half, negated(projected(axis.normal, pair->b_to_a.axes)))};
    const shadow of_b = shadow_of(faces, &pair->b_to_a, axis.normal);
    candidates found;
    const unsigned kept = find_candidates(&patch, faces, &of_b, &found);
    const unsigned deepest = kept & nearer_than(&found, axis.gap + touching);
    *done = deepest != 0;
    if (!*done) return CAROM_OK;
    TRY(LIST_RESERVE(contacts, count_bits(kept)));
    const unsigned first = (unsigned)__builtin_ctz(deepest);
    write_contact(faces, &found, first, axis.normal, &contacts->items[contacts->count++]);
    FOR_EACH_BIT (i, kept & ~(1U << first))
        write_contact(faces, &found, i, axis.normal, &contacts->items[contacts->count++]);
    if (need_no_choice(&found, kept, patch.tolerance)) return CAROM_OK;
    return crm_manifold_finish(&patch, NULL, CAROM_NO_INDEX, CAROM_NO_INDEX);
}
