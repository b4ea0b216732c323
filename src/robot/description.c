/* Checks a caller's description of a robot, and copies it. */
#include "base/dictionary.h"
#include "base/options.h"
#include "robot/robot.h"

static carom_status copy_name(carom_robot *robot, dictionary *taken, const char *what,
                              const char **name)
{
    if (!*name || !**name) return FAIL(CAROM_INVALID_INPUT, "a %s has no name", what);
    if (taken && look_up(taken, *name, NULL))
        return FAIL(CAROM_INVALID_INPUT, "two %ss have the name \"%.200s\"", what, *name);
    if (taken) TRY(enter(taken, *name, 0));
    return crm_arena_copy(&robot->memory, *name, strlen(*name), name);
}

static carom_status normalise(const char *name, carom_pose *pose)
{
    placement at;
    TRY(crm_place(pose, name, &at));
    /* A copy of a copy must be the same. */
    if (fabs(at.rotation.w * at.rotation.w + squared(quat_vector(at.rotation)) - 1) > ROUNDINGS(8))
        at.rotation = quat_unit(at.rotation);
    pose->rotation = at.rotation;
    return CAROM_OK;
}

static carom_status keep_part(carom_robot *robot, const char *name, carom_part *part)
{
    if (!part->shape || !shape_is_finite(part->shape))
        return FAIL(CAROM_INVALID_INPUT, "\"%.200s\" has a shape that is NULL or a half-space",
                    name);
    TRY(normalise(name, &part->pose));
    TRY(LIST_PUSH(&robot->held, *part));
    (void)carom_shape_retain(part->shape);
    return CAROM_OK;
}

/* Points `*copy` at one of `items`. */
static carom_status copy_array(carom_robot *robot, const void *items, size_t count, size_t size,
                               void *copy)
{
    if (count > 0 && !items) return FAIL(CAROM_INVALID_INPUT, "an array of the robot is NULL");
    void *made = crm_arena_allocate(&robot->memory, count, size);
    if (!made) return CAROM_OUT_OF_MEMORY;
    if (count > 0) memcpy(made, items, count * size);
    memcpy(copy, (void *)&made, sizeof made);
    return CAROM_OK;
}

#define COPY(robot, items, count, copy)                                                            \
    copy_array(robot, items, count, sizeof *(copy), (void *)&(copy))

static carom_status copy_links(carom_robot *robot, dictionary *names)
{
    carom_link *links = NULL;
    TRY(COPY(robot, robot->given.links, robot->given.link_count, links));
    robot->given.links = links;
    for (carom_link *own = links; own < links + robot->given.link_count; own++) {
        carom_part *parts = NULL;
        TRY(copy_name(robot, names, "link", &own->name));
        TRY(COPY(robot, own->parts, own->part_count, parts));
        own->parts = parts;
        for (size_t i = 0; i < own->part_count; i++) TRY(keep_part(robot, own->name, &parts[i]));
    }
    return CAROM_OK;
}

static const char *fault_of(const carom_robot_description *given, const carom_joint *own)
{
    if ((unsigned)own->type > CAROM_JOINT_PRISMATIC) return "is of no carom_joint_type";
    if (own->parent >= given->link_count || own->child >= given->link_count)
        return "has no such link";
    if (own->type == CAROM_JOINT_FIXED) return NULL;
    if (!vec3_in_range(own->axis) || !(norm(own->axis) > TINY_LENGTH))
        return "has an axis that is zero or not finite";
    if (isnan(own->lower) || isnan(own->upper)) return "has a limit that is NaN";
    if (own->mimics > given->joint_count) return "mimics no such joint";
    return own->mimics && !vec3_in_range(vec3_of(own->multiplier, own->offset, 0))
               ? "has a multiplier or an offset that is not finite"
               : NULL;
}

static carom_status copy_joints(carom_robot *robot, dictionary *names)
{
    carom_joint *joints = NULL;
    TRY(COPY(robot, robot->given.joints, robot->given.joint_count, joints));
    robot->given.joints = joints;
    for (carom_joint *own = joints; own < joints + robot->given.joint_count; own++) {
        TRY(copy_name(robot, names, "joint", &own->name));
        TRY(normalise(own->name, &own->origin));
        const char *fault = fault_of(&robot->given, own);
        if (fault) return FAIL(CAROM_INVALID_INPUT, "the joint \"%.200s\" %s", own->name, fault);
    }
    return CAROM_OK;
}

static carom_status expect_link(const carom_robot *robot, uint32_t index)
{
    if (index < robot->given.link_count) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "the robot has %zu links, so none has the index %u",
                robot->given.link_count, (unsigned)index);
}

static carom_status copy_rules(carom_robot *robot)
{
    carom_robot_description *given = &robot->given;
    carom_index_pair *disabled = NULL;
    carom_attachment *held = NULL;
    TRY(COPY(robot, given->disabled, given->disabled_count, disabled));
    TRY(COPY(robot, given->attachments, given->attachment_count, held));
    given->disabled = disabled;
    given->attachments = held;
    for (size_t i = 0; i < 2 * given->disabled_count; i++)
        TRY(expect_link(robot, i % 2 ? disabled[i / 2].b : disabled[i / 2].a));
    for (carom_attachment *own = held; own < held + given->attachment_count; own++) {
        uint32_t *touching = NULL;
        if (!own->name) own->name = "attached";
        TRY(copy_name(robot, NULL, "shape", &own->name));
        TRY(expect_link(robot, own->link));
        TRY(keep_part(robot, own->name, &own->part));
        TRY(COPY(robot, own->touching, own->touching_count, touching));
        own->touching = touching;
        for (uint32_t i = 0; i < own->touching_count; i++) TRY(expect_link(robot, touching[i]));
    }
    return CAROM_OK;
}

carom_status crm_copy_description(const carom_robot_description *description, carom_robot *robot)
{
    carom_robot_description *given = &robot->given;
    TRY(READ_OPTIONS(carom_robot_description, description, given));
    given->size = sizeof *given;
    if (given->link_count == 0 || given->link_count > CAROM_MAX_LINKS ||
        given->attachment_count > CAROM_MAX_LINKS - given->link_count)
        return FAIL(CAROM_INVALID_INPUT, "a robot has from 1 to %d links", CAROM_MAX_LINKS);
    if (!given->name || !*given->name) given->name = "robot";
    TRY(copy_name(robot, NULL, "robot", &given->name));
    dictionary links = {0}, joints = {0};
    carom_status status = copy_links(robot, &links);
    if (status == CAROM_OK) status = copy_joints(robot, &joints);
    crm_dictionary_free(&links);
    crm_dictionary_free(&joints);
    return status == CAROM_OK ? copy_rules(robot) : status;
}
