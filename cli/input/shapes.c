#include "input/shapes.h"

#include "input/shape_types.h"

#include <string.h>

enum { MAX_SHAPE_DEPTH = 64 };

/* Stands for the asset of a named shape while that is being read. */
#define UNFINISHED ((size_t)INT32_MAX)

static const struct shape_type {
    const char *name;
    type_reader *read;
    const char *keys[7];
    carom_shape_type primitive; /* If it has no reader of its own. */
} shape_types[] = {
    {"sphere", NULL, {"type", "radius"}, CAROM_SPHERE},
    {"box", NULL, {"type", "size"}, CAROM_BOX},
    {"capsule", NULL, {"type", "radius", "length"}, CAROM_CAPSULE},
    {"cylinder", NULL, {"type", "radius", "length"}, CAROM_CYLINDER},
    {"cone", NULL, {"type", "radius", "length"}, CAROM_CONE},
    {"ellipsoid", NULL, {"type", "radii"}, CAROM_ELLIPSOID},
    {"halfspace", NULL, {"type"}, CAROM_HALFSPACE},
    {"convex", read_convex, {"type", "file", "vertices", "scale"}, CAROM_NO_SHAPE},
    {"mesh",
     read_mesh,
     {"type", "file", "vertices", "triangles", "scale", "solid"},
     CAROM_NO_SHAPE},
    {"compound", read_compound, {"type", "parts"}, CAROM_NO_SHAPE},
    {"swept", read_swept, {"type", "control_points", "through"}, CAROM_NO_SHAPE},
    {"revolved", read_revolved, {"type", "profile"}, CAROM_NO_SHAPE},
    {"levelset",
     read_level_set,
     {"type", "file", "of", "resolution", "band", "thickness"},
     CAROM_NO_SHAPE},
    {"spheretree",
     read_sphere_tree,
     {"type", "file", "of", "count", "overshoot", "spheres"},
     CAROM_NO_SHAPE},
    {"rod", read_rod, {"type", "vertices", "closed"}, CAROM_NO_SHAPE},
    {"particles", read_particles, {"type", "vertices"}, CAROM_NO_SHAPE},
};

bool adopt(shape_reader *reader, const field *place, carom_status status, carom_shape *const *made,
           size_t *asset_index)
{
    if (!succeeded(status)) return BLAME(place);
    *asset_index = world_adopt(reader->all, piece_of(*made));
    return true;
}

bool adopt_placeholder(shape_reader *reader, size_t *asset_index)
{
    *asset_index = world_adopt(reader->all, (piece){0});
    return true;
}

bool read_shape_rows(shape_reader *reader, const field *list, row_form form, size_t *asset_index)
{
    piece whole;
    if (!build_from_rows(list, form, &whole)) return false;
    *asset_index = world_adopt(reader->all, whole);
    return true;
}

bool expect_holder_keys(const field *holder, const char *const *known)
{
    if (expect_keys(holder, known)) return true;
    for (size_t i = 0; i < COUNT_OF(shape_types); i++)
        for (const char *const *key = shape_types[i].keys; *key; key++)
            if (member(holder, *key).json)
                return FAIL_AT(holder,
                               "the key \"%s\" belongs inside the shape, as in \"shape\": "
                               "{\"type\": ..., ...}",
                               *key);
    return false;
}

static bool expect_shape_keys(const field *shape, const char *const *known)
{
    static const char *const pose_keys[] = {"position", "rotation"};
    for (size_t i = 0; i < COUNT_OF(pose_keys); i++)
        if (member(shape, pose_keys[i]).json)
            return FAIL_AT(shape, "the key \"%s\" belongs to the body or part that has the shape",
                           pose_keys[i]);
    return expect_keys(shape, known);
}

static bool read_typed_shape(shape_reader *reader, const field *shape, size_t *asset_index)
{
    const field type = member(shape, "type");
    spelling guess = {0};
    if (!read_string(&type, &guess.typed)) return false;
    for (size_t i = 0; i < COUNT_OF(shape_types); i++) {
        const struct shape_type *known = &shape_types[i];
        if (strcmp(guess.typed, known->name) != 0) continue;
        if (!expect_shape_keys(shape, known->keys)) return false;
        return known->read
                   ? known->read(reader, shape, asset_index)
                   : read_primitive(reader, shape, known->primitive, known->keys + 1, asset_index);
    }
    for (size_t i = 0; i < COUNT_OF(shape_types); i++)
        spelling_consider(&guess, shape_types[i].name);
    set_unknown("type of shape", &guess);
    return BLAME(&type);
}

static bool read_named_shape(shape_reader *reader, const field *use, const field *definition,
                             size_t *asset_index)
{
    const char *name = definition->key;
    name_table *resolved = &reader->resolved[reader->split];
    if (names_find(resolved, name, asset_index))
        return *asset_index != UNFINISHED ||
               FAIL_AT(use, "the shape \"%s\" is defined in terms of itself", name);
    names_set(resolved, name, UNFINISHED);
    if (!read_shape(reader, definition, asset_index)) return false;
    names_set(resolved, name, *asset_index);
    return true;
}

/* A string is a name if the scene defines it, and otherwise a path if it has an ending. */
static bool read_reference(shape_reader *reader, const field *use, size_t *asset_index)
{
    const char *text = json_string_value(use->json);
    const field definition = member(reader->definitions, text);
    if (definition.json) return read_named_shape(reader, use, &definition, asset_index);
    const recipe how = plain_mesh(reader->split);
    if (strchr(text, '.')) return read_shape_file(reader, use, &how, asset_index);
    const spelling guess = spelling_among_keys(text, reader->definitions->json);
    set_unknown("shape", &guess);
    return BLAME(use);
}

bool read_shape(shape_reader *reader, const field *shape, size_t *asset_index)
{
    const bool is_reference = json_is_string(shape->json);
    if (!is_reference && !json_is_object(shape->json))
        return FAIL_AT(shape, "%sexpected an object, a name from \"shapes\" or the path of a file",
                       shape->json ? "" : "is missing; ");
    if (reader->depth == MAX_SHAPE_DEPTH)
        return FAIL_AT(shape, "shapes are nested more than %d deep", MAX_SHAPE_DEPTH);
    reader->depth++;
    const bool ok = (is_reference ? read_reference : read_typed_shape)(reader, shape, asset_index);
    reader->depth--;
    return ok;
}

shape_reader shape_reader_for(world *all, const field *definitions)
{
    return (shape_reader){.all = all, .definitions = definitions, .split = all->split};
}

void shape_reader_free(shape_reader *reader)
{
    for (size_t i = 0; i < COUNT_OF(reader->resolved); i++) names_free(&reader->resolved[i]);
}

bool check_definitions(const field *definitions)
{
    if (!expect_object(definitions)) return false;
    world scratch = {0};
    shape_reader reader = shape_reader_for(&scratch, definitions);
    reader.only_checking = true;
    bool ok = true;
    json_t *json = definitions->json;
    for (void *at = json_object_iter(json); ok && at; at = json_object_iter_next(json, at)) {
        const field definition = member(definitions, json_object_iter_key(at));
        size_t asset_index = 0;
        ok = read_named_shape(&reader, &definition, &definition, &asset_index);
    }
    shape_reader_free(&reader);
    world_free(&scratch);
    return ok;
}
