/* Pairs of boxes, segments and points that need no search, a pair in each lane. */
#ifndef CAROM_CONVEX_CLOSED_FORMS_H
#define CAROM_CONVEX_CLOSED_FORMS_H

#include "convex/distance.h"
#include "convex/gjk.h"
#include "primitive/closest.h"

typedef enum pairing {
    PAIRING_SEARCH,
    PAIRING_SEGMENTS, /* Along z, as in capsules and spheres. */
    PAIRING_BOX_POINT,
    PAIRING_POINT_BOX,
    PAIRING_BOXES, /* Any other two cores of CORE_BOX. Only their verdict has a closed form. */
    PAIRINGS
} pairing;

static inline pairing pairing_of(const convex_body *a, const convex_body *b)
{
    enum { S = PAIRING_SEGMENTS, B = PAIRING_BOXES };
    static const uint8_t table[FORMS][FORMS] = {
        [FORM_POINT] = {[FORM_POINT] = S, [FORM_SEGMENT] = S, [FORM_BOX] = PAIRING_POINT_BOX},
        [FORM_SEGMENT] = {[FORM_POINT] = S, [FORM_SEGMENT] = S, [FORM_BOX] = B},
        [FORM_BOX] = {[FORM_POINT] = PAIRING_BOX_POINT, [FORM_SEGMENT] = B, [FORM_BOX] = B}};
    return (pairing)table[a->form][b->form];
}

/* Two cores, with b's frame as seen from a's. */
typedef struct pair_lanes {
    dvec3 axes[3], origin;
    dvec3 half_a, half_b;
    doubles error;
    doubles touching; /* As in difference.h, but not scaled. */
} pair_lanes;

/* Between the cores. Rounding is not allowed for yet. */
typedef struct distance_lanes {
    dvec3 normal, on_a;
    doubles distance, lower;
    unsigned sure; /* The other lanes need a search. */
} distance_lanes;

/* A segment about its middle, in any frame. */
typedef struct rod_lanes {
    dvec3 axis; /* Of unit length. */
    doubles half;
} rod_lanes;

/* The shortest way from one rod to another. It starts as seen from the first one's middle. */
typedef struct rod_bridge {
    dvec3 start, span;
    doubles length, inverse; /* Of the span. */
} rod_bridge;

/* `offset` leads from a's middle to b's. */
LANE_INLINE rod_bridge bridge_rods(rod_lanes a, rod_lanes b, dvec3 offset)
{
    /* Looking along a, it is a point. */
    const doubles lean = dot(a.axis, b.axis), height = dot(a.axis, offset);
    const dvec3 span = along(b.axis, a.axis, -lean), seen = along(offset, a.axis, -height);
    const doubles first = clamp_between(-dot(seen, span) * inverse_square(span), -b.half, b.half);
    const dvec3 on_a =
        scaled(a.axis, clamp_between(lane_mul_add(first, lean, height), -a.half, a.half));
    const dvec3 to_b = sub(offset, on_a);
    const dvec3 way = along(to_b, b.axis, clamp_between(-dot(to_b, b.axis), -b.half, b.half));
    const doubles length = norm(way);
    return (rod_bridge){on_a, way, length, 1.0 / length};
}

/* The planes across the ends of a bridge prove that it is the shortest. */
LANE_INLINE distance_lanes gap_across(rod_lanes a, rod_lanes b, dvec3 offset, rod_bridge bridge,
                                      doubles touching)
{
    const dvec3 normal = scaled(bridge.span, bridge.inverse);
    const doubles lower = dot(offset, normal) - a.half * lane_abs(dot(a.axis, normal)) -
                          b.half * lane_abs(dot(b.axis, normal));
    return (distance_lanes){normal, bridge.start, bridge.length, lower,
                            doubles_bits(lane_less(doubles_splat(NO_LENGTH), bridge.length) &
                                         lane_at_most(bridge.length - lower, touching))};
}

