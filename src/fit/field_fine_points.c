/* Proves that no point of the source's boundary is over a cell from the level set's mesh, and adds
 * fine points where that fails.
 *
 * Each node has eight *eighths*: the cubes of half a cell that meet at it. One that the boundary
 * may enter must have its middle so near the mesh that all of it is within a cell. The others lie
 * on the side of their node. Where the surface is smooth the grid alone shows that; the eighths
 * that are left are measured against the source, and then against the contour. */
#include "base/parallel.h"
#include "fit/field.h"

enum { TILES_PER_TASK = 64, RECENT_POINTS = 32 };

static const double EIGHTH_RADIUS = CELL_RADIUS / 2;

/* The eighths of 2 by 2 by 2 nodes, measured in cells. */
typedef LIST(packet) packet_list;

typedef struct fine_search {
    field_build *build;
    double reach; /* The boundary cannot enter an eighth whose middle is farther from it. */
    size_t task_count;
    packet_list *lists; /* For each task. */
    bool *in_doubt;     /* For each tile. */
} fine_search;

/* A linear function that is within `residual` of the 27 values around a node. A point of the
 * contour is a mean of nodes whose values cancel, so the contour parts the two sides of the slab in
 * which the function is that small. */
typedef struct local_plane {
    double value, residual;
    vec3 slope;
} local_plane;

static local_plane fit_plane(const field_grid *grid, node_place node)
{
    float values[3][3][3];
    for (uint32_t row = 0; row < 9; row++) {
        const node_place first = {node.i + row / 3 - 1, node.j + row % 3 - 1, node.k - 1};
        const float *start = node_value(grid, first);
        for (uint32_t k = 0; k < 3; k++)
            values[row / 3][row % 3][k] =
                first.k % TILE < TILE - 2
                    ? start[k]
                    : *node_value(grid, (node_place){first.i, first.j, first.k + k});
    }
    const vec3 slope =
        scaled(vec3_of(values[2][1][1] - values[0][1][1], values[1][2][1] - values[1][0][1],
                       values[1][1][2] - values[1][1][0]),
               0.5);
    double least = INFINITY, most = -INFINITY;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            for (int k = 0; k < 3; k++) {
                const double level = values[i][j][k] - dot(slope, vec3_of(i - 1, j - 1, k - 1));
                least = scalar_min(least, level);
                most = scalar_max(most, level);
            }
    return (local_plane){(least + most) / 2, (most - least) / 2 + NODE_CLEARANCE, slope};
}

/* Whether the empty ball of a node farther out holds an eighth. */
static bool is_in_empty_ball(const fine_search *search, vec3 middle, vec3 outwards)
{
    static const double lengths[] = {1.9, 1.3, 2.3};
    const field_grid *grid = &search->build->parts.grid;
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        node_place node;
        if (!find_cell(grid, add(along(middle, outwards, lengths[i]), vec3_splat(0.5)), &node))
            continue;
        const double room = fabsf(*node_value(grid, node)) - search->build->slack - EIGHTH_RADIUS;
        if (room > 0 && room < INFINITY && room * room > squared(sub(middle, place_of(node))))
            return true;
    }
    return false;
}

/* The eighths of a node that the grid leaves in doubt, as bits of a packet that starts at them. */
static uint64_t eighths_in_doubt(const fine_search *search, node_place node)
{
    const local_plane plane = fit_plane(&search->build->parts.grid, node);
    const double steepness = norm(plane.slope);
    uint64_t doubtful = 0;
    for (unsigned k = 0; k < 8; k++) {
        const vec3 offset = {k & 4 ? 0.25 : -0.25, k & 2 ? 0.25 : -0.25, k & 1 ? 0.25 : -0.25};
        const double value = plane.value + dot(plane.slope, offset);
        if (fabs(value) + plane.residual < (1 - search->reach) * steepness ||
            is_in_empty_ball(search, add(place_of(node), offset),
                             scaled(plane.slope, copysign(1 / steepness, value))))
            continue;
        doubtful |= (uint64_t)1 << (k / 4 * 16 + k / 2 % 2 * 4 + k % 2);
    }
    return doubtful;
}

/* Keeps those that the source's boundary may enter. */
static uint64_t entered_eighths(const fine_search *search, packet eighths)
{
    const field_build *build = search->build;
    const packet seen = {seen_by_source(build, eighths.first), build->parts.grid.cell / 2,
                         eighths.wanted};
    float halves[PACKET_POINTS];
    crm_source_distances(build->source, seen, 2 * (search->reach + build->growth), halves);
    uint64_t near = 0;
    for (unsigned i = 0; i < PACKET_POINTS; i++)
        near |= (uint64_t)(fabs(halves[i] / 2.0 - build->growth) <= search->reach) << i;
    return near & eighths.wanted;
}

