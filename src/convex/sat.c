/* The depth of two boxes, by the separating axis test (SAT) on their fifteen axes. */
#include "convex/minkowski.h"

/* Edges within this many radians of parallel give no axis. The faces are then as good, to within
 * that part of the radii. */
static const double PARALLEL = 0x1p-40;

typedef struct axis_search {
    const convex_pair *pair;
    double gap;     /* The widest, */
    vec3 normal;    /* along this. */
    int edges[2];   /* The axis that each box gave to it, or -1. */
    double highest; /* No axis has a gap above this. */
} axis_search;

static void try_axis(axis_search *search, vec3 axis, double length, int of_a, int of_b)
{
    const transform *frame = search->pair->b_to_a;
    const double offset = dot(frame->origin, axis);
    const double gap = fabs(offset) - dot(search->pair->a->half, magnitudes(axis)) -
                       dot(search->pair->b->half, magnitudes(projected(axis, frame->axes)));
    search->highest = scalar_max(search->highest, (gap + search->pair->error) / length);
    /* A face wins a tie, since its points are the easier to find. */
    if (gap - search->pair->error <= search->gap * length) return;
    *search = (axis_search){search->pair,
                            gap / length,
                            scaled(axis, copysign(1 / length, offset)),
                            {of_a, of_b},
                            search->highest};
}

static vec3 clamped(vec3 point, vec3 half)
{
    return lowest(highest(point, negated(half)), half);
}

/* A guess at the point of a that touches b, once b is in `frame`. */
static vec3 touching_point(const axis_search *search, const transform *frame)
{
    const vec3 on_a = core_support(search->pair->a, search->normal);
    const vec3 on_b = transform_point(
        frame, core_support(search->pair->b, negated(projected(search->normal, frame->axes))));
    if (search->edges[1] < 0) return on_b;
    if (search->edges[0] < 0) return on_a;
    const vec3 edge = transform_identity().axes[search->edges[0]];
    const vec3 across = cross(frame->axes[search->edges[1]], search->normal);
    return along(on_a, edge, dot(sub(on_b, on_a), across) / dot(edge, across));
}

bool crm_sat_depth(const difference *d, core_distance *gap)
{
    const convex_pair *pair = &d->pair;
    const transform own = transform_identity(), *other = pair->b_to_a;
    axis_search search = {.pair = pair, .gap = -INFINITY, .highest = -INFINITY};
    for (int i = 0; i < 3; i++) {
        try_axis(&search, own.axes[i], 1, i, -1);
        try_axis(&search, other->axes[i], 1, -1, i);
    }
    for (int k = 0; k < 9 && search.highest < 0; k++) {
        const vec3 axis = cross(own.axes[k / 3], other->axes[k % 3]);
        if (squared(axis) > PARALLEL * PARALLEL) try_axis(&search, axis, norm(axis), k / 3, k % 3);
    }
    search.highest += 2 * PARALLEL * (pair->a->radius + pair->b->radius);
    const double tolerance = d->touching / d->scale;
    if (!(search.highest < 0 && search.highest - search.gap <= tolerance)) return false;

    transform moved = *other;
    moved.origin = along(moved.origin, search.normal, -search.gap);
    const vec3 on_a = clamped(touching_point(&search, &moved), pair->a->half);
    const vec3 seen = untransform_point(&moved, on_a);
    if (!(squared(sub(seen, clamped(seen, pair->b->half))) <= tolerance * tolerance)) return false;
    gap->distance = gap->lower = search.gap * d->scale;
    gap->upper = search.highest * d->scale;
    gap->normal = search.normal;
    gap->on_a = on_a;
    return true;
}
