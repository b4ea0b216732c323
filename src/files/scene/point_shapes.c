/* The shapes that points describe: meshes and hulls, listed in the scene or in a file. */
#include "files/scene/shapes.h"
#include "fit/tetrahedra.h"
#include "io/text/text.h"

carom_status crm_read_path(shape_reader *reader, const field *file, const char **path)
{
    const char *reference = NULL;
    TRY(read_string(file, &reference));
    if (!*reference) return FAIL_AT(file, "the path is empty");
    return crm_path_beside(&reader->all->store.memory, reader->path, reference, path);
}

carom_status crm_read_shape_file(shape_reader *reader, const field *file, const recipe *how,
                                 asset *made)
{
    const char *path = NULL;
    TRY(crm_read_path(reader, file, &path));
    return reader->only_checking
               ? add_whole(reader, made)
               : blame(file, crm_load_asset(&reader->all->store, path, how, made));
}

static carom_status read_vertices(arena *memory, const field *rows, carom_mesh_file *source)
{
    double *vertices = NULL;
    TRY(expect_list(rows));
    source->vertex_count = length_of(rows);
    TRY(ARENA_ALLOCATE(memory, vertices, 3 * source->vertex_count));
    source->vertices = vertices;
    for (size_t i = 0; i < source->vertex_count; i++) {
        const field row = get_item(rows, i);
        TRY(crm_json_numbers(&row, 3, vertices + 3 * i));
    }
    return source->vertex_count > 0 ? CAROM_OK : FAIL_AT(rows, "expected at least one vertex");
}

static carom_status read_indices(arena *memory, const field *rows, size_t columns,
                                 size_t vertex_count, const uint32_t **read)
{
    uint32_t *indices = NULL;
    TRY(expect_list(rows));
    TRY(ARENA_ALLOCATE(memory, indices, columns * length_of(rows)));
    *read = indices;
    for (size_t i = 0; i < length_of(rows); i++) {
        const field row = get_item(rows, i);
        TRY(expect_list(&row));
        if (length_of(&row) != columns)
            return FAIL_AT(&row, "expected %zu indices, but found %zu", columns, length_of(&row));
        for (size_t k = 0; k < columns; k++) {
            const field corner = get_item(&row, k);
            size_t vertex = 0;
            TRY(crm_json_index(&corner, vertex_count, &vertex));
            *indices++ = (uint32_t)vertex;
        }
    }
    return CAROM_OK;
}

static carom_status read_triangles(arena *memory, const field *rows, carom_mesh_file *source)
{
    TRY(read_indices(memory, rows, 3, source->vertex_count, &source->triangles));
    source->triangle_count = length_of(rows);
    return source->triangle_count > 0 ? CAROM_OK
                                      : FAIL_AT(rows, "a mesh needs at least one triangle");
}

static carom_status build_listed(shape_reader *reader, const field *shape,
                                 const carom_mesh_file *source, const recipe *how, asset *made)
{
    return reader->only_checking
               ? add_whole(reader, made)
               : blame(shape, crm_build_asset(&reader->all->store, source, how, made));
}

static carom_status read_scale(const field *value, vec3 *scale)
{
    double factors[3] = {0};
    const bool listed = json_is(value, JSON_IS_LIST);
    TRY(listed ? crm_json_numbers(value, 3, factors) : read_number(value, factors));
    *scale = listed ? vec3_from(factors) : vec3_splat(factors[0]);
    return scale->x != 0 && scale->y != 0 && scale->z != 0
               ? CAROM_OK
               : FAIL_AT(value, "a scale cannot be zero");
}

static carom_status read_points(shape_reader *reader, const field *shape, recipe how, asset *made)
{
    const field file = get_field(shape, "file"), scale = get_field(shape, "scale"),
                solid = get_field(shape, "solid"), vertices = get_field(shape, "vertices"),
                triangles = get_field(shape, "triangles");
    bool filled = false;
    if (scale.json) TRY(read_scale(&scale, &how.scale));
    if (solid.json) TRY(read_boolean(&solid, &filled));
    if (solid.json) how.fill = filled ? CAROM_FILL_SOLID : CAROM_FILL_SURFACE;

    if ((vertices.json || triangles.json) == (file.json != NULL))
        return FAIL_AT(shape, "%s",
                       how.form == AS_HULL
                           ? "a convex shape needs either \"file\" or \"vertices\""
                           : "a mesh needs either \"file\", or \"vertices\" and \"triangles\"");
    if (file.json) return crm_read_shape_file(reader, &file, &how, made);
    carom_mesh_file source = {0};
    TRY(read_vertices(&reader->all->store.memory, &vertices, &source));
    if (how.form != AS_HULL) TRY(read_triangles(&reader->all->store.memory, &triangles, &source));
    return build_listed(reader, shape, &source, &how, made);
}

