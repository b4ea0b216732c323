#include "input/verdict.h"

#include <math.h>

/* As carom/query.h promises them. */
static const double FLAT_ACCURACY = 1e-9, CURVED_ACCURACY = 1e-6, PROVEN_PART_OF_DEPTH = 0.9;

static unsigned traits_of(const world *all, const carom_body_gap *pair)
{
    return body_a(all, pair)->piece->traits | body_b(all, pair)->piece->traits;
}

static double finite_size(const body *owner)
{
    const double size = piece_size(owner->piece);
    return isfinite(size) ? size : 0;
}

static double accuracy_of(const world *all, const carom_body_gap *pair)
{
    return (traits_of(all, pair) & HAS_CURVE ? CURVED_ACCURACY : FLAT_ACCURACY) *
           fmax(finite_size(body_a(all, pair)), finite_size(body_b(all, pair)));
}

static bool is_concave(const body *owner)
{
    const carom_shape_type type = carom_shape_type_of(owner->piece->shape);
    return type == CAROM_MESH || type == CAROM_COMPOUND;
}

/* A depth that the overlap does not exceed. Only between concave solids does `upper` give one:
 * surfaces can cross far with no point inside the other, and the `upper` of round convex shapes
 * may stay wide. */
static double most_depth(const world *all, const carom_body_gap *pair)
{
    const carom_separation *gap = &pair->separation;
    if (traits_of(all, pair) & HAS_SURFACE || gap->flags & CAROM_DEPTH_UNFINISHED ||
        !(is_concave(body_a(all, pair)) || is_concave(body_b(all, pair))))
        return -gap->distance;
    return fmin(-gap->distance, fmax(-gap->upper, 0) / PROVEN_PART_OF_DEPTH);
}

double pair_allowance(const world *all, const carom_body_gap *pair)
{
    return body_a(all, pair)->rounding + body_b(all, pair)->rounding + accuracy_of(all, pair);
}

bool pair_touches(const world *all, const carom_body_gap *pair)
{
    return pair_collides(pair) && most_depth(all, pair) <= pair_allowance(all, pair);
}

bool pair_is_excused(const world *all, const carom_body_gap *pair, double clearance)
{
    return clearance < 0 && !(traits_of(all, pair) & HAS_SURFACE) && pair_touches(all, pair) &&
           most_depth(all, pair) + accuracy_of(all, pair) < -clearance;
}

double pair_figure(const world *all, const carom_body_gap *pair)
{
    const carom_separation *gap = &pair->separation;
    if (pair_touches(all, pair)) return 0;
    const bool has_proven_depth = -gap->upper > PROVEN_PART_OF_DEPTH * pair_allowance(all, pair);
    return gap->flags & CAROM_WIDE_BOUNDS && has_proven_depth ? gap->upper : gap->distance;
}
