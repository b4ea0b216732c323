/* A <link>, and the shapes of its <collision> elements. */
#include "carom/primitives.h"
#include "files/model/affine.h"
#include "files/robot/reader.h"

static carom_status read_size(const xml_element *element, const char *name, size_t count,
                              double *lengths)
{
    TRY(crm_urdf_required(element, name, &(const char *){NULL}));
    return crm_urdf_numbers(element, name, count, lengths);
}

static carom_status read_primitive(const xml_element *element, carom_shape **shape)
{
    const bool capsule = is_named(element, "capsule");
    double lengths[3];
    if (is_named(element, "box")) {
        TRY(read_size(element, "size", 3, lengths));
        return blame_element(element, carom_box_create(vec3_from(lengths), shape));
    }
    if (is_named(element, "sphere")) {
        TRY(read_size(element, "radius", 1, lengths));
        return blame_element(element, carom_sphere_create(*lengths, shape));
    }
    if (!capsule && !is_named(element, "cylinder"))
        return FAIL_IN(element, "<%.80s> is not a box, sphere, cylinder, capsule or mesh",
                       element->full_name);
    TRY(read_size(element, "radius", 1, &lengths[0]));
    TRY(read_size(element, "length", 1, &lengths[1]));
    return blame_element(element, (capsule ? carom_capsule_create
                                           : carom_cylinder_create)(lengths[0], lengths[1], shape));
}

/* A link is a solid, so a mesh that would be left as a surface is filled in spite of its holes. */
static carom_status load_solid(carom_context *context, const char *path, vec3 scale,
                               carom_shape **shape)
{
    carom_mesh_options options = {.size = sizeof options, .scale = scale};
    carom_mesh_info info;
    TRY(carom_load_mesh(context, path, &options, shape));
    TRY(carom_mesh_describe(*shape, &info));
    if (info.solid) return CAROM_OK;
    carom_shape_release(*shape);
    options.fill = CAROM_FILL_SOLID;
    return carom_load_mesh(context, path, &options, shape);
}

static carom_status read_mesh(robot_reader *reader, const xml_element *element, carom_shape **shape)
{
    const char *address = NULL, *path = NULL, *key = NULL;
    double scale[3] = {1, 1, 1};
    size_t index = 0;
    TRY(crm_urdf_required(element, "filename", &address));
    TRY(crm_urdf_numbers(element, "scale", 3, scale));
    if (scale[0] == 0 || scale[1] == 0 || scale[2] == 0)
        return FAIL_IN(element, "a scale of 0 flattens the mesh");
    TRY(crm_arena_format(&reader->memory, &key, "%a %a %a %s", scale[0], scale[1], scale[2],
                         address));
    if (look_up(&reader->meshes, key, &index)) {
        *shape = carom_shape_retain(reader->shapes.items[index].shape);
        return CAROM_OK;
    }
    TRY(enter(&reader->meshes, key, reader->shapes.count - 1));
    TRY(blame_element(element, crm_find_resource(reader, address, &path)));
    return blame_element(element, load_solid(reader->context, path, vec3_from(scale), shape));
}

static carom_status read_part(robot_reader *reader, const xml_element *collision, carom_part *part)
{
    const xml_element *geometry = child_named(collision, "geometry");
    const xml_element *solid = geometry ? geometry->first_child : NULL;
    if (!solid || solid->next || next_named(geometry->next, "geometry"))
        return FAIL_IN(collision, "a <collision> needs one <geometry>, with one shape in it");
    TRY(crm_urdf_origin(collision, &part->pose));
    TRY(LIST_RESERVE(&reader->shapes, 1));
    carom_shape **shape = &reader->shapes.items[reader->shapes.count++].shape;
    *shape = NULL;
    TRY(is_named(solid, "mesh") ? read_mesh(reader, solid, shape) : read_primitive(solid, shape));
    part->shape = *shape;
    return CAROM_OK;
}

carom_status crm_read_urdf_link(robot_reader *reader, const xml_element *element, carom_link *link)
{
    carom_part *parts = NULL;
    FOR_EACH_NAMED (collision, element, "collision") link->part_count++;
    TRY(ARENA_ALLOCATE(&reader->memory, parts, link->part_count));
    link->parts = parts;
    FOR_EACH_NAMED (collision, element, "collision") TRY(read_part(reader, collision, parts++));
    return CAROM_OK;
}
