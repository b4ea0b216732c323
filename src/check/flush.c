#include "check/flush.h"

#include "check/thickness.h"

/* A body that is no thicker than this many allowances may lie wholly in the plane. */
static const double THIN = 4;

/* Whether b reaches into a by at most `slack` from one side or the other, along an axis of a. */
static bool is_parted_across_a(const shape_pair *pair, double slack)
{
    const transform *frame = &pair->b_to_a;
    for (int axis = 0; axis < 3; axis++) {
        const double side = coordinate(frame->origin, axis) < 0 ? -1 : 1;
        const vec3 out = scaled(transform_identity().axes[axis], side);
        const aabb box = pair->a->bounds;
        const double top = dot(out, sub(side > 0 ? box.upper : box.lower, pair->a->centre));
        if (dot(out, frame->origin) < top) continue;
        const vec3 lowest = crm_shape_support(pair->b, negated(projected(out, frame->axes))).point;
        if (top - dot(out, transform_point(frame, lowest)) <= slack) return true;
    }
    return false;
}

bool crm_are_parted_by_plane(const carom_assembly *assembly, body_match pair)
{
    const member *a = member_of(assembly, pair.a), *b = member_of(assembly, pair.b);
    const shape_pair shapes = shapes_in(pair), exchanged = pair_exchanged(&shapes);
    const double allowance = a->rounding + b->rounding + pair_accuracy(&shapes);
    const double slack = allowance - 2 * shapes.error - pair.a->options.padding -
                         pair.b->options.padding - pair_blur(&shapes);
    if ((a->traits | b->traits) & HAS_SHEET || pair_has(&shapes, KIND_HALFSPACE) ||
        shapes.a->searched || shapes.b->searched ||
        fmin(crm_mean_thickness(a->facts), crm_mean_thickness(b->facts)) <= THIN * allowance)
        return false;
    return is_parted_across_a(&shapes, slack) || is_parted_across_a(&exchanged, slack);
}