static carom_status search_tile(const fine_search *search, size_t tile, packet_list *doubtful)
{
    const field_grid *grid = &search->build->parts.grid;
    const float *values = grid->stored[grid->slots[tile]].values;
    const node_place first = first_node_of(grid, tile);
    uint64_t groups[TILE_NODES / 8] = {0};
    for (uint32_t index = 0; index < TILE_NODES; index++) {
        if (fabsf(values[index]) > (float)(CELL_RADIUS + search->build->slack)) continue;
        const node_place own = node_in_tile((node_place){0}, index);
        groups[own.i / 2 * 16 + own.j / 2 * 4 + own.k / 2] |=
            eighths_in_doubt(search, node_in_tile(first, index))
            << 2 * (own.i % 2 * 16 + own.j % 2 * 4 + own.k % 2);
    }
    const packet corners = {sub(place_of(first), vec3_splat(0.25)), 2, 0};
    for (unsigned i = 0; i < TILE_NODES / 8; i++) {
        packet eighths = {point_of_packet(corners, i), 0.5, groups[i]};
        if (eighths.wanted) eighths.wanted = entered_eighths(search, eighths);
        if (eighths.wanted) TRY(LIST_PUSH(doubtful, eighths));
        search->in_doubt[tile] |= eighths.wanted != 0;
    }
    return CAROM_OK;
}

static carom_status search_tiles(void *data, size_t begin, size_t end)
{
    const fine_search *search = data;
    for (size_t tile = begin; tile < end; tile++)
        if (may_hold_surface(&search->build->parts.grid, tile))
            TRY(search_tile(search, tile, &search->lists[begin / TILES_PER_TASK]));
    return CAROM_OK;
}

/* Only triangles and their tree, in cells. One that is left out can only cost a fine point. */
static carom_status gather_contour(const fine_search *search, const contour *surface,
                                   triangle_mesh *near)
{
    const field_grid *grid = &search->build->parts.grid;
    near->shape.centre =
        scaled(vec3_of(grid->tiles[0], grid->tiles[1], grid->tiles[2]), TILE / 2.0);
    near->shape.radius = norm(near->shape.centre);
    near->vertices = surface->vertices.items;
    TRY(ALLOCATE(near->triangles, surface->corners.count / 3));
    for (size_t i = 0; i < surface->corners.count; i += 3) {
        const uint32_t *c = surface->corners.items + i;
        bool wanted = false;
        for (int k = 0; k < 3; k++) {
            const vec3 at = add(near->vertices[c[k]], vec3_splat(0.5));
            wanted |= search->in_doubt[tile_of(
                grid, (node_place){(uint32_t)at.x, (uint32_t)at.y, (uint32_t)at.z})];
        }
        if (wanted) near->triangles[near->info.triangles++] = (mesh_triangle){{c[0], c[1], c[2]}};
    }
    return near->info.triangles > 0 ? crm_mesh_build_tree(search->build->context, near) : CAROM_OK;
}

static carom_status cover_eighth(const fine_search *search, vec3 middle)
{
    field_build *build = search->build;
    const size_t count = build->parts.fine_points.count;
    for (size_t back = 1; back <= count && back <= RECENT_POINTS; back++)
        if (norm(sub(build->parts.fine_points.items[count - back], middle)) <= 1 - search->reach)
            return CAROM_OK;
    const nearest_point found = crm_shape_nearest(build->source, seen_by_source(build, middle));
    const double value = found.distance / build->parts.grid.cell - build->growth;
    if (fabs(value) > search->reach) return CAROM_OK;
    return LIST_PUSH(&build->parts.fine_points, along(middle, found.gradient, -value));
}

static carom_status cover_packet(const fine_search *search, const triangle_mesh *near,
                                 packet eighths)
{
    float halves[PACKET_POINTS];
    if (near->info.triangles > 0) ACTIVE_KERNEL(crm_packet_distances)
    (near, (packet){sub(eighths.first, near->shape.centre), 0.5, eighths.wanted},
     2 * (1 - search->reach), halves);
    for (unsigned i = 0; i < PACKET_POINTS; i++)
        if (eighths.wanted >> i & 1 && (near->info.triangles == 0 || halves[i] == INFINITY))
            TRY(cover_eighth(search, point_of_packet(eighths, i)));
    return CAROM_OK;
}

static carom_status find(fine_search *search, const contour *surface, triangle_mesh *near)
{
    carom_context *context = search->build->context;
    const size_t tiles = tile_count(&search->build->parts.grid), tasks = tiles / TILES_PER_TASK + 1;
    TRY(ALLOCATE_ZEROED(search->in_doubt, tiles));
    TRY(ALLOCATE_ZEROED(search->lists, tasks));
    search->task_count = tasks;
    TRY(crm_parallel_for(context, tiles, TILES_PER_TASK, search_tiles, search));
    TRY(gather_contour(search, surface, near));
    for (size_t task = 0; task < tasks; task++) {
        for (size_t i = 0; i < search->lists[task].count; i++)
            TRY(cover_packet(search, near, search->lists[task].items[i]));
        TRY(crm_report_progress(context, (double)task / (double)tasks));
    }
    return CAROM_OK;
}

carom_status crm_find_fine_points(field_build *build, const contour *surface)
{
    fine_search search = {.build = build, .reach = EIGHTH_RADIUS + build->slack};
    triangle_mesh near = {0};
    const carom_status status = find(&search, surface, &near);
    near.vertices = NULL;
    crm_mesh_clear(&near);
    for (size_t i = 0; i < search.task_count; i++) carom_free(search.lists[i].items);
    carom_free(search.lists);
    carom_free(search.in_doubt);
    return status;
}
