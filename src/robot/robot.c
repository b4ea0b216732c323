/* A robot's limbs, and which of them are tested against each other. */
#include "robot/robot.h"

#include "base/sort.h"
#include "shape/ops.h"

void carom_robot_destroy(carom_robot *robot)
{
    if (!robot) return;
    for (size_t i = 0; i < robot->held.count; i++)
        carom_shape_release((carom_shape *)robot->held.items[i].shape);
    for (uint32_t i = 0; i < robot->limb_count; i++) carom_shape_release(robot->limbs[i].shape);
    crm_free_cover(robot->rough);
    crm_free_cover(robot->fitted);
    carom_free(robot->held.items);
    carom_free(robot->pairs.items);
    crm_arena_free(&robot->memory);
    carom_free(robot);
}

/* Without a limit, a slide adds nothing. */
static double travel_of_frame(const carom_robot *robot, const robot_frame *frame)
{
    const carom_joint *joint = &robot->given.joints[robot->value_joints[frame->value]];
    const double most = scalar_max(fabs(frame->multiplier * joint->lower + frame->offset),
                                   fabs(frame->multiplier * joint->upper + frame->offset));
    return frame->slides && most <= CAROM_MAX_LENGTH ? most : 0;
}

static carom_status add_limb(carom_context *context, carom_robot *robot, const carom_robot *like,
                             carom_link given, uint32_t link, uint32_t index)
{
    limb *own = &robot->limbs[robot->limb_count];
    *own = (limb){.at = robot->links[link], .index = index, .first_speed = robot->speed_count};
    if (like && robot->limb_count < like->limb_count)
        own->shape = carom_shape_retain(like->limbs[robot->limb_count].shape);
    else if (given.part_count == 1)
        own->shape = carom_shape_retain(given.parts->shape);
    else
        TRY(carom_compound_build(context, given.parts, given.part_count, &own->shape));
    robot->limb_count++;
    if (given.part_count == 1) own->at.pose = pose_after(own->at.pose, given.parts->pose);
    own->meets_world = own->at.frame > 0 || index != link;
    TRY(carom_ball_of_shape(own->shape, &own->ball));
    own->ball.center =
        add(own->at.pose.position, turned_by(own->at.pose.rotation, own->ball.center));
    own->ball.radius +=
        own->shape->blur + POINT_ERROR * (own->ball.radius + norm(own->ball.center));
    robot->speed_count += robot->frames[own->at.frame].depth + 1;

    const carom_pose *pose = &own->at.pose;
    const vec3 origin =
        sub(negated(turned_by(quat_inverse(pose->rotation), pose->position)), own->shape->centre);
    double length = norm(sub(own->shape->ops->farthest(own->shape, origin), origin)), travel = 0;
    for (uint32_t i = own->at.frame; i > 0; i = robot->frames[i].parent) {
        length += norm(robot->frames[i].origin.position);
        travel += travel_of_frame(robot, &robot->frames[i]);
    }
    robot->length = scalar_max(robot->length, length);
    robot->reach = scalar_max(robot->reach, length + travel);
    return CAROM_OK;
}

static bool is_tested(const carom_robot *robot, const carom_index_pairs *disabled, const limb *a,
                      const limb *b)
{
    const uint32_t first = a->at.frame, second = b->at.frame;
    if (first == second || crm_has_pair(disabled, (carom_index_pair){a->index, b->index}))
        return false;
    return robot->given.tests_neighbours || b->index >= robot->given.link_count ||
           (robot->frames[first].parent != second && robot->frames[second].parent != first);
}

static limb_pair pair_of_limbs(const carom_robot *robot, uint32_t a, uint32_t b)
{
    limb_pair pair = {.a = a, .b = b};
    for (uint32_t ends[2] = {robot->limbs[a].at.frame, robot->limbs[b].at.frame};
         ends[0] != ends[1];) {
        const int later = ends[1] > ends[0];
        ends[later] = robot->frames[ends[later]].parent;
        pair.joints[later]++;
    }
    return pair;
}

