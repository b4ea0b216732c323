#include "shape/level_set/grid.h"

void crm_read_window(const field_grid *grid, node_place first, tile_window *window)
{
    const float *const beyond = grid->stored[SLOT_OUTSIDE].values;
    const bool has_next = first.k / TILE + 1 < grid->tiles[2];
    for (uint32_t row = 0; row < (TILE + 1) * (TILE + 1); row++) {
        const uint32_t i = row / (TILE + 1), j = row % (TILE + 1);
        const node_place start = {first.i + i, first.j + j, first.k};
        const bool within = start.i / TILE < grid->tiles[0] && start.j / TILE < grid->tiles[1];
        memcpy(window->values[i][j], within ? node_value(grid, start) : beyond,
               TILE * sizeof(float));
        window->values[i][j][TILE] =
            within && has_next ? *node_value(grid, (node_place){start.i, start.j, start.k + TILE})
                               : INFINITY;
    }
}

carom_status crm_allocate_tiles(field_grid *grid)
{
    grid->slot_count = FIRST_SLOT;
    for (size_t i = 0; i < tile_count(grid); i++)
        if (grid->slots[i] >= FIRST_SLOT) grid->slots[i] = grid->slot_count++;
    TRY(ALLOCATE(grid->stored, grid->slot_count));
    for (size_t i = 0; i < TILE_NODES; i++) {
        grid->stored[SLOT_OUTSIDE].values[i] = INFINITY;
        grid->stored[SLOT_INSIDE].values[i] = -INFINITY;
    }
    return CAROM_OK;
}

carom_status crm_drop_empty_tiles(field_grid *grid)
{
    uint32_t kept = FIRST_SLOT;
    for (uint32_t *slot = grid->slots; slot < grid->slots + tile_count(grid); slot++) {
        if (*slot < FIRST_SLOT) continue;
        const field_tile *tile = &grid->stored[*slot];
        *slot = tile->values[0] > 0 ? SLOT_OUTSIDE : SLOT_INSIDE;
        if (!memcmp(tile, &grid->stored[*slot], sizeof *tile)) continue;
        *slot = kept++;
        if (tile != &grid->stored[*slot]) grid->stored[*slot] = *tile;
    }
    if (kept == grid->slot_count) return CAROM_OK;
    field_tile *fewer = NULL;
    TRY(ALLOCATE(fewer, kept));
    memcpy(fewer, grid->stored, kept * sizeof *fewer);
    carom_free(grid->stored);
    grid->stored = fewer;
    grid->slot_count = kept;
    return CAROM_OK;
}

void crm_field_grid_free(field_grid *grid)
{
    carom_free(grid->slots);
    carom_free(grid->stored);
    *grid = (field_grid){0};
}
