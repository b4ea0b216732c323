/* Searches between convex pairs, one in each lane. Each round finds the support points of the live
 * rows, and then advances them a vector at a time. */
#include "batch/support_table.h"
#include "convex/gjk_lane.h"
#include "convex/mpr.h"

typedef struct core_lanes {
    posed_lanes posed;
    doubles scale, curve_tolerance;
    dvec3 inner;
} core_lanes;

_Static_assert(offsetof(convex_body, curve_tolerance) ==
                   offsetof(convex_body, inner) + sizeof(vec3),
               "they are read as a row of four");

LANE_INLINE void load_cores(const row_block *block, const row_index *rows, unsigned at,
                            support_table *table, core_lanes *cores)
{
    pose_rows(block, rows + at, &cores->posed);
    doubles read[2][4];
    for (int side = 0; side < 2; side++) {
        const char *bodies[DOUBLE_LANES];
        for (unsigned lane = 0; lane < DOUBLE_LANES; lane++) {
            table->bodies[side][at + lane] = body_of(block->shapes[side][rows[at + lane]]);
            bodies[lane] = (const char *)table->bodies[side][at + lane];
        }
        doubles_from_rows(bodies, offsetof(convex_body, inner), read[side]);
    }
    const pair_lanes *pair = &cores->posed.pair;
    const dvec3 inner_a = {read[0][0], read[0][1], read[0][2]};
    const dvec3 inner_b = {read[1][0], read[1][1], read[1][2]};
    cores->inner = add(combined(inner_b, pair->axes), sub(pair->origin, inner_a));
    cores->curve_tolerance = read[0][3] + read[1][3];
    cores->scale = 1.0 / (cores->posed.core_radii + cores->posed.offset + TINY_LENGTH);
}

LANE_INLINE void ask_for_supports(support_table *table, unsigned at, const core_lanes *cores,
                                  dvec3 direction, double_mask live)
{
    const dvec3 directions[2] = {direction, negated(projected(direction, cores->posed.pair.axes))};
    for (int side = 0; side < 2; side++) put_in_table(table, side, at, directions[side]);
    table->live = (table->live & ~(first_bits(DOUBLE_LANES) << at)) | doubles_bits(live) << at;
}

LANE_INLINE dvec3 found_corner(const support_table *table, unsigned at, const core_lanes *cores)
{
    const pair_lanes *pair = &cores->posed.pair;
    const dvec3 on_b = add(combined(in_table(table, 1, at), pair->axes), pair->origin);
    return scaled(sub(on_b, in_table(table, 0, at)), cores->scale);
}

static void search_sign_chunk(const row_block *block, const row_index *rows, unsigned count)
{
    core_lanes cores[GROUPS];
    mpr_lanes portals[GROUPS];
    support_table table;
    table.live = 0;
    for (unsigned at = 0, i = 0; at < count; at += DOUBLE_LANES, i++)
        load_cores(block, rows, at, &table, &cores[i]);
    spread_small_hulls(&table, count);
    for (unsigned at = 0, i = 0; at < count; at += DOUBLE_LANES, i++) {
        mpr_start(&portals[i], scaled(cores[i].inner, cores[i].scale),
                  2.0 * cores[i].posed.pair.error * cores[i].scale, cores[i].posed.plain);
        ask_for_supports(&table, at, &cores[i], portals[i].direction, portals[i].live);
    }
    for (int round = 0; round < MAX_MPR_ROUNDS && table.live; round++) {
        find_supports(&table);
        for (uint32_t waiting = table.live; waiting;) {
            const unsigned at = take_group(&waiting), i = at / DOUBLE_LANES;
            mpr_advance(&portals[i], found_corner(&table, at, &cores[i]), round);
            ask_for_supports(&table, at, &cores[i], portals[i].direction, portals[i].live);
        }
    }
    for (unsigned at = 0, i = 0; at < count; at += DOUBLE_LANES, i++) {
        const unsigned enclosed =
            surely_enclose(portals[i].inner, portals[i].corners) & doubles_bits(portals[i].found);
        store_verdicts(block, rows + at, ~portals[i].beyond);
        leave_rows(block, rows + at, ~(portals[i].beyond | enclosed));
    }
}

void KERNEL(crm_search_signs)(const row_block *block, const row_list *list)
{
    for (unsigned at = 0; at < list->count; at += CHUNK)
        search_sign_chunk(block, list->rows + at, chunk_length(list, at));
}

typedef struct gap_chunk {
    core_lanes cores[GROUPS];
    gjk_lanes searches[GROUPS];
    support_table table;
    core_distance overlaps[CHUNK];
    uint32_t overlapping; /* A bit for each row. */
} gap_chunk;

