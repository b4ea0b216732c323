#include "files/scene/shapes.h"

#include "carom/compound.h"
#include "carom/primitives.h"

enum { MAX_SHAPE_DEPTH = 64, MOST_LENGTHS = 3 };

/* What a definition has given, whole and split. */
typedef struct named_shape {
    asset made[2];
    bool unfinished;
} named_shape;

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
    {"convex", crm_read_convex_shape, {"type", "file", "vertices", "scale"}, CAROM_NO_SHAPE},
    {"mesh",
     crm_read_mesh_shape,
     {"type", "file", "vertices", "triangles", "scale", "solid"},
     CAROM_NO_SHAPE},
    {"compound", crm_read_compound_shape, {"type", "parts"}, CAROM_NO_SHAPE},
    {"swept", crm_read_swept_shape, {"type", "control_points", "through"}, CAROM_NO_SHAPE},
    {"revolved", crm_read_revolved_shape, {"type", "profile"}, CAROM_NO_SHAPE},
    {"levelset",
     crm_read_level_set_shape,
     {"type", "file", "of", "resolution", "band", "thickness"},
     CAROM_NO_SHAPE},
    {"spheretree",
     crm_read_sphere_tree_shape,
     {"type", "file", "of", "count", "overshoot", "spheres"},
     CAROM_NO_SHAPE},
    {"pointcloud",
     crm_read_point_cloud_shape,
     {"type", "points", "file", "radius"},
     CAROM_NO_SHAPE},
    {"voxels", crm_read_voxel_shape, {"type", "cells", "cell"}, CAROM_NO_SHAPE},
    {"heightfield",
     crm_read_height_field_shape,
     {"type", "heights", "cell", "bottom"},
     CAROM_NO_SHAPE},
    {"tetrahedra",
     crm_read_tetrahedra_shape,
     {"type", "file", "vertices", "tetrahedra", "scale"},
     CAROM_NO_SHAPE},
    {"rod", crm_read_rod, {"type", "vertices", "closed"}, CAROM_NO_SHAPE},
    {"particles", crm_read_particles, {"type", "vertices"}, CAROM_NO_SHAPE},
};

carom_status crm_expect_holder_keys(const field *holder, const char *const *known)
{
    const carom_status status = crm_json_keys(holder, known);
    for (size_t i = 0; status != CAROM_OK && i < COUNT_OF(shape_types); i++)
        for (const char *const *key = shape_types[i].keys; *key; key++)
            if (has_field(holder, *key))
                return FAIL_AT(holder,
                               "the key \"%s\" belongs inside the shape, as in \"shape\": "
                               "{\"type\": ..., ...}",
                               *key);
    return status;
}

static carom_status expect_shape_keys(const field *shape, const char *const *known)
{
    static const char *const pose_keys[] = {"position", "rotation"};
    for (size_t i = 0; i < COUNT_OF(pose_keys); i++)
        if (has_field(shape, pose_keys[i]))
            return FAIL_AT(shape, "the key \"%s\" belongs to the body or part that has the shape",
                           pose_keys[i]);
    return crm_json_keys(shape, known);
}

/* Appends the one length of a key, or its three along the axes. */
static carom_status read_lengths(const field *shape, const char *key, double *lengths,
                                 size_t *count)
{
    const field value = get_field(shape, key);
    if (strcmp(key, "size") != 0 && strcmp(key, "radii") != 0)
        return crm_json_nonnegative(&value, &lengths[(*count)++]);
    TRY(crm_json_numbers(&value, 3, lengths + *count));
    for (size_t i = 0; i < 3; i++) {
        const field entry = get_item(&value, i);
        TRY(crm_json_nonnegative(&entry, &lengths[(*count)++]));
    }
    return CAROM_OK;
}

/* The keys name the primitive's lengths, in the order in which it takes them. */
static carom_status read_primitive(shape_reader *reader, const field *shape,
                                   const struct shape_type *type, asset *made)
{
    double lengths[MOST_LENGTHS];
    size_t count = 0;
    for (const char *const *key = type->keys + 1; *key; key++)
        TRY(read_lengths(shape, *key, lengths, &count));
    TRY(add_whole(reader, made));
    return blame(shape,
                 carom_primitive_create(type->primitive, lengths, count, &made->pieces->shape));
}

static carom_status read_typed_shape(shape_reader *reader, const field *shape, asset *made)
{
    const field type = get_field(shape, "type");
    carom_spelling guess = {0};
    TRY(read_string(&type, &guess.typed));
    for (size_t i = 0; i < COUNT_OF(shape_types); i++) {
        const struct shape_type *known = &shape_types[i];
        if (strcmp(guess.typed, known->name) != 0) continue;
        TRY(expect_shape_keys(shape, known->keys));
        return known->read ? known->read(reader, shape, made)
                           : read_primitive(reader, shape, known, made);
    }
    for (size_t i = 0; i < COUNT_OF(shape_types); i++)
        carom_spelling_consider(&guess, shape_types[i].name);
    return UNKNOWN_AT(&type, "type of shape", &guess);
}

