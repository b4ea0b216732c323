/* The elements and attributes that all parts of a URDF have. */
#include "files/model/affine.h"
#include "files/robot/reader.h"
#include "math/rotation.h"

#define EXPAND_FIRST "expand the file first, as in: xacro robot.urdf.xacro > robot.urdf"

/* In the order of the document. */
static const xml_element *following(const xml_element *element)
{
    if (element->first_child) return element->first_child;
    while (element && !element->next) element = element->parent;
    return element ? element->next : NULL;
}

static carom_status expect_robot(const xml_element *root)
{
    if (!is_named(root, "robot"))
        return DAMAGED("expected a <robot>, but found <%.80s>", root->full_name);
    for (const xml_element *own = root; own; own = following(own))
        if (strncmp(own->full_name, "xacro:", strlen("xacro:")) == 0)
            return FAIL_IN(own, "<%.80s> is a macro of xacro; " EXPAND_FIRST, own->full_name);
    return CAROM_OK;
}

carom_status crm_open_robot_file(robot_reader *reader, const char *path, xml_element **root)
{
    block_list blocks = {0};
    span bytes;
    carom_status status = crm_read_bytes(&blocks, path, SIZE_MAX, &bytes);
    if (status == CAROM_OK)
        status = within(path, crm_xml_read(reader->context, &reader->memory, bytes, root));
    crm_free_blocks(&blocks);
    return status == CAROM_OK ? within(path, expect_robot(*root)) : status;
}

carom_status crm_urdf_text(const xml_element *element, const char *name, const char **text)
{
    const char *value = attribute_or(element, name, NULL);
    if (!value) return CAROM_OK;
    if (strstr(value, "${") || strstr(value, "$("))
        return FAIL_IN(element, "\"%.200s\" holds an expression of xacro; " EXPAND_FIRST, value);
    *text = value;
    return CAROM_OK;
}

carom_status crm_urdf_required(const xml_element *element, const char *name, const char **text)
{
    *text = "";
    TRY(crm_urdf_text(element, name, text));
    return **text ? CAROM_OK : FAIL_IN(element, "a <%.80s> needs a \"%s\"", element->name, name);
}

carom_status crm_urdf_numbers(const xml_element *element, const char *name, size_t count,
                              double *numbers)
{
    const char *text = NULL;
    TRY(crm_urdf_text(element, name, &text));
    return text ? blame_element(element, crm_xml_numbers(span_of(text), name, count, numbers))
                : CAROM_OK;
}

static carom_quat about(int axis, double angle)
{
    const double sine = sin(angle / 2);
    return (carom_quat){cos(angle / 2), axis == 0 ? sine : 0, axis == 1 ? sine : 0,
                        axis == 2 ? sine : 0};
}

carom_status crm_urdf_origin(const xml_element *element, carom_pose *pose)
{
    const xml_element *origin = child_named(element, "origin");
    double xyz[3] = {0}, rpy[3] = {0};
    TRY(crm_urdf_numbers(origin, "xyz", 3, xyz));
    TRY(crm_urdf_numbers(origin, "rpy", 3, rpy));
    const carom_quat turn =
        quat_after(about(2, rpy[2]), quat_after(about(1, rpy[1]), about(0, rpy[0])));
    double xyzw[4] = {turn.x, turn.y, turn.z, turn.w};
    TRY(crm_urdf_numbers(origin, "quat_xyzw", 4, xyzw));
    *pose = (carom_pose){vec3_from(xyz), {xyzw[3], xyzw[0], xyzw[1], xyzw[2]}};
    return CAROM_OK;
}
