/* Proves that no point of the source's boundary is over a cell from the level set's mesh, and adds
 * fine points where that fails.
 *
 * Each cell is cut into eighths. One that the boundary may enter must have its middle so near the
 * mesh that all of it is within a cell. The other eighths lie on the side of their own nodes. */
#include "base/parallel.h"
#include "fit/field.h"

enum { TILES_PER_TASK = 64 };

static const double EIGHTH_RADIUS = CELL_RADIUS / 2;

typedef LIST(vec3) place_list;

typedef struct fine_search {
    const field_build *build;
    const carom_shape *surface;
    place_list *lists; /* For each task. */
} fine_search;

/* The eighths of two cells in a row, as lanes of a packet, whose nodes are near enough. */
static unsigned eighths_in_doubt(const field_build *build, const tile_window *window, node_place at)
{
    unsigned lanes = 0;
    for (unsigned lane = 0; lane < BLOCK; lane++) {
        const float value =
            window->values[at.i + (lane >> 3)][at.j + (lane >> 2 & 1)][at.k + (lane % 4 + 1) / 2];
        lanes |= (unsigned)(fabsf(value) <= (float)(CELL_RADIUS + build->slack)) << lane;
    }
    return lanes;
}

/* Of some eighths, those that the boundary may enter and the mesh does not come near enough. */
static unsigned eighths_missed(const fine_search *search, vec3 first, unsigned lanes)
{
    const field_build *build = search->build;
    const field_grid *grid = &build->parts.grid;
    const double reach = EIGHTH_RADIUS + build->slack;
    float halves[BLOCK];
    crm_source_distances(build->source, (packet){seen_by_source(build, first), grid->cell / 2},
                         2 * (reach + build->growth), halves);
    for (unsigned lane = 0; lane < BLOCK; lane++)
        lanes &= ~((unsigned)(fabs(halves[lane] / 2.0 - build->growth) > reach) << lane);
    if (!lanes || !search->surface) return lanes;
    const vec3 seen = along(sub(grid->origin, search->surface->centre), first, grid->cell);
    crm_source_distances(search->surface, (packet){seen, grid->cell / 2}, 2 * (1 - reach), halves);
    for (unsigned lane = 0; lane < BLOCK; lane++)
        lanes &= ~((unsigned)(halves[lane] < INFINITY) << lane);
    return lanes;
}

static carom_status cover_eighth(const field_build *build, vec3 middle, place_list *points,
                                 size_t first_of_tile)
{
    for (size_t i = points->count; i-- > first_of_tile;)
        if (norm(sub(points->items[i], middle)) <= 1 - EIGHTH_RADIUS - build->slack)
            return CAROM_OK;
    const nearest_point found = crm_shape_nearest(build->source, seen_by_source(build, middle));
    const double value = found.distance / build->parts.grid.cell - build->growth;
    if (fabs(value) > EIGHTH_RADIUS + build->slack) return CAROM_OK;
    return LIST_PUSH(points, along(middle, found.gradient, -value));
}

static carom_status search_tile(const fine_search *search, node_place first, place_list *points)
{
    const size_t first_of_tile = points->count;
    tile_window window;
    crm_read_window(&search->build->parts.grid, first, &window);
    for (uint32_t index = 0; index < TILE_NODES; index += 2) {
        const unsigned lanes =
            eighths_in_doubt(search->build, &window, node_in_tile((node_place){0}, index));
        if (!lanes) continue;
        const packet eighths = {add(place_of(node_in_tile(first, index)), vec3_splat(0.25)), 0.5};
        FOR_EACH_BIT (lane, eighths_missed(search, eighths.first, lanes))
            TRY(cover_eighth(search->build, point_of_packet(eighths, lane), points, first_of_tile));
    }
    return CAROM_OK;
}

static carom_status search_tiles(void *data, size_t begin, size_t end)
{
    const fine_search *search = data;
    const field_grid *grid = &search->build->parts.grid;
    for (size_t tile = begin; tile < end; tile++) {
        if (!may_hold_surface(grid, tile)) continue;
        TRY(search_tile(search, first_node_of(grid, tile), &search->lists[begin / TILES_PER_TASK]));
    }
    return CAROM_OK;
}

carom_status crm_find_fine_points(field_build *build, const carom_shape *surface)
{
    const size_t tiles = tile_count(&build->parts.grid), tasks = tiles / TILES_PER_TASK + 1;
    fine_search search = {build, surface, NULL};
    TRY(ALLOCATE_ZEROED(search.lists, tasks));
    carom_status status =
        crm_parallel_for(build->context, tiles, TILES_PER_TASK, search_tiles, &search);
    for (const place_list *list = search.lists; list < search.lists + tasks; list++) {
        for (size_t i = 0; i < list->count && status == CAROM_OK; i++)
            status = LIST_PUSH(&build->parts.fine_points, list->items[i]);
        carom_free(list->items);
    }
    carom_free(search.lists);
    return status;
}
