#include "input/verdict.h"

#include <math.h>

/* As carom/query.h promises them. */
static const double FLAT_ACCURACY = 1e-9, CURVED_ACCURACY = 1e-6, PROVEN_PART_OF_DEPTH = 0.9;

static unsigned traits_of(const world *all, const carom_body_separation *pair)
{
    return body_a(all, pair)->piece->traits | body_b(all, pair)->piece->traits;
}

static double finite_size(const body *owner)
{
    const double size = piece_size(owner->piece);
    return isfinite(size) ? size : 0;
}

static double accuracy_of(const world *all, const carom_body_separation *pair)
{
    return (traits_of(all, pair) & HAS_CURVE ? CURVED_ACCURACY : FLAT_ACCURACY) *
           fmax(finite_size(body_a(all, pair)), finite_size(body_b(all, pair)));
}

static bool is_concave(const body *owner)
{
    const carom_shape_type type = carom_shape_type_of(owner->piece->shape);
    return type == CAROM_MESH || type == CAROM_COMPOUND || type == CAROM_SWEPT ||
           type == CAROM_REVOLVED || type == CAROM_SPHERE_TREE;
}

/* At most a few times a body's mean thickness. No point can lie much deeper than that in it. */
static double measure_thickness(const piece *part)
{
    const carom_shape *shape = part->shape;
    const double size = piece_size(part);
    if (!isfinite(size)) return size;
    carom_mesh_info info;
    if (carom_shape_type_of(shape) == CAROM_MESH && carom_mesh_describe(shape, &info) == CAROM_OK)
        return info.volume > 0 ? info.volume / info.area : 0;
    carom_mass mass;
    return carom_shape_mass(shape, &mass) == CAROM_OK && size > 0 ? mass.volume / size / size : 0;
}

static double thickness_of(const body *owner)
{
    piece *part = owner->piece;
    if (!part->thickness_known) part->thickness = measure_thickness(part);
    part->thickness_known = true;
    return part->thickness;
}

/* A depth that the overlap does not exceed. Only between concave solids does `upper` give one:
 * surfaces, and bodies as thin as their rounding, can cross far with no point deep inside the
 * other, and the `upper` of round convex shapes may stay wide. */
static double most_depth(const world *all, const carom_body_separation *pair)
{
    const carom_separation *gap = &pair->separation;
    const body *a = body_a(all, pair), *b = body_b(all, pair);
    if (traits_of(all, pair) & HAS_SURFACE || gap->flags & CAROM_DEPTH_UNKNOWN ||
        !(is_concave(a) || is_concave(b)) ||
        fmin(thickness_of(a), thickness_of(b)) <= pair_allowance(all, pair))
        return -gap->distance;
    return fmin(-gap->distance, fmax(-gap->upper, 0) / PROVEN_PART_OF_DEPTH);
}

double pair_allowance(const world *all, const carom_body_separation *pair)
{
    return body_a(all, pair)->rounding + body_b(all, pair)->rounding + accuracy_of(all, pair);
}

bool pair_touches(const world *all, const carom_body_separation *pair)
{
    return pair_collides(pair) && !pair_has_level_set(all, pair) &&
           most_depth(all, pair) <= pair_allowance(all, pair);
}

bool pair_is_excused(const world *all, const carom_body_separation *pair, double clearance)
{
    return clearance < 0 && !(traits_of(all, pair) & HAS_SURFACE) && pair_touches(all, pair) &&
           most_depth(all, pair) + accuracy_of(all, pair) < -clearance;
}

double pair_figure(const world *all, const carom_body_separation *pair)
{
    const carom_separation *gap = &pair->separation;
    if (pair_touches(all, pair)) return 0;
    const bool has_proven_depth = -gap->upper > PROVEN_PART_OF_DEPTH * pair_allowance(all, pair);
    return gap->flags & CAROM_WIDE_BOUNDS && has_proven_depth ? gap->upper : gap->distance;
}
