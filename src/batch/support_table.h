/* The support points of a chunk of convex pairs. Their shapes differ, so in general they are found
 * one row at a time. */
#ifndef CAROM_BATCH_SUPPORT_TABLE_H
#define CAROM_BATCH_SUPPORT_TABLE_H

#include "batch/row_lists.h"

typedef struct support_table {
    /* For each side: directions, which become support points. */
    double x[2][CHUNK], y[2][CHUNK], z[2][CHUNK];
    const convex_body *bodies[2][CHUNK];
    uint32_t live; /* A bit for each row. */
    /* If every body is a hull that fits in one block, its corners are here, with a row in each
     * lane. */
    bool all_small;
    dvec3 corners[GROUPS][2][MAP_BLOCK];
} support_table;

LANE_INLINE void put_in_table(support_table *table, int side, unsigned at, dvec3 vectors)
{
    doubles_store(table->x[side] + at, vectors.x);
    doubles_store(table->y[side] + at, vectors.y);
    doubles_store(table->z[side] + at, vectors.z);
}

LANE_INLINE dvec3 in_table(const support_table *table, int side, unsigned at)
{
    return (dvec3){doubles_load(table->x[side] + at), doubles_load(table->y[side] + at),
                   doubles_load(table->z[side] + at)};
}

/* Takes the first vector that has a row in `waiting` out of it, and returns where that begins. */
LANE_INLINE unsigned take_group(uint32_t *waiting)
{
    const unsigned at = (unsigned)__builtin_ctz(*waiting) / DOUBLE_LANES * DOUBLE_LANES;
    *waiting &= ~(first_bits(DOUBLE_LANES) << at);
    return at;
}

LANE_INLINE void spread_corners(const convex_body *const *bodies, dvec3 corners[MAP_BLOCK])
{
    const char *blocks[DOUBLE_LANES];
    for (int lane = 0; lane < DOUBLE_LANES; lane++)
        blocks[lane] = (const char *)bodies[lane]->hull.blocks;
    for (size_t first = 0; first < MAP_BLOCK; first += 4) {
        doubles x[4], y[4], z[4];
        doubles_from_rows(blocks, offsetof(vertex_block, x) + first * sizeof(double), x);
        doubles_from_rows(blocks, offsetof(vertex_block, y) + first * sizeof(double), y);
        doubles_from_rows(blocks, offsetof(vertex_block, z) + first * sizeof(double), z);
        for (size_t i = 0; i < 4; i++) corners[first + i] = (dvec3){x[i], y[i], z[i]};
    }
}

/* To be called once the bodies of `count` rows, and of those that pad them, are in the table. */
static inline void spread_small_hulls(support_table *table, unsigned count)
{
    table->all_small = true;
    for (unsigned i = 0; i < count && table->all_small; i++)
        for (int side = 0; side < 2; side++)
            table->all_small &=
                table->bodies[side][i]->kind == CORE_HULL && !table->bodies[side][i]->hull.cells;
    for (unsigned at = 0; at < count && table->all_small; at += DOUBLE_LANES)
        for (int side = 0; side < 2; side++)
            spread_corners(table->bodies[side] + at, table->corners[at / DOUBLE_LANES][side]);
}

/* Ties go to the earlier corner, as they do in a block, so a row's answer is the same either way.
 */
LANE_INLINE dvec3 farthest_corner(const dvec3 corners[MAP_BLOCK], dvec3 direction)
{
    dvec3 best = corners[0];
    doubles reach = dot(direction, best);
    for (int i = 1; i < MAP_BLOCK; i++) {
        const doubles height = dot(direction, corners[i]);
        best = choose(lane_less(reach, height), corners[i], best);
        reach = lane_max(reach, height);
    }
    return best;
}

/* The hulls' cells are found first, so that more of the short steps can be under way at once. */
LANE_INLINE void find_row_by_row(support_table *table)
{
    block_range cells[2][CHUNK];
    FOR_EACH_BIT (i, table->live) {
        for (int side = 0; side < 2; side++) {
            const convex_body *body = table->bodies[side][i];
            const vec3 direction = {table->x[side][i], table->y[side][i], table->z[side][i]};
            if (body->kind == CORE_HULL) cells[side][i] = support_cell(&body->hull, direction);
        }
    }
    FOR_EACH_BIT (i, table->live) {
        for (int side = 0; side < 2; side++) {
            const convex_body *body = table->bodies[side][i];
            const vec3 direction = {table->x[side][i], table->y[side][i], table->z[side][i]};
            const vec3 point = body->kind == CORE_HULL
                                   ? support_vertex(&body->hull, cells[side][i], direction)
                                   : core_support(body, direction);
            table->x[side][i] = point.x;
            table->y[side][i] = point.y;
            table->z[side][i] = point.z;
        }
    }
}

static inline void find_supports(support_table *table)
{
    if (!table->all_small) {
        find_row_by_row(table);
        return;
    }
    for (uint32_t waiting = table->live; waiting;) {
        const unsigned at = take_group(&waiting);
        for (int side = 0; side < 2; side++)
            put_in_table(table, side, at,
                         farthest_corner(table->corners[at / DOUBLE_LANES][side],
                                         in_table(table, side, at)));
    }
}

#endif