LANE_INLINE void start_search(gap_chunk *chunk, unsigned at, double limit, bool with_points)
{
    const core_lanes *cores = &chunk->cores[at / DOUBLE_LANES];
    const posed_lanes *posed = &cores->posed;
    gjk_lanes *g = &chunk->searches[at / DOUBLE_LANES];
    const doubles reach = posed->rounding + limit, touching = posed->pair.touching;
    g->direction = unit_or_up(cores->inner);
    g->cutoff = (reach + 2.0 * posed->pair.error) * cores->scale;
    g->enough = (with_points ? touching : lane_max(touching, reach)) * cores->scale;
    g->tolerance = (touching + cores->curve_tolerance) * cores->scale;
    g->live = with_points ? posed->plain : posed->plain & lane_at_most(doubles_splat(0), reach);
    ask_for_supports(&chunk->table, at, cores, g->direction, g->live);
}

LANE_INLINE void advance_search(gap_chunk *chunk, unsigned at, int round, bool with_points)
{
    const core_lanes *cores = &chunk->cores[at / DOUBLE_LANES];
    gjk_lanes *g = &chunk->searches[at / DOUBLE_LANES];
    const dvec3 on_a = in_table(&chunk->table, 0, at);
    const dvec3 newest = found_corner(&chunk->table, at, cores);
    if (round == 0)
        gjk_begin(g, newest, on_a, with_points);
    else
        gjk_advance(g, newest, on_a, round, with_points);
    FOR_EACH_BIT (lane, with_points ? g->near & chunk->table.live >> at : 0) {
        read_simplex(g, lane, &chunk->overlaps[at + lane]);
        chunk->overlapping |= 1U << (at + lane);
    }
    ask_for_supports(&chunk->table, at, cores, g->direction, g->live);
}

static carom_status finish_overlap(const row_block *block, size_t row, gap_chunk *chunk, unsigned i)
{
    const core_lanes *cores = &chunk->cores[i / DOUBLE_LANES];
    const gjk_lanes *g = &chunk->searches[i / DOUBLE_LANES];
    const unsigned lane = i % DOUBLE_LANES;
    const shape_pair pair = pair_in_lane(block, &cores->posed, lane, row);
    const difference d = {{body_of(pair.a), body_of(pair.b), &pair.b_to_a, pair.error},
                          doubles_lane(cores->scale, lane),
                          doubles_lane(g->enough, lane),
                          doubles_lane(g->tolerance, lane)};
    if (pairing_of(d.pair.a, d.pair.b) != PAIRING_BOXES ||
        !KERNEL(crm_sat_depth)(&d, &chunk->overlaps[i]))
        TRY(KERNEL(crm_epa)(&d, doubles_lane(g->cutoff, lane), -INFINITY, NULL,
                            &chunk->overlaps[i]));
    pair_answer answer = {.found = {distance_of_bodies(&d, &chunk->overlaps[i]), NO_SITE, NO_SITE}};
    answer.deepest = middle_of(&answer.found.gap);
    const carom_separation separation = crm_publish(&pair, &answer, block->batch->limit);
    crm_store_separation(&block->batch->columns, block->begin + row, &separation);
    return CAROM_OK;
}

LANE_INLINE carom_status search_gap_chunk(const row_block *block, const row_index *rows,
                                          unsigned count, bool with_points)
{
    gap_chunk chunk;
    chunk.table.live = chunk.overlapping = 0;
    for (unsigned at = 0; at < count; at += DOUBLE_LANES)
        load_cores(block, rows, at, &chunk.table, &chunk.cores[at / DOUBLE_LANES]);
    spread_small_hulls(&chunk.table, count);
    for (unsigned at = 0; at < count; at += DOUBLE_LANES)
        start_search(&chunk, at, block->batch->limit, with_points);
    find_supports(&chunk.table);
    for (unsigned at = 0; at < count; at += DOUBLE_LANES)
        advance_search(&chunk, at, 0, with_points);
    for (int round = 1; round < MAX_GJK_ROUNDS && chunk.table.live; round++) {
        find_supports(&chunk.table);
        for (uint32_t waiting = chunk.table.live; waiting;)
            advance_search(&chunk, take_group(&waiting), round, with_points);
    }

    for (unsigned at = 0, i = 0; at < count; at += DOUBLE_LANES, i++) {
        const gjk_lanes *g = &chunk.searches[i];
        leave_rows(block, rows + at, ~(g->beyond | g->converged | g->near));
        if (!with_points) {
            store_verdicts(block, rows + at, ~g->beyond);
            continue;
        }
        const doubles unit = 1.0 / chunk.cores[i].scale;
        const distance_lanes cores = {g->normal, g->point_a, g->upper * unit, g->lower * unit, 0};
        store_gaps(block, rows + at, &chunk.cores[i].posed, cores);
    }
    FOR_EACH_BIT (i, chunk.overlapping)
        if (i < count) TRY(finish_overlap(block, rows[i], &chunk, i));
    return CAROM_OK;
}

carom_status KERNEL(crm_search_gaps)(const row_block *block, const row_list *list)
{
    for (unsigned at = 0; at < list->count; at += CHUNK)
        TRY(block->batch->collides
                ? search_gap_chunk(block, list->rows + at, chunk_length(list, at), false)
                : search_gap_chunk(block, list->rows + at, chunk_length(list, at), true));
    return CAROM_OK;
}