LANE_INLINE distance_lanes gap_of_box_and_point(dvec3 half, dvec3 point)
{
    const dvec3 clamped = lowest(highest(point, negated(half)), half);
    const dvec3 outside = sub(point, clamped), excess = sub(magnitudes(point), half);
    const doubles length = norm(outside), most = largest(excess);
    const double_mask apart = lane_less(doubles_splat(NO_LENGTH), length);

    const doubles zero = doubles_splat(0);
    const double_mask by_z = lane_at_most(most, excess.z);
    const double_mask by_y = doubles_unless(lane_at_most(most, excess.y), by_z);
    const dvec3 sign = box_support(dvec3_splat(vec3_splat(1)), point);
    const dvec3 out = {lane_select(by_y | by_z, zero, sign.x), lane_select(by_y, sign.y, zero),
                       lane_select(by_z, sign.z, zero)};
    const doubles distance = lane_select(apart, length, most);
    return (distance_lanes){choose(apart, scaled(outside, 1.0 / length), out),
                            choose(apart, clamped, along(point, out, -most)), distance, distance,
                            first_bits(DOUBLE_LANES)};
}

/* For any pairing but PAIRING_SEARCH and PAIRING_BOXES. */
LANE_INLINE distance_lanes closed_form_distance(pairing kind, const pair_lanes *pair)
{
    if (kind == PAIRING_SEGMENTS) {
        const rod_lanes a = {dvec3_splat(vec3_of(0, 0, 1)), pair->half_a.z};
        const rod_lanes b = {pair->axes[2], pair->half_b.z};
        return gap_across(a, b, pair->origin, bridge_rods(a, b, pair->origin), pair->touching);
    }
    if (kind == PAIRING_BOX_POINT) return gap_of_box_and_point(pair->half_a, pair->origin);
    distance_lanes gap =
        gap_of_box_and_point(pair->half_b, negated(projected(pair->origin, pair->axes)));
    gap.normal = negated(combined(gap.normal, pair->axes));
    gap.on_a = dvec3_splat(vec3_splat(0));
    return gap;
}

typedef struct box_verdict {
    doubles lower;    /* A bound on the distance where it is positive, before rounding. */
    double_mask meet; /* Surely, to within `touching`. */
} box_verdict;

/* The fifteen separating axes (Gottschalk, Lin and Manocha, 1996). Those across two edges are left
 * shorter than a unit, and the faces' stand in for one that is all but zero. */
LANE_INLINE box_verdict judge_boxes(const pair_lanes *pair)
{
    const dvec3 a = pair->half_a, origin = pair->origin;
    const dvec3 spread[3] = {magnitudes(pair->axes[0]), magnitudes(pair->axes[1]),
                             magnitudes(pair->axes[2])};
    const dvec3 gaps_a = sub(sub(magnitudes(origin), a), combined(pair->half_b, spread));
    const dvec3 gaps_b =
        sub(sub(magnitudes(projected(origin, pair->axes)), pair->half_b), projected(a, spread));
    const doubles by_faces = largest(highest(gaps_a, gaps_b));

    const doubles b[3] = {pair->half_b.x, pair->half_b.y, pair->half_b.z};
    doubles lower = by_faces, doubt = doubles_splat(-1);
    for (int j = 0; j < 3; j++) {
        const int next = (j + 1) % 3, last = (j + 2) % 3;
        const dvec3 s = spread[j];
        const dvec3 reach_a = {lane_mul_add(a.y, s.z, a.z * s.y), lane_mul_add(a.z, s.x, a.x * s.z),
                               lane_mul_add(a.x, s.y, a.y * s.x)};
        const dvec3 reach = along(along(reach_a, spread[last], b[next]), spread[next], b[last]);
        const dvec3 gaps = sub(magnitudes(cross(origin, pair->axes[j])), reach);
        const dvec3 sines = add(spread[next], spread[last]);
        lower = lane_max(lower, largest(gaps));
        const dvec3 raised = {gaps.x + pair->error, gaps.y + pair->error, gaps.z + pair->error};
        doubt = lane_max(doubt,
                         largest(lowest(raised, sub(sines, dvec3_splat(vec3_splat(AMPLE_ERROR))))));
    }
    return (box_verdict){lower, lane_less(lane_max(doubt, by_faces), doubles_splat(0))};
}

#endif
