/* Fills a grid with the signed distances from a shape. */
#include "base/parallel.h"
#include "fit/field.h"
#include "shape/mesh/probe/inside.h"

enum { TILES_PER_TASK = 64 };

void crm_source_distances(const carom_shape *source, packet points, double limit,
                          float distances[PACKET_POINTS])
{
    if (source->kind == KIND_MESH) {
        ACTIVE_KERNEL(crm_packet_distances)(as_mesh(source), points, limit, distances);
        return;
    }
    const double at_middle =
        crm_shape_nearest(source, middle_of_packet(points)).distance / points.spacing;
    for (unsigned i = 0; i < PACKET_POINTS; i++) {
        const vec3 point = point_of_packet(points, i);
        const double least =
            fabs(at_middle) - norm(sub(point, middle_of_packet(points))) / points.spacing;
        const point_probe probe = {point, limit * points.spacing, PROBE_SIGNED};
        distances[i] = (float)(points.wanted >> i & 1 && least <= limit
                                   ? crm_probe_point(source, probe).distance / points.spacing
                                   : copysign(INFINITY, at_middle));
    }
}

/* Marks the tiles of a box that the band may reach, and tells the side of the others. */
static void mark_tiles(field_build *build, const uint32_t low[3], const uint32_t high[3])
{
    field_grid *grid = &build->parts.grid;
    const vec3 first = scaled(vec3_of(low[0], low[1], low[2]), TILE);
    const vec3 span =
        sub(sub(scaled(vec3_of(high[0], high[1], high[2]), TILE), first), vec3_splat(1));
    const int axis = largest_axis(span);
    uint32_t slot = FIRST_SLOT;
    if (build->band < INFINITY) {
        const vec3 middle = seen_by_source(build, along(first, span, 0.5));
        const double value =
            crm_shape_nearest(build->source, middle).distance / grid->cell - build->growth;
        if (fabs(value) > norm(span) / 2 + build->band + build->slack) {
            slot = value > 0 ? SLOT_OUTSIDE : SLOT_INSIDE;
        } else if (high[axis] - low[axis] > 1) {
            uint32_t cuts[2][3] = {{high[0], high[1], high[2]}, {low[0], low[1], low[2]}};
            cuts[0][axis] = cuts[1][axis] = (low[axis] + high[axis]) / 2;
            mark_tiles(build, low, cuts[0]);
            mark_tiles(build, cuts[1], high);
            return;
        }
    }
    for (size_t i = low[0]; i < high[0]; i++)
        for (size_t j = low[1]; j < high[1]; j++)
            for (size_t k = low[2]; k < high[2]; k++)
                grid->slots[(i * grid->tiles[1] + j) * grid->tiles[2] + k] = slot;
}

/* Gives a sign to all the nodes that a seed's can reach. Two neighbours are on one side if their
 * distances add up to more than the edge between them, since then no surface can cross it. */
static void spread_sign(const field_build *build, const float *values, bool is_clear, uint32_t seed,
                        int8_t *signs)
{
    if (is_clear) {
        memset(signs, signs[seed], TILE_NODES);
        return;
    }
    const float enough = (float)(1 + 2 * build->slack);
    uint16_t stack[TILE_NODES];
    size_t count = 0;
    for (stack[count++] = (uint16_t)seed; count > 0;) {
        const unsigned node = stack[--count];
        for (unsigned step = 1; step < TILE_NODES; step *= TILE) {
            const unsigned place = node / step % TILE;
            const unsigned around[2] = {place > 0 ? node - step : node,
                                        place < TILE - 1 ? node + step : node};
            for (int i = 0; i < 2; i++) {
                if (signs[around[i]] || values[node] + values[around[i]] <= enough) continue;
                signs[around[i]] = signs[seed];
                stack[count++] = (uint16_t)around[i];
            }
        }
    }
}

/* The same test, with the neighbours on diagonals too. Gives 0 if none has a sign to lend. */
static int8_t borrowed_sign(const field_build *build, const float *values, const int8_t *signs,
                            uint32_t node)
{
    static const float lengths[4] = {0, 1, 1.4143F, 1.7321F};
    const node_place own = node_in_tile((node_place){0}, node);
    for (uint32_t step = 0; step < 27; step++) {
        const node_place at = {own.i + step / 9 - 1, own.j + step / 3 % 3 - 1,
                               own.k + step % 3 - 1};
        if ((at.i | at.j | at.k) >= TILE) continue;
        const uint32_t other = (at.i * TILE + at.j) * TILE + at.k;
        const float length = lengths[(at.i != own.i) + (at.j != own.j) + (at.k != own.k)];
        if (signs[other] && values[node] + values[other] > length + (float)(2 * build->slack))
            return signs[other];
    }
    return 0;
}

