/* The global minimum of |A(u) - B(v)| - ra(u) - rb(v) over two curves of balls. */
#ifndef CAROM_SHAPE_CURVE_CURVE_DISTANCE_H
#define CAROM_SHAPE_CURVE_CURVE_DISTANCE_H

#include "shape/curve/curve.h"

typedef struct curve_place {
    uint32_t piece;
    double t;
} curve_place;

static inline double parameter_at(const curve *chain, curve_place place)
{
    const curve_piece *piece = &chain->pieces.items[place.piece];
    return piece->from + place.t * (piece->to - piece->from);
}

/* In a's frame. Rounding is not allowed for. */
typedef struct curve_distance {
    double value; /* At the two places; infinite if the search found none within its cutoff. */
    double lower;
    curve_place places[2];
    ball balls[2];
} curve_distance;

typedef struct curve_pair {
    const curve *curves[2];
    uint32_t pieces[2]; /* As for crm_arc_of(). */
    transform b_to_a;
    double tolerance; /* What `value` and `lower` may differ by. */
    double cutoff,
        enough;      /* It may stop once `lower` is above one, or `value` at most the other. */
    bool exhaustive; /* Otherwise it may run out of work, and leave the two farther apart. */
} curve_pair;

curve_distance crm_curve_distance(const curve_pair *pair);

/* The same for a segment in the curve's frame, which may be a point. The search is exhaustive:
 * with one side straight, its work grows only with the other's length. Should it still run out of
 * levels, `value` comes down to what it has proved, and so errs towards contact. */
curve_distance crm_curve_to_segment(const curve *chain, vec3 from, vec3 to, double tolerance,
                                    double cutoff);

/* Whether the gap curves downwards in some way along which it has less than a given slope. */
bool crm_is_saddle(const bezier_point at[2], double resting_slope);

/* The parameter of the ball on the chord of two that a point is nearest to, or deepest in. */
double crm_nearest_on_chord(ball first, ball last, vec3 point);

#endif
