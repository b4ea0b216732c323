/* The operations of a level set. Its source is not saved, so what a saved one claims about that is
 * taken on trust. All that its own queries rely on is checked. */
#include "shape/mesh/ops.h"

#include "shape/level_set/level_set.h"

static void clear(carom_shape *shape)
{
    crm_level_set_parts_free(&((level_set_shape *)shape)->parts);
    crm_aabb_tree_free(&((level_set_shape *)shape)->fine_tree);
    crm_mesh_clear((triangle_mesh *)shape);
}

static size_t memory(const carom_shape *shape)
{
    const level_set_shape *field = as_level_set(shape);
    const level_set_parts *parts = &field->parts;
    return crm_mesh_memory(&field->mesh) + crm_block_bytes(parts->grid.slots) +
           crm_block_bytes(parts->grid.stored) + crm_block_bytes(parts->fine_points.items) +
           crm_aabb_tree_memory(&field->fine_tree);
}

static void sample(const carom_shape *shape, const point_probe *probes, unsigned count,
                   nearest_point *found)
{
    crm_sample_field(as_level_set(shape), probes, count, found);
}

static void save(const carom_shape *shape, record_writer *out)
{
    const level_set_parts *parts = &as_level_set(shape)->parts;
    const field_grid *grid = &parts->grid;
    put(out, (uint32_t[]){parts->resolution, parts->band}, 2, sizeof(uint32_t));
    put(out, grid->tiles, 3, sizeof *grid->tiles);
    put_doubles(out, &grid->origin, 3);
    put_doubles(out, (double[]){grid->cell, parts->error}, 2);
    for (size_t i = 0; i < tile_count(grid); i++)
        put(out, &(uint8_t){(uint8_t)(grid->slots[i] < FIRST_SLOT ? grid->slots[i] : FIRST_SLOT)},
            1, 1);
    put(out, grid->stored + FIRST_SLOT, (size_t)(grid->slot_count - FIRST_SLOT) * TILE_NODES,
        sizeof(float));
    put_u32(out, (uint32_t)parts->fine_points.count);
    put_doubles(out, parts->fine_points.items, 3 * parts->fine_points.count);
}

static carom_status take_tiles(record_reader *in, field_grid *grid)
{
    TRY(expect(in, tile_count(grid), 1));
    TRY(ALLOCATE(grid->slots, tile_count(grid)));
    size_t stored = 0;
    for (size_t i = 0; i < tile_count(grid); i++) {
        grid->slots[i] = (unsigned char)*in->at++;
        if (grid->slots[i] > FIRST_SLOT)
            return FAIL(CAROM_INVALID_INPUT, "tile %zu is of no known kind", i);
        stored += grid->slots[i] == FIRST_SLOT;
    }
    TRY(expect(in, stored, sizeof(field_tile)));
    TRY(crm_allocate_tiles(grid));
    TRY(take(in, grid->stored + FIRST_SLOT, stored * TILE_NODES, sizeof(float)));
    for (size_t i = 0; i < stored * TILE_NODES; i++)
        if (isnan(grid->stored[FIRST_SLOT + i / TILE_NODES].values[i % TILE_NODES]))
            return FAIL(CAROM_INVALID_INPUT, "a value of the grid is NaN");
    return CAROM_OK;
}

static carom_status take_field(record_reader *in, level_set_parts *parts)
{
    field_grid *grid = &parts->grid;
    TRY(take(in, &parts->resolution, 1, sizeof(uint32_t)));
    TRY(take(in, &parts->band, 1, sizeof(uint32_t)));
    TRY(take(in, grid->tiles, 3, sizeof(uint32_t)));
    TRY(take(in, &grid->origin, 3, sizeof(double)));
    TRY(take(in, &grid->cell, 1, sizeof(double)));
    TRY(take(in, &parts->error, 1, sizeof(double)));
    const vec3 tiles = {grid->tiles[0], grid->tiles[1], grid->tiles[2]};
    if (largest(tiles) > MAX_TILES || tile_count(grid) == 0 || !vec3_in_range(grid->origin) ||
        !(grid->cell >= CAROM_MIN_SIZE && parts->error >= grid->cell &&
          parts->error <= CAROM_MAX_LENGTH))
        return FAIL(CAROM_INVALID_INPUT, "its grid has an impossible size, place, cell or error");
    TRY(take_tiles(in, grid));

    uint32_t count = 0;
    void *rows = NULL;
    const carom_status status = take_rows(in, 3, sizeof(double), &count, &rows);
    parts->fine_points.items = rows;
    TRY(status);
    for (parts->fine_points.capacity = count; parts->fine_points.count < count;)
        if (!find_cell(grid, parts->fine_points.items[parts->fine_points.count++],
                       &(node_place){0}))
            return FAIL(CAROM_INVALID_INPUT, "a fine point is outside the grid");
    return CAROM_OK;
}

static carom_status load(record_reader *in, carom_shape **shape)
{
    level_set_parts parts = {0};
    contour surface = {0};
    carom_status status = take_field(in, &parts);
    if (status == CAROM_OK) status = crm_contour(&parts.grid, true, &surface);
    if (status == CAROM_OK) status = crm_level_set_create(in->context, &parts, &surface, shape);
    crm_contour_free(&surface);
    crm_level_set_parts_free(&parts);
    return status;
}

const shape_ops crm_level_set_ops = {
    MESH_OPS,
    .type = CAROM_LEVEL_SET,
    .name = "level set",
    .keyword = "levelset",
    .clear = clear,
    .memory = memory,
    .field = sample,
    .rays = crm_level_set_rays,
    .tessellate = crm_mesh_tessellate,
    .save = save,
    .load = load,
};
