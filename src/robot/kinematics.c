/* The tree of frames, where they stand, and how fast they can move a limb. */
#include "base/view.h"
#include "math/trigonometry.h"
#include "robot/robot.h"

/* Of a joint's value. Beyond it a sine has lost its digits. */
static const double MOST_VALUE = 1e9;

static const carom_pose UNMOVED = {.rotation.w = 1};

/* A turn that takes the z axis to a unit vector. */
static carom_quat from_z(vec3 axis)
{
    const carom_quat flip = {0, 1, 0, 0};
    const double sign = axis.z < 0 ? -1 : 1;
    const carom_quat turn =
        quat_unit((carom_quat){1 + sign * axis.z, -sign * axis.y, sign * axis.x, 0});
    return axis.z < 0 ? quat_after(turn, flip) : turn;
}

static carom_status find_value(const carom_robot *robot, uint32_t index, robot_frame *frame)
{
    const carom_joint *joints = robot->given.joints, *own = &joints[index];
    frame->multiplier = 1;
    for (size_t steps = 0; own->mimics && own->type != CAROM_JOINT_FIXED; steps++) {
        if (steps == robot->given.joint_count)
            return FAIL(CAROM_INVALID_INPUT, "the joint \"%.200s\" mimics itself", own->name);
        frame->offset += frame->multiplier * own->offset;
        frame->multiplier *= own->multiplier;
        own = &joints[own->mimics - 1];
    }
    if (own->type == CAROM_JOINT_FIXED ||
        !vec3_in_range(vec3_of(frame->multiplier, frame->offset, 0)))
        return FAIL(CAROM_INVALID_INPUT,
                    "the joint \"%.200s\" mimics \"%.200s\", which takes no value",
                    joints[index].name, own->name);
    while (&joints[robot->value_joints[frame->value]] != own) frame->value++;
    return CAROM_OK;
}

static carom_status hang_link(carom_robot *robot, uint32_t index)
{
    const carom_joint *own = &robot->given.joints[index];
    const mount parent = robot->links[own->parent];
    const carom_pose origin = pose_after(parent.pose, own->origin);
    robot->links[own->child] = (mount){parent.frame, origin};
    if (own->type == CAROM_JOINT_FIXED) return CAROM_OK;
    const carom_quat turn = from_z(unit_or(own->axis, vec3_of(1, 0, 0)));
    robot_frame *frame = &robot->frames[robot->frame_count];
    *frame =
        (robot_frame){parent.frame, robot->frames[parent.frame].depth + 1,
                      .slides = own->type == CAROM_JOINT_PRISMATIC,
                      .origin = {origin.position, quat_unit(quat_after(origin.rotation, turn))}};
    for (int i = 0; i < 3; i++)
        frame->axes[i] = turned_by(frame->origin.rotation, transform_identity().axes[i]);
    robot->links[own->child] = (mount){robot->frame_count++, {.rotation = quat_inverse(turn)}};
    return find_value(robot, index, frame);
}

/* `above` gets 1 more than the joint from which each link hangs. */
static carom_status find_root(const carom_robot_description *given, uint32_t *above, uint32_t *root)
{
    for (uint32_t i = 0; i < given->joint_count; i++) {
        const carom_joint *own = &given->joints[i];
        if (above[own->child])
            return FAIL(
                CAROM_INVALID_INPUT,
                "the link \"%.100s\" is the child of both \"%.100s\" and \"%.100s\", so the "
                "joints form a loop",
                given->links[own->child].name, given->joints[above[own->child] - 1].name,
                own->name);
        above[own->child] = i + 1;
    }
    *root = CAROM_NO_INDEX;
    for (uint32_t i = 0; i < given->link_count; i++) {
        if (!above[i] && *root != CAROM_NO_INDEX)
            return FAIL(CAROM_INVALID_INPUT,
                        "no joints connect the links \"%.200s\" and \"%.200s\"",
                        given->links[*root].name, given->links[i].name);
        if (!above[i]) *root = i;
    }
    return CAROM_OK;
}

carom_status crm_build_frames(carom_robot *robot)
{
    const carom_robot_description *given = &robot->given;
    uint32_t *above = NULL, *order = NULL, count = 0;
    TRY(ARENA_ALLOCATE(&robot->memory, above, given->link_count));
    TRY(ARENA_ALLOCATE(&robot->memory, order, given->link_count));
    TRY(find_root(given, above, order));
    TRY(ARENA_ALLOCATE(&robot->memory, robot->value_joints, given->joint_count));
    TRY(ARENA_ALLOCATE(&robot->memory, robot->frames, given->joint_count + 1));
    TRY(ARENA_ALLOCATE(&robot->memory, robot->links, given->link_count));
    for (uint32_t i = 0; i < given->joint_count; i++)
        if (given->joints[i].type != CAROM_JOINT_FIXED && !given->joints[i].mimics)
            robot->value_joints[robot->value_count++] = i;
    robot->frame_count = 1;
    if (*order != CAROM_NO_INDEX) robot->links[order[count++]].pose = UNMOVED;
    for (uint32_t next = 0; next < count; next++)
        for (uint32_t i = 0; i < given->joint_count; i++) {
            if (given->joints[i].parent != order[next]) continue;
            TRY(hang_link(robot, i));
            above[order[count++] = given->joints[i].child] = 0;
        }
    for (uint32_t i = 0; i < given->link_count; i++)
        if (above[i])
            return FAIL(CAROM_INVALID_INPUT, "the link \"%.200s\" hangs from a loop of joints",
                        given->links[i].name);
    return CAROM_OK;
}

