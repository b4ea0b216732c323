#include "query/time_of_impact/motion.h"

#include "query/pair.h"

carom_status crm_check_clearance(double clearance, const char *name)
{
    TRY(crm_check_reach(clearance, name));
    if (clearance <= CAROM_MAX_LENGTH) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "the %s is infinite, or is beyond %g", name, CAROM_MAX_LENGTH);
}

carom_status crm_read_motion(const carom_motion *motion, const char *name, moving_shape *moving)
{
    static const carom_motion still = {.pose.rotation.w = 1};
    if (!motion) motion = &still;
    TRY(crm_place(&motion->pose, name, &moving->at));
    const char *wrong = !vec3_in_range(motion->velocity)           ? "velocity"
                        : !vec3_in_range(motion->angular_velocity) ? "angular velocity"
                        : !vec3_in_range(motion->acceleration)     ? "acceleration"
                        : !vec3_in_range(motion->pivot)            ? "pivot"
                                                                   : NULL;
    if (wrong)
        return FAIL(CAROM_INVALID_INPUT, "%s: the %s is not finite, or is beyond %g", name, wrong,
                    CAROM_MAX_LENGTH);
    if (norm(motion->angular_velocity) > CAROM_MAX_TURN)
        return FAIL(CAROM_INVALID_INPUT,
                    "%s: it turns by %g radians in one step, and the limit is %g", name,
                    norm(motion->angular_velocity), CAROM_MAX_TURN);
    moving->velocity = motion->velocity;
    moving->spin = motion->angular_velocity;
    moving->acceleration = motion->acceleration;
    moving->pivot = motion->pivot;
    return CAROM_OK;
}

carom_status carom_motion_between(const carom_pose *start, const carom_pose *end,
                                  carom_motion *motion)
{
    REQUIRE(motion);
    placement from, to;
    TRY(crm_place(start, "start", &from));
    TRY(crm_place(end, "end", &to));
    const bool turns = memcmp(&from.rotation, &to.rotation, sizeof to.rotation) != 0;
    *motion = (carom_motion){.pose = {from.frame.origin, from.rotation},
                             .velocity = sub(to.frame.origin, from.frame.origin)};
    if (turns)
        motion->angular_velocity = turn_of(quat_after(to.rotation, quat_inverse(from.rotation)));
    return CAROM_OK;
}

carom_status carom_motion_pose(const carom_motion *motion, double time, carom_pose *pose)
{
    REQUIRE(pose);
    moving_shape moving;
    TRY(crm_read_motion(motion, "motion", &moving));
    if (!(time >= 0 && time <= 1))
        return FAIL(CAROM_INVALID_INPUT, "the time is %g, but must be from 0 to 1", time);
    const transform *frame = &moving.at.frame;
    const carom_quat turn = quat_turning(scaled(moving.spin, time));
    const vec3 swing = shift_by_turn(turn, transform_direction(frame, moving.pivot));
    *pose = (carom_pose){
        add(frame->origin, sub(travel_of(moving.velocity, moving.acceleration, time), swing)),
        quat_unit(quat_after(turn, moving.at.rotation))};
    return CAROM_OK;
}

aabb crm_swept_box(const moving_shape *moving, aabb start)
{
    const carom_shape *shape = moving->shape;
    const double angle = norm(moving->spin);
    const double arm =
        shape->kind == KIND_HALFSPACE ? INFINITY : norm(sub(shape->centre, moving->pivot));
    const double swing = angle > 0 ? scalar_min(angle, 2) * (arm + shape->radius) : 0;
    /* A parabola lies in the hull of its three control points. */
    const vec3 end = travel_of(moving->velocity, moving->acceleration, 1);
    const aabb travel =
        aabb_with(aabb_with((aabb){end, end}, vec3_splat(0)), scaled(moving->velocity, 0.5));
    const double rounding =
        AMPLE_ERROR * (swing + norm(moving->velocity) + norm(moving->acceleration));
    return aabb_grown((aabb){add(start.lower, travel.lower), add(start.upper, travel.upper)},
                      swing + rounding);
}
