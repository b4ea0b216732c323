/* Convex pairs, one in each lane. Rows are first sorted by their pairing, so that the method that
 * answers a row, and with it every bit of the answer, depends on that row alone. */
#include "base/view.h"
#include "batch/posed_lanes.h"
#include "convex/gjk_lane.h"

/* A search runs on this many rows together. While one vector waits for its divisions or its support
 * points, the processor gets on with the next. */
enum { CHUNK = 32, GROUPS = CHUNK / DOUBLE_LANES };

typedef struct row_list {
    row_index rows[ROWS_AT_ONCE + DOUBLE_LANES];
    unsigned count;
} row_list;

/* Fills the last vector by repeating a row. */
static void pad(row_list *list)
{
    for (unsigned i = list->count; i % DOUBLE_LANES != 0; i++) list->rows[i] = list->rows[i - 1];
}

LANE_INLINE void solve_closed_forms(const row_block *block, pairing kind, const row_list *list)
{
    for (unsigned at = 0; at < list->count; at += DOUBLE_LANES) {
        const row_index *rows = list->rows + at;
        posed_lanes posed;
        pose_rows(block, rows, &posed);
        const gap_lanes gap = closed_form_gap(kind, &posed.pair);
        if (block->batch->collides) {
            const doubles lower = gap.lower - posed.rounding - posed.pair.error;
            store_verdicts(block, rows,
                           doubles_bits(lane_at_most(lower, doubles_splat(block->batch->limit))));
        } else {
            store_gaps(block, rows, &posed, &gap);
        }
        leave_rows(block, rows, ~(gap.sure & doubles_bits(posed.plain)));
    }
}

/* Adds the rows that the separating axes leave open to `open`. */
static void judge_box_rows(const row_block *block, const row_list *list, row_list *open)
{
    for (unsigned at = 0; at < list->count; at += DOUBLE_LANES) {
        const row_index *rows = list->rows + at;
        posed_lanes posed;
        pose_rows(block, rows, &posed);
        const box_verdict verdict = judge_boxes(&posed.pair);
        const doubles reach = posed.rounding + block->batch->limit, zero = doubles_splat(0);
        const double_mask meet = verdict.meet & lane_at_most(zero, reach);
        const double_mask apart =
            lane_less(lane_max(reach, zero) + posed.pair.error, verdict.lower);
        store_verdicts(block, rows, doubles_bits(meet));
        const unsigned present = list->count - at < DOUBLE_LANES ? list->count - at : DOUBLE_LANES;
        FOR_EACH_BIT (lane, first_bits(present) & ~doubles_bits((meet | apart) & posed.plain))
            open->rows[open->count++] = rows[lane];
    }
}

typedef struct search_group {
    posed_lanes posed;
    gjk_lanes gjk;
    doubles scale;
} search_group;

typedef struct search_chunk {
    search_group groups[GROUPS];
    /* For each side: directions, which become support points. */
    double x[2][CHUNK], y[2][CHUNK], z[2][CHUNK];
    const convex_body *bodies[2][CHUNK];
    core_gap overlaps[CHUNK];
    uint32_t live, overlapping; /* A bit for each row. */
} search_chunk;

LANE_INLINE void ask_for_supports(search_chunk *chunk, unsigned at)
{
    const search_group *group = &chunk->groups[at / DOUBLE_LANES];
    const dvec3 directions[2] = {group->gjk.direction,
                                 negated(projected(group->gjk.direction, group->posed.pair.axes))};
    for (int side = 0; side < 2; side++) {
        doubles_store(chunk->x[side] + at, directions[side].x);
        doubles_store(chunk->y[side] + at, directions[side].y);
        doubles_store(chunk->z[side] + at, directions[side].z);
    }
}

LANE_INLINE void find_supports(search_chunk *chunk)
{
    FOR_EACH_BIT (i, chunk->live) {
        for (int side = 0; side < 2; side++) {
            const vec3 direction = {chunk->x[side][i], chunk->y[side][i], chunk->z[side][i]};
            const vec3 point = core_support(chunk->bodies[side][i], direction);
            chunk->x[side][i] = point.x;
            chunk->y[side][i] = point.y;
            chunk->z[side][i] = point.z;
        }
    }
}

LANE_INLINE dvec3 found_support(const search_chunk *chunk, int side, unsigned at)
{
    return (dvec3){doubles_load(chunk->x[side] + at), doubles_load(chunk->y[side] + at),
                   doubles_load(chunk->z[side] + at)};
}

