#include "input/shapes.h"

#include "support/files.h"

#include <string.h>

enum { MAX_SHAPE_DEPTH = 64 };

/* Stands for the asset of a named shape while that is being read. */
#define UNFINISHED ((size_t)INT32_MAX)

static bool read_mesh_file(shape_reader *reader, const field *file,
                           const carom_mesh_options *options, size_t *asset_index)
{
    const char *reference = NULL;
    if (!read_string(file, &reference)) return false;
    if (!*reference) return FAIL_AT(file, "the path is empty");
    char *path = path_beside(reader->scene_path, reference);
    const bool ok = world_load_mesh(reader->all, path, options, asset_index);
    free(path);
    return ok || BLAME(file);
}

static bool read_vertices(const field *rows, double *vertices)
{
    if (!expect_list(rows)) return false;
    for (size_t i = 0; i < length_of(rows); i++) {
        const field row = element(rows, i);
        if (!read_numbers(&row, 3, vertices + 3 * i)) return false;
    }
    return true;
}

static bool read_triangle(const field *row, size_t vertex_count, uint32_t *corners)
{
    if (!expect_list(row)) return false;
    if (length_of(row) != 3)
        return FAIL_AT(row, "expected 3 indices, but found %zu", length_of(row));
    for (size_t i = 0; i < 3; i++) {
        const field corner = element(row, i);
        size_t vertex = 0;
        if (!read_index(&corner, vertex_count, &vertex)) return false;
        corners[i] = (uint32_t)vertex;
    }
    return true;
}

static bool read_triangles(const field *rows, size_t vertex_count, uint32_t *triangles)
{
    if (!expect_list(rows)) return false;
    for (size_t i = 0; i < length_of(rows); i++) {
        const field row = element(rows, i);
        if (!read_triangle(&row, vertex_count, triangles + 3 * i)) return false;
    }
    return length_of(rows) > 0 || FAIL_AT(rows, "a mesh needs at least one triangle");
}

static bool read_inline_mesh(shape_reader *reader, const field *shape,
                             const carom_mesh_options *options, size_t *asset_index)
{
    const field vertex_rows = member(shape, "vertices"), triangle_rows = member(shape, "triangles");
    double *vertices = allocate(length_of(&vertex_rows), 3 * sizeof *vertices);
    uint32_t *triangles = allocate(length_of(&triangle_rows), 3 * sizeof *triangles);
    const model source = {.vertex_count = length_of(&vertex_rows),
                          .vertices = vertices,
                          .triangle_count = length_of(&triangle_rows),
                          .triangles = triangles};
    const bool ok = read_vertices(&vertex_rows, vertices) &&
                    read_triangles(&triangle_rows, source.vertex_count, triangles) &&
                    (world_build_mesh(reader->all, &source, options, asset_index) || BLAME(shape));
    free(triangles);
    free(vertices);
    return ok;
}

static bool read_scale(const field *value, carom_vec3 *scale)
{
    double factors[3] = {0};
    if (json_is_array(value->json)) {
        if (!read_numbers(value, 3, factors)) return false;
    } else {
        if (!read_number(value, factors)) return false;
        factors[1] = factors[2] = factors[0];
    }
    *scale = (carom_vec3){factors[0], factors[1], factors[2]};
    return (scale->x != 0 && scale->y != 0 && scale->z != 0) ||
           FAIL_AT(value, "a scale cannot be zero");
}

static bool read_fill(const field *value, carom_fill *fill)
{
    bool solid = false;
    if (!read_boolean(value, &solid)) return false;
    *fill = solid ? CAROM_FILL_SOLID : CAROM_FILL_SURFACE;
    return true;
}

static bool read_mesh(shape_reader *reader, const field *shape, size_t *asset_index)
{
    static const char *const keys[] = {"type",  "file",  "vertices", "triangles",
                                       "scale", "solid", NULL};
    const field file = member(shape, "file");
    const field scale = member(shape, "scale"), solid = member(shape, "solid");
    carom_mesh_options options = {.size = sizeof options};
    if (!expect_keys(shape, keys) || (scale.json && !read_scale(&scale, &options.scale)) ||
        (solid.json && !read_fill(&solid, &options.fill)))
        return false;

    const bool listed = member(shape, "vertices").json || member(shape, "triangles").json;
    if (listed == (file.json != NULL))
        return FAIL_AT(shape, "a mesh needs either \"file\", or \"vertices\" and \"triangles\"");
    return listed ? read_inline_mesh(reader, shape, &options, asset_index)
                  : read_mesh_file(reader, &file, &options, asset_index);
}

/* A type with no reader belongs to the format, but not to this version. */
static const struct shape_type {
    const char *name;
    bool (*read)(shape_reader *reader, const field *shape, size_t *asset_index);
} shape_types[] = {
    {"mesh", read_mesh}, {"sphere", NULL},     {"box", NULL},       {"capsule", NULL},
    {"cylinder", NULL},  {"cone", NULL},       {"ellipsoid", NULL}, {"halfspace", NULL},
    {"convex", NULL},    {"compound", NULL},   {"swept", NULL},     {"revolved", NULL},
    {"levelset", NULL},  {"spheretree", NULL},
};

static bool read_typed_shape(shape_reader *reader, const field *shape, size_t *asset_index)
{
    const field type = member(shape, "type");
    spelling guess = {0};
    if (!read_string(&type, &guess.typed)) return false;
    for (size_t i = 0; i < COUNT_OF(shape_types); i++) {
        if (strcmp(guess.typed, shape_types[i].name) != 0) continue;
        if (shape_types[i].read) return shape_types[i].read(reader, shape, asset_index);
        return FAIL_AT(&type, "\"%s\" shapes are not supported by this version", guess.typed);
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
    if (names_find(&reader->resolved, name, asset_index))
        return *asset_index != UNFINISHED ||
               FAIL_AT(use, "the shape \"%s\" is defined in terms of itself", name);
    names_set(&reader->resolved, name, UNFINISHED);
    if (!read_shape(reader, definition, asset_index)) return false;
    names_set(&reader->resolved, name, *asset_index);
    return true;
}

/* A string is a name if the scene defines it, and otherwise a path if it has an ending. */
static bool read_reference(shape_reader *reader, const field *use, size_t *asset_index)
{
    const char *text = json_string_value(use->json);
    const field definition = member(reader->definitions, text);
    if (definition.json) return read_named_shape(reader, use, &definition, asset_index);
    if (strchr(text, '.')) return read_mesh_file(reader, use, NULL, asset_index);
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
