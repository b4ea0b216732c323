/* A <joint>. */
#include "files/model/affine.h"
#include "files/robot/reader.h"

static carom_status read_end(const robot_reader *reader, const xml_element *joint, const char *end,
                             uint32_t *link)
{
    const xml_element *element = child_named(joint, end);
    const char *name = NULL;
    size_t index = 0;
    if (!element) return FAIL_IN(joint, "a <joint> needs a <%s>", end);
    TRY(crm_urdf_required(element, "link", &name));
    if (!look_up(&reader->links, name, &index))
        return FAIL_IN(element, "there is no link \"%.200s\"", name);
    *link = (uint32_t)index;
    return CAROM_OK;
}

/* Whether a joint only ties the whole robot to an empty link, such as "world". */
static bool holds_the_base(const robot_reader *reader, const xml_element *element,
                           const carom_joint *joint)
{
    const carom_link *root = &reader->made.links[joint->parent];
    FOR_EACH_NAMED (other, element->parent, "joint")
        if (other != element &&
            (strcmp(attribute_or(child_named(other, "parent"), "link", ""), root->name) == 0 ||
             strcmp(attribute_or(child_named(other, "child"), "link", ""), root->name) == 0))
            return false;
    return root->part_count == 0;
}

static carom_status read_bound(const xml_element *limit, const char *name, double *bound)
{
    const span text = span_of(attribute_or(limit, name, ""));
    const size_t sign = strspn(text.start, "+-") > 0;
    const span word = {text.start + sign, text.length - sign};
    if (!span_is(word, "inf") && !span_is(word, "infinity"))
        return crm_urdf_numbers(limit, name, 1, bound);
    *bound = *text.start == '-' ? -INFINITY : INFINITY;
    return CAROM_OK;
}

/* No answer depends on it, so it never fails a file. */
static double read_rating(const xml_element *limit, const char *name)
{
    span text = span_of(attribute_or(limit, name, ""));
    decimal number;
    return crm_next_number(&text, &number) && isfinite(number.value) ? number.value : 0;
}

static carom_status read_limits(const xml_element *element, bool continuous, carom_joint *joint)
{
    const xml_element *limit = child_named(element, "limit");
    joint->effort = read_rating(limit, "effort");
    joint->velocity = read_rating(limit, "velocity");
    if (continuous || !limit) {
        joint->lower = -INFINITY;
        joint->upper = INFINITY;
        return CAROM_OK;
    }
    TRY(read_bound(limit, "lower", &joint->lower));
    return read_bound(limit, "upper", &joint->upper);
}

static carom_status read_mimic(const robot_reader *reader, const xml_element *mimic,
                               carom_joint *joint)
{
    const char *name = NULL;
    size_t index = 0;
    TRY(crm_urdf_required(mimic, "joint", &name));
    /* Published robots have these. The joint then shows among those that take a value. */
    if (!look_up(&reader->joints, name, &index)) return CAROM_OK;
    joint->mimics = (uint32_t)index + 1;
    joint->multiplier = 1;
    TRY(crm_urdf_numbers(mimic, "multiplier", 1, &joint->multiplier));
    return crm_urdf_numbers(mimic, "offset", 1, &joint->offset);
}

carom_status crm_read_urdf_joint(robot_reader *reader, const xml_element *element,
                                 carom_joint *joint)
{
    const char *written = NULL;
    TRY(crm_urdf_required(element, "type", &written));
    TRY(read_end(reader, element, "parent", &joint->parent));
    TRY(read_end(reader, element, "child", &joint->child));
    TRY(crm_urdf_origin(element, &joint->origin));
    const span type = span_of(written);
    if (span_is(type, "fixed") ||
        (span_is(type, "floating") && holds_the_base(reader, element, joint)))
        return CAROM_OK;
    if (span_is(type, "floating") || span_is(type, "planar"))
        return FAIL_IN(element,
                       "the %s joint \"%.200s\" takes several values; write it as a chain of "
                       "prismatic and continuous joints",
                       written, joint->name);
    const bool continuous = span_is(type, "continuous"), slides = span_is(type, "prismatic");
    if (!continuous && !slides && !span_is(type, "revolute"))
        return FAIL_IN(element, "\"%.80s\" is no type of joint", written);
    joint->type = slides ? CAROM_JOINT_PRISMATIC : CAROM_JOINT_REVOLUTE;
    double axis[3] = {1, 0, 0};
    TRY(crm_urdf_numbers(child_named(element, "axis"), "xyz", 3, axis));
    joint->axis = vec3_from(axis);
    TRY(read_limits(element, continuous, joint));
    const xml_element *mimic = child_named(element, "mimic");
    return mimic ? read_mimic(reader, mimic, joint) : CAROM_OK;
}