static carom_status pair_limbs(carom_robot *robot, carom_index_pairs *disabled)
{
    const carom_robot_description *given = &robot->given;
    for (size_t i = 0; i < given->disabled_count; i++) {
        const carom_index_pair own = given->disabled[i];
        TRY(LIST_PUSH(disabled, own.a < own.b ? own : (carom_index_pair){own.b, own.a}));
    }
    for (uint32_t i = 0; i < given->attachment_count; i++)
        for (uint32_t k = 0; k < given->attachments[i].touching_count; k++)
            TRY(LIST_PUSH(disabled, (carom_index_pair){given->attachments[i].touching[k],
                                                       (uint32_t)given->link_count + i}));
    TRY(crm_sort_pairs(disabled));
    for (uint32_t a = 0; a < robot->limb_count; a++)
        for (uint32_t b = a + 1; b < robot->limb_count; b++)
            if (is_tested(robot, disabled, &robot->limbs[a], &robot->limbs[b]))
                TRY(LIST_PUSH(&robot->pairs, pair_of_limbs(robot, a, b)));
    return CAROM_OK;
}

/* `like` may be NULL, or a robot whose limbs are the first of this one's. */
static carom_status build(carom_context *context, const carom_robot *like, carom_robot *robot)
{
    const carom_robot_description *given = &robot->given;
    TRY(crm_build_frames(robot));
    TRY(ARENA_ALLOCATE(&robot->memory, robot->limbs, given->link_count + given->attachment_count));
    for (uint32_t i = 0; i < given->link_count; i++)
        if (given->links[i].part_count > 0)
            TRY(add_limb(context, robot, like, given->links[i], i, i));
    for (uint32_t i = 0; i < given->attachment_count; i++) {
        const carom_attachment *own = &given->attachments[i];
        TRY(add_limb(context, robot, like, (carom_link){own->name, &own->part, 1}, own->link,
                     (uint32_t)given->link_count + i));
    }
    if (robot->length == 0) robot->length = robot->reach > 0 ? robot->reach : 1;
    robot->size = like ? like->size : robot->length;
    for (limb *own = robot->limbs; own < robot->limbs + robot->limb_count; own++)
        own->small_ball = in_floats(own->ball.center, own->ball.radius, 1 / robot->size);
    carom_index_pairs disabled = {0};
    const carom_status status = pair_limbs(robot, &disabled);
    carom_free(disabled.items);
    TRY(status);
    TRY(crm_cover_robot(context, robot, false, NULL, 0, &robot->rough));
    robot_cover *fitted = like ? like->fitted : NULL;
    if (fitted) TRY(crm_cover_robot(context, robot, true, fitted, like->limb_count, &fitted));
    robot->fitted = fitted;
    return CAROM_OK;
}

static carom_status create(carom_context *context, const carom_robot_description *description,
                           const carom_robot *like, carom_robot **robot)
{
    TRY(ALLOCATE_ZEROED(*robot, 1));
    carom_status status = crm_copy_description(description, *robot);
    if (status == CAROM_OK) status = build(context, like, *robot);
    if (status == CAROM_OK) return CAROM_OK;
    carom_robot_destroy(*robot);
    *robot = NULL;
    return status;
}

carom_status carom_robot_create(carom_context *context, const carom_robot_description *description,
                                carom_robot **robot)
{
    REQUIRE(robot);
    *robot = NULL;
    REQUIRE(description);
    return create(context, description, NULL, robot);
}

carom_status carom_robot_attach(carom_context *context, const carom_robot *robot,
                                const carom_attachment *attachment, carom_robot **holding)
{
    REQUIRE(holding);
    *holding = NULL;
    REQUIRE(robot);
    REQUIRE(attachment);
    carom_robot_description more = robot->given;
    carom_attachment *all = NULL;
    TRY(ALLOCATE(all, more.attachment_count + 1));
    memcpy(all, more.attachments, more.attachment_count * sizeof *all);
    all[more.attachment_count++] = *attachment;
    more.attachments = all;
    const carom_status status = create(context, &more, robot, holding);
    carom_free(all);
    return status;
}

carom_status carom_robot_describe(const carom_robot *robot, carom_robot_info *info)
{
    REQUIRE(robot);
    REQUIRE(info);
    *info = (carom_robot_info){&robot->given, robot->value_joints, robot->value_count,
                               robot->pairs.count, .reach = robot->reach};
    return CAROM_OK;
}