static carom_status read_named_shape(shape_reader *reader, const field *use, size_t index,
                                     asset *made)
{
    const json_node *json = &reader->definitions->json->items[index];
    const field definition = {json, reader->definitions, json->key, 0};
    named_shape *own = &reader->named[index];
    if (own->unfinished)
        return FAIL_AT(use, "the shape \"%.200s\" is defined in terms of itself", json->key);
    asset *known = &own->made[reader->split];
    own->unfinished = true;
    if (known->count == 0) TRY(crm_read_shape(reader, &definition, made));
    own->unfinished = false;
    if (known->count == 0) *known = *made;
    *made = *known;
    return CAROM_OK;
}

/* A string is a name if the scene defines it, and otherwise a path if it has an ending. */
static carom_status read_reference(shape_reader *reader, const field *use, asset *made)
{
    carom_spelling guess = {.typed = use->json->text};
    size_t index = 0;
    if (look_up(&reader->defined, guess.typed, &index))
        return read_named_shape(reader, use, index, made);
    const recipe how = plain_mesh(reader->split);
    if (strchr(guess.typed, '.')) return crm_read_shape_file(reader, use, &how, made);
    for (size_t i = 0; i < reader->defined.entries.count; i++)
        carom_spelling_consider(&guess, reader->defined.entries.items[i].key);
    return UNKNOWN_AT(use, "shape", &guess);
}

carom_status crm_read_shape(shape_reader *reader, const field *shape, asset *made)
{
    const bool is_reference = json_is(shape, JSON_IS_STRING);
    if (!is_reference && !json_is(shape, JSON_IS_OBJECT))
        return FAIL_AT(shape, "%sexpected an object, a name from \"shapes\" or the path of a file",
                       shape->json ? "" : "is missing; ");
    if (reader->depth == MAX_SHAPE_DEPTH)
        return FAIL_AT(shape, "shapes are nested more than %d deep", MAX_SHAPE_DEPTH);
    reader->depth++;
    const carom_status status =
        (is_reference ? read_reference : read_typed_shape)(reader, shape, made);
    reader->depth--;
    return status;
}

carom_status crm_read_whole_shape(shape_reader *reader, const field *shape, asset *made)
{
    const bool split = reader->split;
    reader->split = false;
    const carom_status status = crm_read_shape(reader, shape, made);
    reader->split = split;
    return status;
}

/* A compound keeps its own record of every part of the compounds in it. A few lines that each use
 * the one before twice would fill any memory, so the records are counted before they are made. */
static carom_status read_part(shape_reader *reader, const field *entry, carom_part *part,
                              piece *whole)
{
    static const char *const keys[] = {"shape", "position", "rotation", NULL};
    const field shape = get_field(entry, "shape");
    asset found;
    TRY(crm_expect_holder_keys(entry, keys));
    TRY(crm_read_pose(entry, &part->pose));
    TRY(crm_read_whole_shape(reader, &shape, &found));
    const piece *inner = found.pieces;
    if (inner->shape && !shape_is_finite(inner->shape))
        return FAIL_AT(&shape, "a compound cannot hold a half-space; make that a body of its own");
    part->shape = inner->shape;
    whole->inherited |= inner->inherited;
    whole->rounding =
        fmax(whole->rounding, inner->rounding + ROUNDINGS(1) * norm(part->pose.position));
    whole->nested_parts += inner->nested_parts ? inner->nested_parts : 1;
    reader->all->copied_parts += inner->nested_parts;
    if (reader->all->copied_parts <= CAROM_MAX_PARTS) return CAROM_OK;
    return FAIL_AT(entry, "compounds within compounds repeat more than %d parts in all",
                   CAROM_MAX_PARTS);
}

carom_status crm_read_compound_shape(shape_reader *reader, const field *shape, asset *made)
{
    const field list = get_field(shape, "parts");
    TRY(expect_list(&list));
    const size_t count = length_of(&list);
    if (count == 0) return FAIL_AT(&list, "a compound needs at least one part");
    carom_part *parts = NULL;
    TRY(ARENA_ALLOCATE(&reader->all->store.memory, parts, count));
    TRY(add_whole(reader, made));
    for (size_t i = 0; i < count; i++) {
        const field entry = get_item(&list, i);
        TRY(read_part(reader, &entry, &parts[i], made->pieces));
    }
    if (reader->only_checking) return CAROM_OK;
    return blame(shape, carom_compound_build(reader->all->store.context, parts, count,
                                             &made->pieces->shape));
}

static carom_status check_definitions(const shape_reader *reader, size_t count)
{
    loader scratch = {0};
    shape_reader checker = *reader;
    checker.all = &scratch;
    checker.only_checking = true;
    checker.split = false;
    carom_status status = ARENA_ALLOCATE(&scratch.store.memory, checker.named, count);
    for (size_t i = 0; status == CAROM_OK && i < count; i++)
        status = read_named_shape(&checker, reader->definitions, i, &(asset){0});
    crm_free_loader(&scratch);
    return status;
}

carom_status crm_open_shapes(loader *all, const char *path, const field *definitions,
                             shape_reader *reader)
{
    *reader =
        (shape_reader){.all = all, .path = path, .definitions = definitions, .split = all->split};
    if (!definitions->json) return CAROM_OK;
    TRY(expect_object(definitions));
    const size_t count = definitions->json->count;
    for (size_t i = 0; i < count; i++)
        TRY(enter(&reader->defined, definitions->json->items[i].key, i));
    TRY(ARENA_ALLOCATE(&all->store.memory, reader->named, count));
    return check_definitions(reader, count);
}

void crm_close_shapes(shape_reader *reader)
{
    crm_dictionary_free(&reader->defined);
}