carom_status crm_read_mesh_shape(shape_reader *reader, const field *shape, asset *made)
{
    return read_points(reader, shape, plain_mesh(reader->split), made);
}

carom_status crm_read_convex_shape(shape_reader *reader, const field *shape, asset *made)
{
    return read_points(reader, shape, (recipe){.form = AS_HULL, .scale = {1, 1, 1}}, made);
}

/* A rod's segments and particles are triangles that repeat a corner. */
static carom_status read_strand(shape_reader *reader, const field *shape, uint32_t corners,
                                asset *made)
{
    const field rows = get_field(shape, "vertices"), loop = get_field(shape, "closed");
    carom_mesh_file source = {0};
    uint32_t *triangles = NULL;
    bool closed = false;
    TRY(read_vertices(&reader->all->store.memory, &rows, &source));
    if (loop.json) TRY(read_boolean(&loop, &closed));
    const size_t count = source.vertex_count;
    if (count < corners + closed)
        return FAIL_AT(&rows, "a rod needs at least %d vertices", 2 + closed);
    TRY(ARENA_ALLOCATE(&reader->all->store.memory, triangles, 3 * count));
    for (size_t i = 0; i < 3 * count; i++)
        triangles[i] = (uint32_t)((i / 3 + (i % 3 > 0) * (corners - 1)) % count);
    source.triangle_count = count - (corners == 2 && !closed);
    source.triangles = triangles;
    return build_listed(reader, shape, &source,
                        &(recipe){AS_MESH, CAROM_FILL_SURFACE, {1, 1, 1}, corners}, made);
}

carom_status crm_read_rod(shape_reader *reader, const field *shape, asset *made)
{
    return read_strand(reader, shape, 2, made);
}

carom_status crm_read_particles(shape_reader *reader, const field *shape, asset *made)
{
    return read_strand(reader, shape, 1, made);
}

/* To all but a simulation of a solid, tetrahedra are the mesh of their skin. */
static carom_status build_skin(shape_reader *reader, const field *shape, carom_mesh_file source,
                               const recipe *how, asset *made)
{
    const vec3 *vertices = (const vec3 *)source.vertices;
    tetrahedron_list all = {0};
    uint32_t *twins = NULL, *skin = NULL;
    TRY(ARENA_ALLOCATE(&reader->all->store.memory, twins, source.vertex_count));
    TRY(crm_find_twins(vertices, (uint32_t)source.vertex_count, twins));
    carom_status status =
        crm_read_tetrahedra(carom_view_u32(source.tetrahedra, 4), source.tetrahedron_count,
                            vertices, source.vertex_count, &all);
    if (status == CAROM_OK)
        status = crm_skin_of_tetrahedra(&all, twins, &skin, &source.triangle_count);
    source.triangles = skin;
    status =
        status == CAROM_OK ? build_listed(reader, shape, &source, how, made) : blame(shape, status);
    carom_free(all.items);
    carom_free(skin);
    return status;
}

carom_status crm_read_tetrahedra_shape(shape_reader *reader, const field *shape, asset *made)
{
    const field vertices = get_field(shape, "vertices"), rows = get_field(shape, "tetrahedra"),
                file = get_field(shape, "file"), scale = get_field(shape, "scale");
    arena *memory = &reader->all->store.memory;
    recipe how = plain_mesh(false);
    if (scale.json) TRY(read_scale(&scale, &how.scale));
    if ((vertices.json || rows.json) == (file.json != NULL))
        return FAIL_AT(shape,
                       "tetrahedra need either \"file\", or \"vertices\" and \"tetrahedra\"");
    if (file.json) {
        const char *path = NULL;
        TRY(crm_read_path(reader, &file, &path));
        return has_ending(path, ".msh")
                   ? crm_read_shape_file(reader, &file, &how, made)
                   : FAIL_AT(&file, "tetrahedra are read from Gmsh's .msh; to fill another kind of "
                                    "file, use the type \"mesh\" with a young_modulus");
    }
    carom_mesh_file source = {0};
    TRY(read_vertices(memory, &vertices, &source));
    TRY(read_indices(memory, &rows, 4, source.vertex_count, &source.tetrahedra));
    source.tetrahedron_count = length_of(&rows);
    return build_skin(reader, shape, source, &how, made);
}
