/* Numbers at the nodes of a lattice, stored in cubic tiles of which some may be left out.
 * Places and values are measured in cells. */
#ifndef CAROM_SHAPE_LEVEL_SET_GRID_H
#define CAROM_SHAPE_LEVEL_SET_GRID_H

#include "base/memory.h"
#include "math/vector.h"

enum { TILE = 8, TILE_NODES = TILE * TILE * TILE };

/* The first two slots hold infinities of either sign, and stand for every tile that is left out. */
enum { SLOT_OUTSIDE, SLOT_INSIDE, FIRST_SLOT };

typedef struct field_tile {
    float values[TILE_NODES];
} field_tile;

typedef struct node_place {
    uint32_t i, j, k;
} node_place;

typedef struct field_grid {
    vec3 origin; /* In the shape's own frame. */
    double cell;
    uint32_t tiles[3];
    uint32_t *slots;    /* For each tile. Those that are stored count up from FIRST_SLOT. */
    field_tile *stored; /* By slot. */
    uint32_t slot_count;
} field_grid;

static inline size_t tile_count(const field_grid *grid)
{
    return (size_t)grid->tiles[0] * grid->tiles[1] * grid->tiles[2];
}

static inline size_t tile_of(const field_grid *grid, node_place node)
{
    return ((size_t)(node.i / TILE) * grid->tiles[1] + node.j / TILE) * grid->tiles[2] +
           node.k / TILE;
}

static inline node_place first_node_of(const field_grid *grid, size_t tile)
{
    const size_t row = tile / grid->tiles[2];
    return (node_place){(uint32_t)(row / grid->tiles[1] * TILE),
                        (uint32_t)(row % grid->tiles[1] * TILE),
                        (uint32_t)(tile % grid->tiles[2] * TILE)};
}

/* A node of a tile, by its index there. */
static inline node_place node_in_tile(node_place first, uint32_t index)
{
    return (node_place){first.i + index / (TILE * TILE), first.j + index / TILE % TILE,
                        first.k + index % TILE};
}

static inline vec3 place_of(node_place node)
{
    return vec3_of(node.i, node.j, node.k);
}

static inline float *node_value(const field_grid *grid, node_place node)
{
    return &grid->stored[grid->slots[tile_of(grid, node)]]
                .values[(node.i % TILE * TILE + node.j % TILE) * TILE + node.k % TILE];
}

/* Returns false for a place beyond the nodes. */
static inline bool find_cell(const field_grid *grid, vec3 at, node_place *cell)
{
    const uint32_t *tiles = grid->tiles;
    if (!(at.x >= 0 && at.x < TILE * tiles[0] - 1 && at.y >= 0 && at.y < TILE * tiles[1] - 1 &&
          at.z >= 0 && at.z < TILE * tiles[2] - 1))
        return false;
    *cell = (node_place){(uint32_t)at.x, (uint32_t)at.y, (uint32_t)at.z};
    return true;
}

/* Whether the zero surface of a distance may enter a tile's cells. All are within twice the tile's
 * side of its first node. */
static inline bool may_hold_surface(const field_grid *grid, size_t tile)
{
    const float value = fabsf(grid->stored[grid->slots[tile]].values[0]);
    return grid->slots[tile] >= FIRST_SLOT && (value <= 2 * TILE || value == INFINITY);
}

/* A tile with the nodes beyond its three far faces, which complete its cells. */
typedef struct tile_window {
    float values[TILE + 1][TILE + 1][TILE + 1];
} tile_window;

/* Nodes beyond the grid read as infinite. */
void crm_read_window(const field_grid *grid, node_place first, tile_window *window);

/* Numbers the slots that are FIRST_SLOT or more, and makes room for their tiles. */
carom_status crm_allocate_tiles(field_grid *grid);

/* Leaves out the tiles whose values are all one infinity. */
carom_status crm_drop_empty_tiles(field_grid *grid);

void crm_field_grid_free(field_grid *grid);

/* A surface, measured in cells. Vertices on the faces of a tile may repeat. */
typedef struct contour {
    LIST(vec3) vertices;
    LIST(uint32_t) corners;
} contour;

/* The closed surface between the values that are positive and those that are not. It is found
 * sooner if they are known to be distances. */
carom_status crm_contour(const field_grid *grid, bool distances, contour *surface);

void crm_contour_free(contour *surface);

#endif
