/* Convex pairs, one in each lane. Rows are first sorted by their pairing, so that the method that
 * answers a row, and with it every bit of the answer, depends on that row alone. */
#include "base/view.h"
#include "batch/row_lists.h"

typedef struct rod_pairs {
    rod_lanes a, b;
    dvec3 position, offset;
    doubles rounding_a, rounding, error, touching;
    double_mask plain;
} rod_pairs;

/* Spheres and capsules need only their axes, and can stay in the world's frame. */
LANE_INLINE void pose_rods(const row_block *block, const row_index *rows, rod_pairs *rods)
{
    const side_lanes a = load_side(block, 0, rows), b = load_side(block, 1, rows);
    const doubles square_a = square_of(a.rotation), square_b = square_of(b.rotation);
    const doubles twice = 2.0 / (square_a * square_b), halves = a.half.z + b.half.z;
    dvec3 axes[3];
    axes_of(a.rotation, twice * square_b, axes);
    rods->a = (rod_lanes){axes[2], a.half.z};
    axes_of(b.rotation, twice * square_a, axes);
    rods->b = (rod_lanes){axes[2], b.half.z};
    rods->position = a.position;
    rods->offset = sub(b.position, a.position);
    rods->rounding_a = a.rounding;
    rods->rounding = a.rounding + b.rounding;
    rods->error = SHAPE_ERROR * (halves + rods->rounding) + OFFSET_ERROR * taxicab(rods->offset);
    rods->touching = FLAT_TOLERANCE * halves + rods->error;
    rods->plain = poses_are_plain(&a, &b, twice);
}

static void solve_segments(const row_block *block, const row_list *list)
{
    for (unsigned first = 0; first < list->count; first += CHUNK) {
        const row_index *rows = list->rows + first;
        const unsigned groups = (chunk_length(list, first) + DOUBLE_LANES - 1) / DOUBLE_LANES;
        rod_pairs rods[GROUPS];
        gap_lanes gaps[GROUPS];
        for (unsigned i = 0; i < groups; i++) pose_rods(block, rows + i * DOUBLE_LANES, &rods[i]);
        for (unsigned i = 0; i < groups; i++)
            gaps[i] = gap_of_segments(rods[i].a, rods[i].b, rods[i].offset, rods[i].touching);
        for (unsigned i = 0; i < groups; i++, rows += DOUBLE_LANES) {
            gaps[i].on_a = add(gaps[i].on_a, rods[i].position);
            store_world_gaps(block, rows, gaps[i], rods[i].rounding_a, rods[i].rounding,
                             rods[i].error);
            leave_rows(block, rows, ~(gaps[i].sure & doubles_bits(rods[i].plain)));
        }
    }
}

LANE_INLINE void solve_boxes_and_points(const row_block *block, pairing kind, const row_list *list)
{
    for (const row_index *rows = list->rows; rows < list->rows + list->count;
         rows += DOUBLE_LANES) {
        posed_lanes posed;
        pose_rows(block, rows, &posed);
        store_gaps(block, rows, &posed, closed_form_gap(kind, &posed.pair));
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
        const bool plain = body_of(block_shape(block, 0, row))->rounding +
                               body_of(block_shape(block, 1, row))->rounding ==
                           -block->batch->limit;
        list->rows[kept] = signs->rows[taken] = row;
        kept += !plain;
        taken += plain;
    }
    list->count = kept;
    signs->count = taken;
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
