/* A height field: the mesh of its surface, four walls and a floor. The first vertices are the
 * nodes of the grid, and they are the only copy of the heights. */
#include "base/view.h"
#include "shape/sensed/grid_solid.h"

typedef struct height_field {
    triangle_mesh mesh;
    uint32_t rows, columns;
    double cell, bottom;
} height_field;

extern const shape_ops crm_height_field_ops;

static uint32_t rim_length(const height_field *field)
{
    return 2 * (field->rows + field->columns - 2);
}

/* The node that is so many steps along the rim, anticlockwise from the origin. */
static uint32_t rim_node(const height_field *field, uint32_t steps)
{
    const uint32_t half = rim_length(field) / 2, along_x = field->rows - 1, own = steps % half;
    const uint32_t node =
        own < along_x ? own * field->columns : along_x * field->columns + own - along_x;
    return steps < half ? node : field->rows * field->columns - 1 - node;
}

static carom_status read_nodes(height_field *field, carom_view heights, double *lowest_height)
{
    triangle_mesh *mesh = &field->mesh;
    for (uint32_t i = 0; i < field->rows; i++) {
        for (uint32_t j = 0; j < field->columns; j++) {
            double height = 0;
            view_read(heights, mesh->info.vertices, 1, &height);
            if (!(fabs(height) <= CAROM_MAX_LENGTH))
                return FAIL(CAROM_INVALID_INPUT,
                            "the height in row %u and column %u is %g, but must be finite and "
                            "within %g",
                            i, j, height, CAROM_MAX_LENGTH);
            *lowest_height = scalar_min(*lowest_height, height);
            mesh->vertices[mesh->info.vertices++] =
                vec3_of(i * field->cell, j * field->cell, height);
        }
    }
    return CAROM_OK;
}

static void add_surface(height_field *field)
{
    triangle_mesh *mesh = &field->mesh;
    double depths = 0;
    for (uint32_t i = 0; i + 1 < field->rows; i++) {
        for (uint32_t j = 0; j + 1 < field->columns; j++) {
            const uint32_t near = i * field->columns + j, far = near + field->columns + 1;
            add_quad(mesh, near, far - 1, far, near + 1);
        }
    }
    for (uint32_t corner = 0; corner < 3 * mesh->info.triangles; corner++)
        depths += mesh->vertices[corner_vertex(mesh, corner)].z - field->bottom;
    mesh->info.volume = depths / 6 * field->cell * field->cell;
}

/* The floor is a ladder between the two halves of the rim, so no vertex has many triangles. */
static void add_walls_and_floor(height_field *field)
{
    triangle_mesh *mesh = &field->mesh;
    const uint32_t first = mesh->info.vertices, length = rim_length(field);
    for (uint32_t i = 0; i < length; i++) {
        const uint32_t node = rim_node(field, i), next = (i + 1) % length;
        mesh->vertices[mesh->info.vertices++] =
            vec3_of(mesh->vertices[node].x, mesh->vertices[node].y, field->bottom);
        add_quad(mesh, first + i, first + next, rim_node(field, next), node);
    }
    for (uint32_t i = 1; i < length / 2; i++) {
        const uint32_t right = first + i, left = first + length - i;
        mesh->triangles[mesh->info.triangles++] = (mesh_triangle){{right - 1, left, right}};
        mesh->triangles[mesh->info.triangles++] = (mesh_triangle){{right, left, left - 1}};
    }
}

static carom_status build(carom_context *context, height_field *field, carom_view heights,
                          const double *bottom)
{
    triangle_mesh *mesh = &field->mesh;
    const size_t vertices = (size_t)field->rows * field->columns + rim_length(field);
    TRY(ALLOCATE(mesh->vertices, vertices));
    TRY(ALLOCATE(mesh->triangles, 2 * vertices - 4)); /* By Euler's formula. */
    double lowest_height = INFINITY;
    TRY(read_nodes(field, heights, &lowest_height));
    const double longer_side = field->cell * (scalar_max(field->rows, field->columns) - 1);
    field->bottom = bottom ? *bottom : lowest_height - longer_side;
    if (!(field->bottom < lowest_height && isfinite(field->bottom)))
        return FAIL(CAROM_INVALID_INPUT,
                    "the bottom is %g, but must be finite and below the lowest height, %g",
                    field->bottom, lowest_height);
    add_surface(field);
    add_walls_and_floor(field);
    return crm_grid_solid_finish(context, mesh);
}

carom_status carom_height_field_create(carom_context *context, carom_view heights, size_t rows,
                                       size_t columns, double cell, const double *bottom,
                                       carom_shape **field)
{
    REQUIRE(field);
    *field = NULL;
    if (rows < 2 || columns < 2)
        return FAIL(CAROM_INVALID_INPUT,
                    "a height field needs at least 2 by 2 heights, but has %zu by %zu", rows,
                    columns);
    if (2 * ((double)rows + 2) * ((double)columns + 2) > CAROM_MAX_TRIANGLES)
        return FAIL(CAROM_INVALID_INPUT, "%zu by %zu heights make more than %d triangles", rows,
                    columns, CAROM_MAX_TRIANGLES);
    TRY(view_check(heights, rows * columns, "heights"));
    TRY(crm_check_cell(cell));
    TRY(crm_shape_create(&crm_height_field_ops, sizeof(height_field), field));
    height_field *own = (height_field *)*field;
    own->rows = (uint32_t)rows;
    own->columns = (uint32_t)columns;
    own->cell = cell;
    return crm_shape_finish(build(context, own, heights, bottom), field);
}

carom_status carom_height_field_describe(const carom_shape *field, carom_height_field_info *info)
{
    TRY(crm_expect_type(field, CAROM_HEIGHT_FIELD));
    REQUIRE(info);
    const height_field *own = (const height_field *)field;
    *info = (carom_height_field_info){.heights = carom_view_f64(&own->mesh.vertices->z, 3),
                                      .rows = own->rows,
                                      .columns = own->columns,
                                      .cell = own->cell,
                                      .bottom = own->bottom};
    return CAROM_OK;
}

static void clear(carom_shape *shape)
{
    crm_mesh_clear((triangle_mesh *)shape);
}

static size_t memory(const carom_shape *shape)
{
    return crm_mesh_memory(as_mesh(shape));
}

static void save(const carom_shape *shape, record_writer *out)
{
    const height_field *field = (const height_field *)shape;
    put_doubles(out, (double[]){field->cell, field->bottom}, 2);
    put_u32(out, field->columns);
    put_u32(out, field->rows);
    for (uint32_t i = 0; i < field->rows * field->columns; i++)
        put_doubles(out, &field->mesh.vertices[i].z, 1);
}

static carom_status load(record_reader *in, carom_shape **shape)
{
    double cell = 0, bottom = 0;
    uint32_t rows = 0, columns = 0;
    TRY(take(in, &cell, 1, sizeof cell));
    TRY(take(in, &bottom, 1, sizeof bottom));
    TRY(take(in, &columns, 1, sizeof columns));
    if (columns == 0) return FAIL(CAROM_INVALID_INPUT, "it has no column");
    TRY(expect(in, columns, sizeof(double)));
    TRY(take_rows(in, columns, sizeof(double), &rows, &in->arrays[0]));
    return carom_height_field_create(in->context, carom_view_f64(in->arrays[0], 1), rows, columns,
                                     cell, &bottom, shape);
}

const shape_ops crm_height_field_ops = {
    GRID_SOLID_OPS, .type = CAROM_HEIGHT_FIELD, .name = "height field", .keyword = "heightfield",
    .clear = clear, .memory = memory,           .save = save,           .load = load,
};
