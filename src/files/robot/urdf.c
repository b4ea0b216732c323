/* A robot from its URDF and its SRDF. */
#include "base/options.h"
#include "files/robot/reader.h"

/* Counts the links or the joints, and enters their names. */
static carom_status list_names(const xml_element *root, const char *tag, dictionary *names,
                               size_t *count)
{
    FOR_EACH_NAMED (element, root, tag) {
        const char *name = NULL;
        TRY(crm_urdf_required(element, "name", &name));
        if (look_up(names, name, NULL))
            return FAIL_IN(element, "two %ss have the name \"%.200s\"", tag, name);
        if (*count == CAROM_MAX_LINKS)
            return FAIL_IN(element, "it has more than the limit of %d %ss", CAROM_MAX_LINKS, tag);
        TRY(enter(names, name, (*count)++));
    }
    return CAROM_OK;
}

static carom_status read_urdf(robot_reader *reader, const xml_element *root)
{
    carom_robot_description *made = &reader->made;
    carom_link *link = NULL;
    carom_joint *joint = NULL;
    made->name = attribute_or(root, "name", NULL);
    TRY(list_names(root, "link", &reader->links, &made->link_count));
    TRY(list_names(root, "joint", &reader->joints, &made->joint_count));
    if (made->link_count == 0) return DAMAGED("it has no <link>, so it is no URDF");
    TRY(ARENA_ALLOCATE(&reader->memory, link, made->link_count));
    TRY(ARENA_ALLOCATE(&reader->memory, joint, made->joint_count));
    made->links = link;
    made->joints = joint;
    FOR_EACH_NAMED (element, root, "link") {
        link->name = attribute_or(element, "name", NULL);
        TRY(crm_read_urdf_link(reader, element, link++));
    }
    FOR_EACH_NAMED (element, root, "joint") {
        joint->name = attribute_or(element, "name", NULL);
        TRY(crm_read_urdf_joint(reader, element, joint++));
    }
    return CAROM_OK;
}

static carom_status load(robot_reader *reader, carom_robot **robot)
{
    const carom_robot_options *options = &reader->options;
    for (size_t i = 0; i < options->package_count; i++)
        if (!options->packages || !options->packages[i].name || !options->packages[i].folder)
            return FAIL(CAROM_INVALID_INPUT, "package %zu has no name or no folder", i);
    xml_element *urdf = NULL, *srdf = NULL;
    TRY(crm_open_robot_file(reader, reader->path, &urdf));
    if (options->srdf) TRY(crm_open_robot_file(reader, options->srdf, &srdf));
    TRY(within(reader->path, read_urdf(reader, urdf)));
    if (srdf) TRY(within(options->srdf, crm_read_srdf(reader, srdf)));
    return within(reader->path, carom_robot_create(reader->context, &reader->made, robot));
}

carom_status carom_load_robot(carom_context *context, const char *path,
                              const carom_robot_options *options, carom_robot **robot)
{
    REQUIRE(robot);
    *robot = NULL;
    REQUIRE(path);
    robot_reader reader = {context, path, .made.size = sizeof reader.made};
    TRY(READ_OPTIONS(carom_robot_options, options, &reader.options));
    const carom_status status = load(&reader, robot);
    for (size_t i = 0; i < reader.shapes.count; i++)
        carom_shape_release(reader.shapes.items[i].shape);
    carom_free(reader.shapes.items);
    crm_dictionary_free(&reader.links);
    crm_dictionary_free(&reader.joints);
    crm_dictionary_free(&reader.meshes);
    crm_arena_free(&reader.memory);
    return status;
}
