/* Finds the vertex of a hull that is farthest along a direction, in constant time.
 *
 * Directions are divided into cells on the faces of a cube. Each cell lists every vertex that is
 * the farthest somewhere in it, which for nearly all cells is no more than four. */
#ifndef CAROM_CONVEX_SUPPORT_MAP_H
#define CAROM_CONVEX_SUPPORT_MAP_H

#include "base/status.h"
#include "math/vector.h"

/* Four vertices, with repeats if there are fewer. A crowded cell instead holds CROWDED, and then
 * the range of later groups that list its vertices. */
typedef struct vertex_group {
    uint32_t vertices[4];
} vertex_group;

#define CROWDED UINT32_MAX

typedef struct support_map {
    const vec3 *vertices;
    vertex_group *groups; /* The cells come first. */
    uint32_t side;        /* Cells along an edge of the cube. */
    double half_side;     /* Just under half of that. */
} support_map;

/* The map keeps `vertices`. Free its `groups`, even on failure. */
carom_status crm_support_map_build(const vec3 *vertices, uint32_t count, support_map *map);

LANE_INLINE const vertex_group *support_cell(const support_map *map, vec3 direction)
{
    const double around[5] = {direction.x, direction.y, direction.z, direction.x, direction.y};
    const vec3 size = magnitudes(direction);
    const unsigned y_leads = size.y > size.x, z_leads = size.z > scalar_max(size.x, size.y);
    const unsigned axis = (y_leads & ~z_leads) + 2 * z_leads;
    const double scale = map->half_side / largest(size), middle = 0.5 * map->side;
    const uint32_t row = (uint32_t)(around[axis + 1] * scale + middle);
    const uint32_t column = (uint32_t)(around[axis + 2] * scale + middle);
    return &map->groups[((2 * axis + (around[axis] < 0)) * map->side + row) * map->side + column];
}

LANE_INLINE uint32_t best_of_group(const support_map *map, const vertex_group *group,
                                   vec3 direction, double *reach)
{
    double h[4];
    for (int i = 0; i < 4; i++) h[i] = dot(map->vertices[group->vertices[i]], direction);
    const double first = scalar_max(h[0], h[1]), second = scalar_max(h[2], h[3]);
    const unsigned later = second > first;
    *reach = scalar_max(first, second);
    return group->vertices[2 * later + (((h[1] > h[0]) & ~later) | ((h[3] > h[2]) & later))];
}

LANE_INLINE uint32_t support_map_find(const support_map *map, vec3 direction)
{
    const vertex_group *cell = support_cell(map, direction);
    double farthest = -INFINITY, reach = 0;
    if (__builtin_expect(cell->vertices[0] != CROWDED, 1))
        return best_of_group(map, cell, direction, &reach);
    uint32_t best = 0;
    for (uint32_t i = cell->vertices[1]; i < cell->vertices[2]; i++) {
        const uint32_t vertex = best_of_group(map, &map->groups[i], direction, &reach);
        best = reach > farthest ? vertex : best;
        farthest = scalar_max(reach, farthest);
    }
    return best;
}

#endif
