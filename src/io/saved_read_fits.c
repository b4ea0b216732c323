/* Reads level sets and sphere trees. They were fitted to a source that is not saved, so what they
 * claim about it is taken on trust. All that their own queries rely on is checked. */
#include "io/saved_reader.h"
#include "shape/level_set/level_set.h"
#include "shape/sphere_tree/sphere_tree.h"

static carom_status take_tiles(reader *in, field_grid *grid)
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

static carom_status take_field(reader *in, level_set_parts *parts)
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

carom_status crm_take_level_set(reader *in, carom_shape **shape)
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

static carom_status check_family(const sphere_levels *levels)
{
    for (uint32_t level = 0; level < levels->count; level++) {
        for (uint32_t i = levels->starts[level]; i < levels->starts[level + 1]; i++) {
            const uint32_t parent = levels->parents.items[i];
            TRY(crm_check_sphere(levels->spheres.items[i], i));
            if (level == 0 ? parent != 0
                           : parent < levels->starts[level - 1] || parent >= levels->starts[level])
                return FAIL(CAROM_INVALID_INPUT,
                            "the parent of sphere %u is not on the level above", i);
        }
    }
    return CAROM_OK;
}

static carom_status take_levels(reader *in, sphere_levels *levels)
{
    TRY(take(in, &levels->overshoot, 1, sizeof(double)));
    TRY(take(in, &levels->volume_ratio, 1, sizeof(double)));
    TRY(take(in, &levels->count, 1, sizeof(uint32_t)));
    if (levels->count == 0 || levels->count > MAX_SPHERE_LEVELS || !(levels->overshoot >= 0))
        return FAIL(CAROM_INVALID_INPUT, "it has an impossible overshoot or count of levels");
    TRY(take(in, levels->starts + 1, levels->count, sizeof(uint32_t)));
    for (uint32_t level = 0; level < levels->count; level++)
        if (levels->starts[1] != 1 || levels->starts[level + 1] <= levels->starts[level])
            return FAIL(CAROM_INVALID_INPUT, "level %u has an impossible count of spheres", level);
    const size_t count = levels->starts[levels->count];
    TRY(expect(in, count, sizeof(carom_ball)));
    TRY(LIST_RESERVE(&levels->spheres, count));
    TRY(LIST_RESERVE(&levels->parents, count));
    TRY(take(in, levels->spheres.items, 4 * count, sizeof(double)));
    TRY(take(in, levels->parents.items, count, sizeof(uint32_t)));
    levels->spheres.count = levels->parents.count = count;
    return check_family(levels);
}

carom_status crm_take_sphere_tree(reader *in, carom_shape **shape)
{
    sphere_levels levels = {0};
    carom_status status = take_levels(in, &levels);
    if (status == CAROM_OK) status = crm_sphere_tree_create(&levels, shape);
    crm_sphere_levels_free(&levels);
    return status;
}