carom_pose crm_frame_pose(const robot_frame *frame, double value)
{
    if (frame->slides)
        return (carom_pose){along(frame->origin.position, frame->axes[2], value),
                            frame->origin.rotation};
    const circle_point half = crm_circle_point(value / 2);
    return (carom_pose){
        frame->origin.position,
        quat_after(frame->origin.rotation, (carom_quat){half.cosine, 0, 0, half.sine})};
}

void crm_place_frames(const carom_robot *robot, const double *configuration, carom_pose *frames)
{
    frames[0] = UNMOVED;
    for (uint32_t i = 1; i < robot->frame_count; i++) {
        const robot_frame *own = &robot->frames[i];
        frames[i] =
            pose_after(frames[own->parent], crm_frame_pose(own, value_of(own, configuration)));
    }
}

scene_body crm_place_limb(const limb *own, const carom_pose *frames)
{
    scene_body body = {.shape = own->shape,
                       .pose = pose_after(frames[own->at.frame], own->at.pose),
                       .options = {.groups = 1, .mask = UINT64_MAX}};
    (void)crm_place(&body.pose, "pose", &body.at);
    return body;
}

carom_status crm_read_configuration(const carom_robot *robot, carom_view rows, size_t row,
                                    double *configuration)
{
    if (robot->value_count > 0) view_read(rows, row, (int)robot->value_count, configuration);
    for (uint32_t i = 1; i < robot->frame_count; i++) {
        const robot_frame *own = &robot->frames[i];
        if (!(fabs(value_of(own, configuration)) <= MOST_VALUE))
            return FAIL(CAROM_INVALID_INPUT,
                        "configuration %zu gives the joint \"%.200s\" the value %g, which is not "
                        "finite or is beyond %g",
                        row, robot->given.joints[robot->value_joints[own->value]].name,
                        configuration[own->value], MOST_VALUE);
    }
    return CAROM_OK;
}

carom_status carom_robot_link_poses(const carom_robot *robot, carom_view configurations,
                                    size_t count, carom_pose *poses)
{
    REQUIRE(robot);
    if (count > 0) REQUIRE(poses);
    if (robot->value_count > 0) TRY(view_check(configurations, count, "configurations"));
    carom_pose *frames = NULL;
    double *values = NULL;
    TRY(ALLOCATE(frames, robot->frame_count));
    carom_status status = ALLOCATE(values, robot->value_count);
    for (size_t row = 0; row < count && status == CAROM_OK; row++) {
        status = crm_read_configuration(robot, configurations, row, values);
        if (status != CAROM_OK) break;
        crm_place_frames(robot, values, frames);
        for (size_t i = 0; i < robot->given.link_count; i++)
            *poses++ = pose_after(frames[robot->links[i].frame], robot->links[i].pose);
    }
    carom_free(frames);
    carom_free(values);
    return status;
}

/* Children come after their parents, so going backwards carries each ball down to the root. */
void crm_bound_speeds(const carom_robot *robot, const double *start, const double *end,
                      swept_ball *swept, double *speeds)
{
    for (uint32_t k = 0; k < robot->limb_count; k++) {
        swept[k] = (swept_ball){robot->limbs[k].ball, robot->limbs[k].at.frame};
        speeds[robot->limbs[k].first_speed] = 0;
    }
    for (uint32_t i = robot->frame_count; --i > 0;) {
        const robot_frame *frame = &robot->frames[i];
        const double first = value_of(frame, start), last = value_of(frame, end),
                     change = fabs(last - first);
        const carom_pose middle = crm_frame_pose(frame, (first + last) / 2);
        for (uint32_t k = 0; k < robot->limb_count; k++) {
            if (swept[k].frame != i) continue;
            const limb *own = &robot->limbs[k];
            carom_ball *ball = &swept[k].ball;
            double *speed =
                speeds + own->first_speed + (robot->frames[own->at.frame].depth - frame->depth);
            const double arm =
                sqrt(ball->center.x * ball->center.x + ball->center.y * ball->center.y);
            speed[1] =
                *speed + change * (frame->slides ? 1 : arm + ball->radius) * (1 + AMPLE_ERROR);
            ball->radius += frame->slides ? change / 2 : arm * scalar_min(change / 2, 1);
            if (!frame->slides && change > 2) ball->center.x = ball->center.y = 0;
            ball->center = add(middle.position, turned_by(middle.rotation, ball->center));
            swept[k].frame = frame->parent;
        }
    }
}