LANE_INLINE void start_group(const row_block *block, const row_index *rows, unsigned at,
                             bool with_points, search_chunk *chunk)
{
    search_group *group = &chunk->groups[at / DOUBLE_LANES];
    posed_lanes *posed = &group->posed;
    pose_rows(block, rows + at, posed);
    double curves[DOUBLE_LANES];
    for (unsigned lane = 0; lane < DOUBLE_LANES; lane++) {
        const convex_body *a = body_of(block_shape(block, 0, rows[at + lane]));
        const convex_body *b = body_of(block_shape(block, 1, rows[at + lane]));
        chunk->bodies[0][at + lane] = a;
        chunk->bodies[1][at + lane] = b;
        curves[lane] = a->curve_tolerance + b->curve_tolerance;
    }
    gjk_lanes *g = &group->gjk;
    const doubles scale = 1.0 / (posed->core_radii + posed->offset + 1e-150);
    const doubles reach = posed->rounding + block->batch->limit;
    group->scale = scale;
    g->direction = unit_or_up(posed->pair.origin);
    g->cutoff = (reach + 2.0 * posed->pair.error) * scale;
    g->enough =
        (with_points ? posed->pair.touching : lane_max(posed->pair.touching, reach)) * scale;
    g->tolerance = (posed->pair.touching + doubles_load(curves)) * scale;
    g->live = with_points ? posed->plain : posed->plain & lane_at_most(doubles_splat(0), reach);
    chunk->live |= doubles_bits(g->live) << at;
    ask_for_supports(chunk, at);
}

LANE_INLINE void advance_group(search_chunk *chunk, unsigned at, int round, bool with_points)
{
    search_group *group = &chunk->groups[at / DOUBLE_LANES];
    gjk_lanes *g = &group->gjk;
    const pair_lanes *pair = &group->posed.pair;
    const dvec3 on_a = found_support(chunk, 0, at);
    const dvec3 on_b = add(combined(found_support(chunk, 1, at), pair->axes), pair->origin);
    const dvec3 newest = scaled(sub(on_b, on_a), group->scale);
    if (round == 0)
        gjk_begin(g, newest, on_a, with_points);
    else
        gjk_advance(g, newest, on_a, round, with_points);
    if (with_points) {
        FOR_EACH_BIT (lane, g->near & chunk->live >> at) {
            read_simplex(g, lane, &chunk->overlaps[at + lane]);
            chunk->overlapping |= 1U << (at + lane);
        }
    }
    chunk->live &= ~((first_bits(DOUBLE_LANES) & ~doubles_bits(g->live)) << at);
    ask_for_supports(chunk, at);
}

static carom_status finish_overlap(const row_block *block, size_t row, search_chunk *chunk,
                                   unsigned i)
{
    const search_group *group = &chunk->groups[i / DOUBLE_LANES];
    const unsigned lane = i % DOUBLE_LANES;
    const shape_pair pair = pair_in_lane(block, &group->posed, lane, row);
    const difference d = {{body_of(pair.a), body_of(pair.b), &pair.b_to_a, pair.error},
                          doubles_lane(group->scale, lane),
                          doubles_lane(group->gjk.enough, lane),
                          doubles_lane(group->gjk.tolerance, lane)};
    TRY(KERNEL(crm_measure_overlap)(&d, doubles_lane(group->gjk.cutoff, lane), -INFINITY,
                                    &chunk->overlaps[i]));
    pair_answer answer = {.found = {gap_of_bodies(&d, &chunk->overlaps[i]), NO_SITE, NO_SITE}};
    answer.deepest = middle_of(&answer.found.gap);
    const carom_separation separation = crm_publish(&pair, &answer, block->batch->limit);
    crm_store_separation(&block->batch->columns, block->begin + row, &separation);
    return CAROM_OK;
}

LANE_INLINE carom_status search_rows(const row_block *block, const row_index *rows, unsigned count,
                                     bool with_points)
{
    search_chunk chunk;
    chunk.live = chunk.overlapping = 0;
    for (unsigned at = 0; at < count; at += DOUBLE_LANES)
        start_group(block, rows, at, with_points, &chunk);
    find_supports(&chunk);
    for (unsigned at = 0; at < count; at += DOUBLE_LANES) advance_group(&chunk, at, 0, with_points);
    for (int round = 1; round < MAX_GJK_ROUNDS && chunk.live; round++) {
        find_supports(&chunk);
        for (uint32_t waiting = chunk.live; waiting;) {
            const unsigned at = (unsigned)__builtin_ctz(waiting) / DOUBLE_LANES * DOUBLE_LANES;
            waiting &= ~(first_bits(DOUBLE_LANES) << at);
            advance_group(&chunk, at, round, with_points);
        }
    }

    for (unsigned at = 0; at < count; at += DOUBLE_LANES) {
        const search_group *group = &chunk.groups[at / DOUBLE_LANES];
        const gjk_lanes *g = &group->gjk;
        leave_rows(block, rows + at, ~(g->beyond | g->converged | g->near));
        if (!with_points) {
            store_verdicts(block, rows + at, ~g->beyond);
            continue;
        }
        const doubles unit = 1.0 / group->scale;
        const gap_lanes cores = {g->normal, g->point_a, g->upper * unit, g->lower * unit, 0};
        store_gaps(block, rows + at, &group->posed, &cores);
    }
    FOR_EACH_BIT (i, chunk.overlapping)
        if (i < count) TRY(finish_overlap(block, rows[i], &chunk, i));
    return CAROM_OK;
}

