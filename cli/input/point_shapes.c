/* The shapes that points describe: meshes and hulls, listed in the scene or in a file. */
#include "input/shape_types.h"

bool read_path(const shape_reader *reader, const field *file, char **path)
{
    const char *reference = NULL;
    if (!read_string(file, &reference)) return false;
    if (!*reference) return FAIL_AT(file, "the path is empty");
    *path = path_beside(reader->definitions->parent->key, reference);
    return true;
}

bool read_shape_file(shape_reader *reader, const field *file, const recipe *how,
                     size_t *asset_index)
{
    char *path = NULL;
    if (!read_path(reader, file, &path)) return false;
    const bool ok = reader->only_checking ? adopt_placeholder(reader, asset_index)
                                          : world_load(reader->all, path, how, asset_index);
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
    return length_of(rows) > 0 || FAIL_AT(rows, "expected at least one vertex");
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

static bool read_listed(shape_reader *reader, const field *shape, const recipe *how,
                        size_t *asset_index)
{
    const field vertex_rows = member(shape, "vertices"), triangle_rows = member(shape, "triangles");
    double *vertices = allocate(length_of(&vertex_rows), 3 * sizeof *vertices);
    uint32_t *triangles = allocate(length_of(&triangle_rows), 3 * sizeof *triangles);
    const model source = {.vertex_count = length_of(&vertex_rows),
                          .vertices = vertices,
                          .triangle_count = length_of(&triangle_rows),
                          .triangles = triangles};
    bool ok =
        read_vertices(&vertex_rows, vertices) &&
        (how->form == AS_HULL || read_triangles(&triangle_rows, source.vertex_count, triangles));
    if (ok && reader->only_checking)
        ok = adopt_placeholder(reader, asset_index);
    else if (ok)
        ok = world_build(reader->all, &source, how, asset_index) || BLAME(shape);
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

static bool read_points(shape_reader *reader, const field *shape, recipe how, size_t *asset_index)
{
    const field file = member(shape, "file");
    const field scale = member(shape, "scale"), solid = member(shape, "solid");
    if ((scale.json && !read_scale(&scale, &how.scale)) ||
        (solid.json && !read_fill(&solid, &how.fill)))
        return false;

    const bool listed = member(shape, "vertices").json || member(shape, "triangles").json;
    if (listed == (file.json != NULL))
        return FAIL_AT(shape, "%s",
                       how.form == AS_HULL
                           ? "a convex shape needs either \"file\" or \"vertices\""
                           : "a mesh needs either \"file\", or \"vertices\" and \"triangles\"");
    return listed ? read_listed(reader, shape, &how, asset_index)
                  : read_shape_file(reader, &file, &how, asset_index);
}

bool read_mesh(shape_reader *reader, const field *shape, size_t *asset_index)
{
    return read_points(reader, shape, plain_mesh(reader->split), asset_index);
}

bool read_convex(shape_reader *reader, const field *shape, size_t *asset_index)
{
    return read_points(reader, shape, (recipe){.form = AS_HULL, .scale = {1, 1, 1}}, asset_index);
}

/* A rod's segments and particles are triangles that repeat a corner. */
static bool read_strand(shape_reader *reader, const field *shape, size_t corners,
                        size_t *asset_index)
{
    const field rows = member(shape, "vertices"), loop = member(shape, "closed");
    const size_t count = length_of(&rows);
    bool closed = false;
    double *vertices = allocate(count, 3 * sizeof *vertices);
    uint32_t *triangles = allocate(count, 3 * sizeof *triangles);
    for (size_t i = 0; i < 3 * count; i++)
        triangles[i] = (uint32_t)((i / 3 + (i % 3 > 0) * (corners - 1)) % count);
    bool ok = read_vertices(&rows, vertices) && (!loop.json || read_boolean(&loop, &closed)) &&
              (count >= corners + closed ||
               FAIL_AT(&rows, "a rod needs at least %d vertices", 2 + closed));
    const model source = {.vertex_count = count,
                          .vertices = vertices,
                          .triangle_count = count - (corners == 2 && !closed),
                          .triangles = triangles};
    const recipe how = {AS_MESH, CAROM_FILL_SURFACE, {1, 1, 1}, corners};
    if (ok)
        ok = reader->only_checking
                 ? adopt_placeholder(reader, asset_index)
                 : world_build(reader->all, &source, &how, asset_index) || BLAME(shape);
    free(triangles);
    free(vertices);
    return ok;
}

bool read_rod(shape_reader *reader, const field *shape, size_t *asset_index)
{
    return read_strand(reader, shape, 2, asset_index);
}

bool read_particles(shape_reader *reader, const field *shape, size_t *asset_index)
{
    return read_strand(reader, shape, 1, asset_index);
}
