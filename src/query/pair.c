#include "query/pair.h"

static double taxicab(vec3 a)
{
    return fabs(a.x) + fabs(a.y) + fabs(a.z);
}

shape_pair crm_pair_of(const carom_shape *a, const placement *at_a, const carom_shape *b,
                       const placement *at_b)
{
    const transform *frame_a = &at_a->frame, *frame_b = &at_b->frame;
    const double radii = a->radius + b->radius, centres = taxicab(a->centre) + taxicab(b->centre);
    const vec3 to_centre_a = transform_direction(frame_a, a->centre);
    const vec3 offset = centres > PLAIN_CENTRE_LIMIT * radii
                            ? crm_precise_offset(at_a, a->centre, at_b, b->centre)
                            : add(sub(frame_b->origin, frame_a->origin),
                                  sub(transform_direction(frame_b, b->centre), to_centre_a));

    shape_pair pair = {.a = a, .b = b, .a_to_world = *frame_a};
    pair.a_to_world.origin = add(frame_a->origin, to_centre_a);
    for (int i = 0; i < 3; i++) pair.b_to_a.axes[i] = projected(frame_b->axes[i], frame_a->axes);
    pair.b_to_a.origin = projected(offset, frame_a->axes);
    pair.error = SHAPE_ERROR * radii + OFFSET_ERROR * norm(offset) + PRECISE_ERROR * centres +
                 a->slack + b->slack;
    return pair;
}

carom_status crm_pair_from(const carom_shape *a, const carom_pose *pose_a, const carom_shape *b,
                           const carom_pose *pose_b, shape_pair *pair)
{
    if (!a || !b) return FAIL(CAROM_INVALID_INPUT, "shape %s is NULL", a ? "b" : "a");
    placement at_a, at_b;
    TRY(crm_place(pose_a, "pose_a", &at_a));
    TRY(crm_place(pose_b, "pose_b", &at_b));
    *pair = crm_pair_of(a, &at_a, b, &at_b);
    return CAROM_OK;
}

carom_status crm_check_reach(double reach, const char *name)
{
    if (reach >= 0) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "the %s is %s, but must be at least 0", name,
                isnan(reach) ? "NaN" : "negative");
}

carom_status crm_check_limit(double limit, const char *name)
{
    return isnan(limit) ? FAIL(CAROM_INVALID_INPUT, "the %s is NaN", name) : CAROM_OK;
}