/* Signs come from the tile `below`, if there is one, and else from rays. Nodes that are well clear
 * of the surface go first, so that they can lend to the others. */
static void add_signs(const field_build *build, node_place first, const float *below, float *values)
{
    bool is_clear = true;
    for (size_t i = 0; i < TILE_NODES; i++) is_clear &= values[i] > 1;
    int8_t signs[TILE_NODES] = {0};
    for (uint32_t i = 0; below && i < TILE_NODES; i += TILE) {
        const float beside = below[i + TILE - 1];
        if (signs[i] || scalar_min(values[i], fabsf(beside)) <= 1) continue;
        signs[i] = beside < 0 ? -1 : 1;
        spread_sign(build, values, is_clear, i, signs);
    }
    for (int pass = 0; pass < 2; pass++) {
        const float least = pass == 0 ? 1 : (float)build->slack / 16;
        for (uint32_t i = 0; i < TILE_NODES; i++) {
            if (signs[i] || values[i] <= least) continue;
            if (pass == 1 && (signs[i] = borrowed_sign(build, values, signs, i)) != 0) continue;
            const vec3 point = seen_by_source(build, place_of(node_in_tile(first, i)));
            signs[i] = crm_mesh_contains(as_mesh(build->source), point) ? -1 : 1;
            spread_sign(build, values, is_clear, i, signs);
        }
    }
    /* What is left lies on the surface, to within rounding. */
    for (size_t i = 0; i < TILE_NODES; i++) values[i] *= (float)signs[i];
}

static void fill_tile(const field_build *build, node_place first, const float *below, float *values)
{
    const double cell = build->parts.grid.cell, limit = build->band + build->growth;
    for (uint32_t index = 0; index < TILE_NODES / PACKET_POINTS; index++) {
        const uint32_t start =
            PACKET_SIDE * ((index / 4 * TILE + index / 2 % 2) * TILE + index % 2);
        const packet points = {seen_by_source(build, place_of(node_in_tile(first, start))), cell,
                               UINT64_MAX};
        float distances[PACKET_POINTS];
        crm_source_distances(build->source, points, limit, distances);
        for (size_t row = 0; row < PACKET_POINTS / PACKET_SIDE; row++)
            memcpy(values + start + (row / PACKET_SIDE * TILE + row % PACKET_SIDE) * TILE,
                   distances + PACKET_SIDE * row, PACKET_SIDE * sizeof *values);
    }
    if (build->source->kind == KIND_MESH && as_mesh(build->source)->info.solid)
        add_signs(build, first, below, values);
    for (size_t i = 0; i < TILE_NODES; i++) {
        const float value = values[i] - (float)build->growth;
        values[i] = fabsf(value) <= (float)build->band ? value : copysignf(INFINITY, value);
    }
}

static carom_status fill_tiles(void *data, size_t begin, size_t end)
{
    const field_build *build = data;
    const field_grid *grid = &build->parts.grid;
    for (size_t tile = begin; tile < end; tile++) {
        if (grid->slots[tile] < FIRST_SLOT) continue;
        const node_place first = first_node_of(grid, tile);
        /* The tile before is done, if this task did it. Growth would have changed its signs. */
        const bool has_below = tile > begin && first.k > 0 && build->growth == 0;
        fill_tile(build, first, has_below ? grid->stored[grid->slots[tile - 1]].values : NULL,
                  grid->stored[grid->slots[tile]].values);
    }
    return CAROM_OK;
}

carom_status crm_sample_source(field_build *build)
{
    field_grid *grid = &build->parts.grid;
    TRY(ALLOCATE(grid->slots, tile_count(grid)));
    mark_tiles(build, (uint32_t[3]){0}, grid->tiles);
    TRY(crm_allocate_tiles(grid));
    TRY(crm_parallel_for(build->context, tile_count(grid), TILES_PER_TASK, fill_tiles, build));
    return crm_drop_empty_tiles(grid);
}
