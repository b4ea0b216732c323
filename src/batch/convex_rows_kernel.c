/* Convex pairs, one in each lane. Rows are first sorted by their pairing, so that the method that
 * answers a row, and with it every bit of the answer, depends on that row alone. */
#include "base/view.h"
#include "batch/row_lists.h"

/* Spheres and capsules need only their axes, and can stay in the world's frame. */
typedef struct posed_rods {
    rod_lanes core;
    dvec3 position;
    doubles rounding;
    double_mask plain;
} posed_rods;

LANE_INLINE posed_rods pose_rods(const row_block *block, int side, lane_rows rows)
{
    const side_lanes own = load_side(block, side, rows);
    const doubles twice = 2.0 / square_of(own.rotation);
    dvec3 axes[3];
    axes_of(own.rotation, twice, axes);
    return (posed_rods){
        {axes[2], own.half.z}, own.position, own.rounding, pose_is_plain(&own, twice)};
}

LANE_INLINE void finish_rods(const row_block *block, lane_rows rows, const posed_rods *a,
                             const posed_rods *b, rod_bridge bridge)
{
    const dvec3 offset = sub(b->position, a->position);
    const doubles halves = a->core.half + b->core.half, rounding = a->rounding + b->rounding;
    const doubles error = SHAPE_ERROR * (halves + rounding) + OFFSET_ERROR * taxicab(offset);
    distance_lanes gap =
        gap_across(a->core, b->core, offset, bridge, FLAT_TOLERANCE * halves + error);
    gap.on_a = add(gap.on_a, a->position);
    store_world_gaps(block, rows, gap, a->rounding, rounding, error);
    leave_rows(block, rows.listed, ~(gap.sure & doubles_bits(a->plain & b->plain)));
}

LANE_INLINE void solve_rod_chunk(const row_block *block, const row_index *rows, unsigned count,
                                 bool in_order)
{
    posed_rods rods[2][GROUPS];
    rod_bridge bridges[GROUPS];
    const posed_rods *a = rods[0], *b = rods[1];
    for (unsigned at = 0, i = 0; at < count; at += DOUBLE_LANES, i++)
        for (int side = 0; side < 2; side++)
            rods[side][i] = pose_rods(block, side, (lane_rows){rows + at, in_order});
    for (unsigned at = 0, i = 0; at < count; at += DOUBLE_LANES, i++)
        bridges[i] = bridge_rods(a[i].core, b[i].core, sub(b[i].position, a[i].position));
    for (unsigned at = 0, i = 0; at < count; at += DOUBLE_LANES, i++)
        finish_rods(block, (lane_rows){rows + at, in_order}, &a[i], &b[i], bridges[i]);
}

static void solve_segments(const row_block *block, const row_list *list)
{
    for (unsigned at = 0; at < list->count; at += CHUNK) {
        const row_index *rows = list->rows + at;
        const unsigned count = chunk_length(list, at);
        /* The list ascends. */
        if (count == CHUNK && rows[CHUNK - 1] == rows[0] + CHUNK - 1)
            solve_rod_chunk(block, rows, CHUNK, true);
        else
            solve_rod_chunk(block, rows, count, false);
    }
}

LANE_INLINE void solve_boxes_and_points(const row_block *block, pairing kind, const row_list *list)
{
    for (const row_index *rows = list->rows; rows < list->rows + list->count;
         rows += DOUBLE_LANES) {
        posed_lanes posed;
        pose_rows(block, rows, &posed);
        store_gaps(block, rows, &posed, closed_form_distance(kind, &posed.pair));
        leave_rows(block, rows, ~doubles_bits(posed.plain));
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

/* Moves the rows that ask only whether two cores overlap from `list` to `signs`. */
static void take_sign_rows(const row_block *block, row_list *list, row_list *signs)
{
    unsigned kept = 0, taken = 0;
    for (unsigned i = 0; i < list->count; i++) {
        const row_index row = list->rows[i];
        const bool plain =
            body_of(block->shapes[0][row])->rounding + body_of(block->shapes[1][row])->rounding ==
            -block->batch->limit;
        list->rows[kept] = signs->rows[taken] = row;
        kept += !plain;
        taken += plain;
    }
    list->count = kept;
    signs->count = taken;
}

static bool is_convex(const carom_shape *shape)
{
    return shape && shape->kind == KIND_CONVEX;
}

static bool has_form(const carom_shape *shape, core_form form)
{
    return is_convex(shape) && body_of(shape)->form == form;
}

static void sort_rows(const row_block *block, size_t count, row_list lists[PAIRINGS])
{
    const carom_shape *const *a = block->shapes[0], *const *b = block->shapes[1];
    for (int kind = 0; kind < PAIRINGS; kind++) lists[kind].count = 0;
    for (size_t row = 0; row < count;) {
        if (!is_convex(a[row]) || !is_convex(b[row])) {
            block->left[row++] = true;
            continue;
        }
        /* Most rows are like the one before. */
        const convex_body *first_a = body_of(a[row]), *first_b = body_of(b[row]);
        row_list *list = &lists[pairing_of(first_a, first_b)];
        row_index *next = list->rows + list->count;
        do {
            *next++ = (row_index)row++;
        } while (row < count && has_form(a[row], first_a->form) && has_form(b[row], first_b->form));
        list->count = (unsigned)(next - list->rows);
    }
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
    for (size_t i = begin; columns->u && i < begin + count; i++) columns->u[i] = -1;
    for (size_t i = begin; columns->v && i < begin + count; i++) columns->v[i] = -1;
}

static carom_status answer_block(const row_block *block, size_t count)
{
    row_list lists[PAIRINGS];
    sort_rows(block, count, lists);
    fill_indices(&block->batch->columns, block->begin, count);
    solve_segments(block, &lists[PAIRING_SEGMENTS]);
    solve_boxes_and_points(block, PAIRING_BOX_POINT, &lists[PAIRING_BOX_POINT]);
    solve_boxes_and_points(block, PAIRING_POINT_BOX, &lists[PAIRING_POINT_BOX]);

    row_list *open = &lists[PAIRING_SEARCH];
    const row_list *boxes = &lists[PAIRING_BOXES];
    if (block->batch->collides) {
        row_list signs;
        take_sign_rows(block, open, &signs);
        pad(&signs);
        KERNEL(crm_search_signs)(block, &signs);
        judge_box_rows(block, boxes, open);
    } else {
        memcpy(open->rows + open->count, boxes->rows, boxes->count * sizeof(row_index));
        open->count += boxes->count;
    }
    pad(open);
    return KERNEL(crm_search_gaps)(block, open);
}

carom_status KERNEL(crm_convex_rows)(const pair_batch *batch, size_t begin, size_t count,
                                     bool *left)
{
    double converted[2][ROWS_AT_ONCE][7];
    const carom_shape *repeated[2][ROWS_AT_ONCE];
    row_block block = {.batch = batch, .begin = begin};
    block.left = left;
    for (int side = 0; side < 2; side++) {
        const carom_posed_shapes *given = &batch->sides[side];
        for (size_t row = 0; !given->shapes && row < count; row++)
            repeated[side][row] = given->shape;
        block.shapes[side] = given->shapes ? given->shapes + begin : repeated[side];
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
