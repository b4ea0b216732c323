#include "shape/level_set/level_set.h"

static bool has_sheets(const triangle_mesh *mesh)
{
    for (uint32_t i = 0; mesh->layers && i < mesh->info.triangles; i++)
        if (mesh->layers[i] == CAROM_NO_INDEX && !mesh->roles[i].spare) return true;
    return !mesh->info.solid;
}

static carom_status build_mesh(carom_context *context, const field_grid *grid,
                               const contour *surface, triangle_mesh *mesh)
{
    const size_t count = surface->vertices.count, triangles = surface->corners.count / 3;
    vec3 *placed = NULL;
    TRY(ALLOCATE(placed, count));
    for (size_t i = 0; i < count; i++)
        placed[i] = along(grid->origin, surface->vertices.items[i], grid->cell);
    const mesh_arrays arrays = {carom_view_f64(&placed->x, 3),
                                carom_view_u32(surface->corners.items, 3),
                                count,
                                triangles,
                                vec3_splat(1),
                                0,
                                true};
    carom_status status = crm_mesh_build(context, mesh, &arrays, CAROM_FILL_CLOSED);
    /* Filling is slower, and needed only where the sign changes far from any of the source's faces,
     * as it can in a mesh that was itself filled. */
    if (status == CAROM_OK && has_sheets(mesh)) {
        crm_mesh_clear(mesh);
        memset(&mesh->info, 0, sizeof *mesh - offsetof(triangle_mesh, info));
        status = crm_mesh_build(context, mesh, &arrays, CAROM_FILL_SOLID);
    }
    carom_free(placed);
    return status;
}

carom_status crm_mesh_of_contour(carom_context *context, const field_grid *grid,
                                 const contour *surface, carom_shape **mesh)
{
    TRY(crm_shape_create(&crm_mesh_ops, sizeof(triangle_mesh), mesh));
    return crm_shape_finish(build_mesh(context, grid, surface, (triangle_mesh *)*mesh), mesh);
}

static void read_fine_boxes(const void *data, const uint32_t *items, size_t count, aabb *boxes)
{
    for (size_t i = 0; i < count; i++) boxes[i].lower = boxes[i].upper = fine_point(data, items[i]);
}

static carom_status build(carom_context *context, level_set_shape *field, level_set_parts *parts,
                          contour *surface)
{
    for (size_t i = 0; i < parts->fine_points.count; i++) {
        for (int k = 0; k < 3; k++)
            TRY(LIST_PUSH(&surface->corners, (uint32_t)surface->vertices.count));
        TRY(LIST_PUSH(&surface->vertices, parts->fine_points.items[i]));
    }
    TRY(build_mesh(context, &parts->grid, surface, &field->mesh));
    field->mesh.shape.curved = true;
    field->mesh.shape.blur = parts->error;
    field->parts = *parts;
    const box_source source = {read_fine_boxes, field, (uint32_t)parts->fine_points.count};
    *parts = (level_set_parts){0};
    return crm_aabb_tree_build(context, &source, &field->fine_tree);
}

carom_status crm_level_set_create(carom_context *context, level_set_parts *parts, contour *surface,
                                  carom_shape **shape)
{
    TRY(crm_shape_create(&crm_level_set_ops, sizeof(level_set_shape), shape));
    return crm_shape_finish(build(context, (level_set_shape *)*shape, parts, surface), shape);
}

void crm_level_set_parts_free(level_set_parts *parts)
{
    crm_field_grid_free(&parts->grid);
    carom_free(parts->fine_points.items);
    *parts = (level_set_parts){0};
}

carom_status carom_level_set_describe(const carom_shape *shape, carom_level_set_info *info)
{
    TRY(crm_expect_type(shape, CAROM_LEVEL_SET));
    REQUIRE(info);
    const level_set_parts *parts = &as_level_set(shape)->parts;
    const uint32_t *tiles = parts->grid.tiles;
    *info = (carom_level_set_info){.origin = parts->grid.origin,
                                   .cell = parts->grid.cell,
                                   .error = parts->error,
                                   .counts = {TILE * tiles[0], TILE * tiles[1], TILE * tiles[2]},
                                   .resolution = parts->resolution,
                                   .band = parts->band,
                                   .fine_points = (uint32_t)parts->fine_points.count};
    return CAROM_OK;
}

carom_status carom_level_set_values(const carom_shape *shape, double *values)
{
    TRY(crm_expect_type(shape, CAROM_LEVEL_SET));
    REQUIRE(values);
    const field_grid *grid = &as_level_set(shape)->parts.grid;
    for (uint32_t i = 0; i < TILE * grid->tiles[0]; i++)
        for (uint32_t j = 0; j < TILE * grid->tiles[1]; j++)
            for (uint32_t k = 0; k < TILE * grid->tiles[2]; k++)
                *values++ = grid->cell * *node_value(grid, (node_place){i, j, k});
    return CAROM_OK;
}

carom_status carom_level_set_surface(carom_context *context, const carom_shape *shape,
                                     carom_shape **mesh)
{
    REQUIRE(mesh);
    *mesh = NULL;
    TRY(crm_expect_type(shape, CAROM_LEVEL_SET));
    const triangle_mesh *own = as_mesh(shape);
    const size_t count = own->info.triangles - as_level_set(shape)->parts.fine_points.count;
    if (count == 0)
        return FAIL(CAROM_INVALID_INPUT,
                    "the level set has no zero surface: its source is thinner than a cell");
    return carom_mesh_create(context, carom_view_f64(&own->vertices->x, 3), own->info.vertices,
                             carom_view_u32(own->triangles->corners, 3), count, NULL, mesh);
}
