/* The depth of two boxes, by the separating axis test (SAT) on their fifteen axes. */
#include "convex/minkowski.h"
#include "convex/sat.h"

static vec3 clamped(vec3 point, vec3 half)
{
    return lowest(highest(point, negated(half)), half);
}

/* A guess at the point of a that touches b, once b is in `frame`. */
static vec3 touching_point(const convex_pair *pair, const box_axis *axis, const transform *frame)
{
    const vec3 on_a = core_support(pair->a, axis->normal);
    const vec3 on_b = transform_point(
        frame, core_support(pair->b, negated(projected(axis->normal, frame->axes))));
    if (axis->place < FACE_AXES) return axis->place % 2 ? on_a : on_b;
    const unsigned edges = axis->place - FACE_AXES;
    const vec3 edge = transform_identity().axes[edges / 3];
    const vec3 across = cross(frame->axes[edges % 3], axis->normal);
    return along(on_a, edge, dot(sub(on_b, on_a), across) / dot(edge, across));
}

bool KERNEL(crm_sat_depth)(const difference *d, core_distance *gap)
{
    const convex_pair *pair = &d->pair;
    box_axis axis;
    if (!widest_axis(pair, 0, &axis)) return false;
    const double most =
        axis.gap + 2 * (pair->error + PARALLEL_EDGES * (pair->a->radius + pair->b->radius));
    if (!(most < 0)) return false;

    transform moved = *pair->b_to_a;
    moved.origin = along(moved.origin, axis.normal, -axis.gap);
    const vec3 on_a = clamped(touching_point(pair, &axis, &moved), pair->a->half);
    const vec3 seen = untransform_point(&moved, on_a);
    const double tolerance = d->touching / d->scale;
    if (!(squared(sub(seen, clamped(seen, pair->b->half))) <= tolerance * tolerance)) return false;
    gap->distance = gap->lower = axis.gap * d->scale;
    gap->upper = most * d->scale;
    gap->normal = axis.normal;
    gap->on_a = on_a;
    return true;
}
