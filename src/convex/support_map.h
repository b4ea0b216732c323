/* Finds the vertex of a hull that is farthest along a direction, in constant time.
 *
 * Directions are divided into cells on the faces of a cube. Each cell names a block of vertices
 * that has every one that is the farthest somewhere in the cell. Neighbouring cells share a block,
 * and a few crowded ones need several. */
#ifndef CAROM_CONVEX_SUPPORT_MAP_H
#define CAROM_CONVEX_SUPPORT_MAP_H

#include "base/status.h"
#include "carom/context.h"
#include "math/vector.h"

enum { MAP_BLOCK = 8 };

/* Spare places repeat a vertex. */
typedef struct vertex_block {
    double x[MAP_BLOCK], y[MAP_BLOCK], z[MAP_BLOCK];
} vertex_block;

typedef struct block_range {
    uint32_t first, count;
} block_range;

typedef struct support_map {
    vertex_block *blocks;
    block_range *cells; /* NULL if one block holds all the vertices. */
    uint32_t *indices;  /* Of the vertex in each place of each block. */
    uint32_t side;      /* Cells along an edge of the cube. */
    double half_side;   /* Just under half of that. */
} support_map;

/* Free the map even on failure. */
carom_status crm_support_map_build(carom_context *context, const vec3 *vertices, uint32_t count,
                                   support_map *map);
void crm_support_map_free(support_map *map);
size_t crm_support_map_memory(const support_map *map);

LANE_INLINE block_range support_cell(const support_map *map, vec3 direction)
{
    if (!map->cells) return (block_range){0, 1};
    const double around[5] = {direction.x, direction.y, direction.z, direction.x, direction.y};
    const vec3 size = magnitudes(direction);
    const unsigned y_leads = size.y > size.x, z_leads = size.z > scalar_max(size.x, size.y);
    const unsigned axis = (y_leads & ~z_leads) + 2 * z_leads;
    const double scale = map->half_side / largest(size);
    const uint32_t row = (uint32_t)(around[axis + 1] * scale + map->half_side);
    const uint32_t column = (uint32_t)(around[axis + 2] * scale + map->half_side);
    return map->cells[((2 * axis + (around[axis] < 0)) * map->side + row) * map->side + column];
}

LANE_INLINE unsigned best_in_block(const vertex_block *block, dvec3 direction, double *reach)
{
    enum { VECTORS = MAP_BLOCK / DOUBLE_LANES };
    doubles heights[VECTORS], highest_yet = doubles_splat(0);
    for (int i = 0; i < VECTORS; i++) {
        const int at = i * DOUBLE_LANES;
        heights[i] =
            dot(direction, ((dvec3){doubles_load(block->x + at), doubles_load(block->y + at),
                                    doubles_load(block->z + at)}));
        highest_yet = i ? lane_max(highest_yet, heights[i]) : heights[i];
    }
    const doubles most = doubles_all_greatest(highest_yet);
    unsigned bits = 0;
    for (int i = 0; i < VECTORS; i++)
        bits |= doubles_bits(lane_at_most(most, heights[i])) << i * DOUBLE_LANES;
    *reach = doubles_lane(most, 0);
    return (unsigned)__builtin_ctz(bits);
}

typedef struct map_place {
    const vertex_block *block;
    unsigned lane;
} map_place;

LANE_INLINE map_place support_place(const support_map *map, block_range range, vec3 direction)
{
    const vertex_block *block = map->blocks + range.first;
    double farthest = 0, reach = 0;
    map_place best = {block, best_in_block(block, dvec3_splat(direction), &farthest)};
    for (uint32_t i = 1; __builtin_expect(i < range.count, 0); i++) {
        const unsigned lane = best_in_block(block + i, dvec3_splat(direction), &reach);
        if (reach > farthest) best = (map_place){block + i, lane};
        farthest = scalar_max(reach, farthest);
    }
    return best;
}

/* Given the direction's cell. */
LANE_INLINE vec3 support_vertex(const support_map *map, block_range cell, vec3 direction)
{
    const map_place best = support_place(map, cell, direction);
    return vec3_of(best.block->x[best.lane], best.block->y[best.lane], best.block->z[best.lane]);
}

static inline uint32_t support_index(const support_map *map, vec3 direction)
{
    const map_place best = support_place(map, support_cell(map, direction), direction);
    return map->indices[(best.block - map->blocks) * MAP_BLOCK + best.lane];
}

#endif
