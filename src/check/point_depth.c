#include "check/point_depth.h"

#include "shape/nearest.h"

enum { MOST_SAMPLES = 50000, MOST_HALVINGS = 200 };

typedef struct point_search {
    const shape_pair *pair;
    const double *paddings;
    double enough, most;
    long samples_left; /* Negative once the proof has failed. */
} point_search;

typedef struct cell {
    vec3 centre;
    double deeper, shallower; /* The centre's depths in the two bodies. */
} cell;

/* The shallower body has a point as near the centre as it is from that. */
static cell sample(point_search *search, vec3 centre)
{
    const shape_pair *pair = search->pair;
    const double a = search->paddings[0] - crm_shape_nearest(pair->a, centre).distance,
                 b = search->paddings[1] -
                     crm_shape_nearest(pair->b, untransform_point(&pair->b_to_a, centre)).distance;
    const cell own = {centre, scalar_max(a, b), scalar_min(a, b)};
    const bool too_deep = own.deeper + scalar_min(own.shallower, 0) > search->enough;
    search->samples_left = too_deep ? -1 : search->samples_left - 1;
    return own;
}

/* Depths change no faster than the place does. */
static void search_cell(point_search *search, cell own, vec3 half, int halvings)
{
    const double radius = norm(half);
    if (search->samples_left < 0 || own.shallower + radius < 0 ||
        own.deeper + radius <= search->most)
        return;
    if (halvings == MOST_HALVINGS) search->samples_left = -1;
    const int axis = half.x == largest(half) ? 0 : half.y == largest(half) ? 1 : 2;
    const vec3 step = scaled(transform_identity().axes[axis], largest(half) / 2);
    const cell halves[2] = {sample(search, add(own.centre, step)),
                            sample(search, sub(own.centre, step))};
    const int first =
        halves[1].deeper + halves[1].shallower > halves[0].deeper + halves[0].shallower;
    search_cell(search, halves[first], sub(half, step), halvings + 1);
    search_cell(search, halves[!first], sub(half, step), halvings + 1);
}

bool crm_is_shallow(const shape_pair *pair, const double paddings[2], double enough, double most,
                    vec3 guess)
{
    point_search search = {pair, paddings, enough, most, MOST_SAMPLES};
    const transform unmoved = transform_identity();
    const vec3 half_a = add(turned_half(pair->a, &unmoved), vec3_splat(paddings[0])),
               half_b = add(turned_half(pair->b, &pair->b_to_a), vec3_splat(paddings[1]));
    const aabb shared = {highest(negated(half_a), sub(pair->b_to_a.origin, half_b)),
                         lowest(half_a, add(pair->b_to_a.origin, half_b))};
    sample(&search, guess);
    search_cell(&search, sample(&search, aabb_centre(shared)),
                scaled(magnitudes(aabb_sides(shared)), 0.5), 0);
    return search.samples_left >= 0;
}