static carom_status search_verdicts(const row_block *block, const row_index *rows, unsigned count)
{
    return search_rows(block, rows, count, false);
}

static carom_status search_gaps(const row_block *block, const row_index *rows, unsigned count)
{
    return search_rows(block, rows, count, true);
}

static void sort_rows(const row_block *block, size_t count, row_list lists[PAIRINGS])
{
    for (int kind = 0; kind < PAIRINGS; kind++) lists[kind].count = 0;
    /* The count of the latest list stays in a register, as most rows are like the one before. */
    row_list *list = lists;
    unsigned length = 0;
    for (size_t row = 0; row < count; row++) {
        const carom_shape *a = block_shape(block, 0, row), *b = block_shape(block, 1, row);
        if (!a || !b || a->kind != KIND_CONVEX || b->kind != KIND_CONVEX) {
            block->left[row] = true;
            continue;
        }
        row_list *own = &lists[pairing_of(body_of(a), body_of(b))];
        if (own != list) {
            list->count = length;
            list = own;
            length = list->count;
        }
        list->rows[length++] = (row_index)row;
    }
    list->count = length;
    for (int kind = 0; kind < PAIRINGS; kind++) pad(&lists[kind]);
}

/* Most rows keep these values, and the others overwrite them. */
static void fill_indices(const carom_separation_columns *columns, size_t begin, size_t count)
{
    uint32_t *const indices[] = {columns->part_a, columns->part_b, columns->triangle_a,
                                 columns->triangle_b};
    for (int i = 0; i < 4; i++)
        if (indices[i]) memset(indices[i] + begin, 0xff, count * sizeof(uint32_t));
    if (columns->flags) memset(columns->flags + begin, 0, count * sizeof(uint32_t));
}

static carom_status answer_block(const row_block *block, size_t count)
{
    row_list lists[PAIRINGS];
    sort_rows(block, count, lists);
    fill_indices(&block->batch->columns, block->begin, count);
    solve_closed_forms(block, PAIRING_SEGMENTS, &lists[PAIRING_SEGMENTS]);
    solve_closed_forms(block, PAIRING_BOX_POINT, &lists[PAIRING_BOX_POINT]);
    solve_closed_forms(block, PAIRING_POINT_BOX, &lists[PAIRING_POINT_BOX]);

    row_list *open = &lists[PAIRING_SEARCH];
    const row_list *boxes = &lists[PAIRING_BOXES];
    if (block->batch->collides) {
        judge_box_rows(block, boxes, open);
    } else {
        memcpy(open->rows + open->count, boxes->rows, boxes->count * sizeof(row_index));
        open->count += boxes->count;
    }
    pad(open);
    for (unsigned at = 0; at < open->count; at += CHUNK)
        TRY((block->batch->collides ? search_verdicts : search_gaps)(
            block, open->rows + at, open->count - at < CHUNK ? open->count - at : CHUNK));
    return CAROM_OK;
}

carom_status KERNEL(crm_convex_rows)(const pair_batch *batch, size_t begin, size_t count,
                                     bool *left)
{
    double converted[2][ROWS_AT_ONCE][7];
    row_block block = {.batch = batch, .begin = begin};
    block.left = left;
    for (int side = 0; side < 2; side++) {
        const carom_posed_shapes *given = &batch->sides[side];
        block.shapes[side] = given->shapes ? given->shapes + begin : &given->shape;
        block.shape_masks[side] = given->shapes ? SIZE_MAX : 0;
        block.poses[side] = view_row(given->poses, begin);
        block.pose_strides[side] = given->poses.stride;
        if (given->poses.type == CAROM_F64) continue;
        for (size_t row = 0; row < count; row++)
            view_read(given->poses, begin + row, 7, converted[side][row]);
        block.poses[side] = (const char *)converted[side];
        block.pose_strides[side] = sizeof converted[side][0];
    }
    return answer_block(&block, count);
}
