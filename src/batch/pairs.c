/* Batches of pairs. */
#include "base/memory.h"
#include "base/options.h"
#include "base/parallel.h"
#include "batch/pair_rows.h"
#include "query/contact/contacts.h"
#include "query/distance/estimate.h"

enum { SLOW_ROWS_PER_TASK = 4 };

static carom_status read_sides(const carom_posed_shapes *a, const carom_posed_shapes *b,
                               size_t count, pair_batch *batch)
{
    TRY(read_posed_shapes(a, "a", count, &batch->sides[0]));
    return read_posed_shapes(b, "b", count, &batch->sides[1]);
}

static carom_status pair_in_row(const pair_batch *batch, size_t row, shape_pair *pair)
{
    const carom_pose poses[2] = {pose_in_row(&batch->sides[0], row),
                                 pose_in_row(&batch->sides[1], row)};
    const carom_status status = crm_pair_from(shape_in_row(&batch->sides[0], row), &poses[0],
                                              shape_in_row(&batch->sides[1], row), &poses[1], pair);
    return status == CAROM_OK ? status : FAIL(status, "row %zu: %s", row, carom_last_error());
}

void crm_store_separation(const carom_separation_columns *columns, size_t row,
                          const carom_separation *separation)
{
#define STORE(field)                                                                               \
    if (columns->field) columns->field[row] = separation->field
    STORE(distance);
    STORE(lower);
    STORE(upper);
    STORE(normal);
    STORE(point_a);
    STORE(point_b);
    STORE(deepest);
    STORE(part_a);
    STORE(part_b);
    STORE(triangle_a);
    STORE(triangle_b);
    STORE(flags);
    STORE(u);
    STORE(v);
#undef STORE
}

static carom_status answer_row(const pair_batch *batch, size_t row)
{
    shape_pair pair;
    TRY(pair_in_row(batch, row, &pair));
    if (batch->collides) return crm_pair_collides(&pair, batch->limit, NULL, &batch->collides[row]);
    carom_separation separation;
    TRY(crm_pair_separation(&pair, batch->limit, NULL, &separation));
    crm_store_separation(&batch->columns, row, &separation);
    return CAROM_OK;
}

static carom_status answer_rows(void *data, size_t begin, size_t end)
{
    const pair_batch *batch = data;
    for (size_t first = begin; first < end; first += ROWS_AT_ONCE) {
        const size_t count = end - first < ROWS_AT_ONCE ? end - first : ROWS_AT_ONCE;
        bool left[ROWS_AT_ONCE] = {false};
        TRY(ACTIVE_KERNEL(crm_convex_rows)(batch, first, count, left));
        for (const bool *row = left; (row = memchr(row, true, count - (size_t)(row - left))); row++)
            TRY(answer_row(batch, first + (size_t)(row - left)));
    }
    return CAROM_OK;
}

/* Goes by a sample, since it affects only how evenly the threads share the work. */
static size_t rows_per_task(const pair_batch *batch, size_t count)
{
    enum { SAMPLES = 8 };
    for (size_t i = 0; i < 2 * SAMPLES && count > 0; i++) {
        const carom_shape *shape = shape_in_row(&batch->sides[i % 2], i / 2 * count / SAMPLES);
        if (shape && !shape_is_convex(shape)) return SLOW_ROWS_PER_TASK;
    }
    return 2 * ROWS_AT_ONCE;
}

carom_status carom_collide_batch(carom_context *context, const carom_posed_shapes *a,
                                 const carom_posed_shapes *b, size_t count, double margin,
                                 bool *collides)
{
    if (count > 0) REQUIRE(collides);
    pair_batch batch = {.limit = margin, .collides = collides};
    carom_status status = read_sides(a, b, count, &batch);
    if (status == CAROM_OK) status = crm_check_limit(margin, "margin");
    if (status == CAROM_OK)
        status =
            crm_parallel_for(context, count, rows_per_task(&batch, count), answer_rows, &batch);
    for (size_t i = 0; status != CAROM_OK && i < count; i++) collides[i] = true;
    return status;
}

carom_status carom_distance_batch(carom_context *context, const carom_posed_shapes *a,
                                  const carom_posed_shapes *b, size_t count, double cutoff,
                                  const carom_separation_columns *columns)
{
    REQUIRE(columns);
    pair_batch batch = {.limit = cutoff};
    TRY(read_sides(a, b, count, &batch));
    TRY(crm_check_limit(cutoff, "cutoff"));
    TRY(READ_OPTIONS(carom_separation_columns, columns, &batch.columns));
    return crm_parallel_for(context, count, rows_per_task(&batch, count), answer_rows, &batch);
}

static carom_status collect_row(const pair_batch *batch, size_t row, carom_contact_list *list)
{
    shape_pair pair;
    TRY(pair_in_row(batch, row, &pair));
    const size_t first = list->count;
    TRY(pair_contacts(&pair, batch->limit, list));
    for (size_t i = first; i < list->count; i++) list->items[i].row = row;
    return CAROM_OK;
}

/* The verdicts of convex rows come side by side, and spare those that are apart any more work. */
static carom_status collect_rows(void *data, size_t begin, size_t end, void *found)
{
    for (size_t first = begin; first < end; first += ROWS_AT_ONCE) {
        const size_t count = end - first < ROWS_AT_ONCE ? end - first : ROWS_AT_ONCE;
        bool left[ROWS_AT_ONCE] = {false}, collides[ROWS_AT_ONCE] = {false};
        pair_batch rest = *(const pair_batch *)data;
        rest.collides = collides;
        for (carom_posed_shapes *side = rest.sides; side < rest.sides + 2; side++) {
            side->poses.data = view_row(side->poses, first);
            if (side->shapes) side->shapes += first;
        }
        TRY(ACTIVE_KERNEL(crm_convex_rows)(&rest, 0, count, left));
        uint16_t rows[ROWS_AT_ONCE] = {0};
        size_t wanted = 0;
        for (size_t i = 0; i < count; i++) {
            rows[wanted] = (uint16_t)i;
            wanted += left[i] | collides[i];
        }
        for (size_t i = 0; i < wanted; i++) TRY(collect_row(data, first + rows[i], found));
    }
    return CAROM_OK;
}

carom_status carom_contacts_batch(carom_context *context, const carom_posed_shapes *a,
                                  const carom_posed_shapes *b, size_t count, double margin,
                                  carom_contact_list *contacts)
{
    REQUIRE(contacts);
    contacts->count = 0;
    pair_batch batch = {.limit = margin};
    TRY(read_sides(a, b, count, &batch));
    TRY(crm_check_contact_margin(margin));
    const size_t usual = rows_per_task(&batch, count);
    /* The contacts of two meshes can take so long that the caller must be asked after each. */
    const size_t grain = usual == SLOW_ROWS_PER_TASK ? 1 : usual;
    const carom_status status =
        PARALLEL_LIST(context, count, grain, collect_rows, &batch, contacts);
    if (status != CAROM_OK) contacts->count = 0;
    return status;
}

typedef struct estimate_batch {
    pair_batch rows;
    carom_budget budget;
    carom_estimate *estimates;
} estimate_batch;

static carom_status estimate_rows(void *data, size_t begin, size_t end)
{
    const estimate_batch *batch = data;
    for (size_t row = begin; row < end; row++) {
        shape_pair pair;
        TRY(pair_in_row(&batch->rows, row, &pair));
        TRY(crm_estimate_gap(&pair, batch->rows.limit, batch->budget, &batch->estimates[row]));
    }
    return CAROM_OK;
}

carom_status carom_estimate_gap_batch(carom_context *context, const carom_posed_shapes *trees,
                                      const carom_posed_shapes *others, size_t count, double margin,
                                      const carom_budget *budget, carom_estimate *estimates)
{
    if (count > 0) REQUIRE(estimates);
    for (size_t i = 0; i < count; i++) estimates[i] = (carom_estimate){.collides = true};
    estimate_batch batch = {.rows.limit = margin, .estimates = estimates};
    TRY(read_sides(trees, others, count, &batch.rows));
    TRY(crm_read_budget(margin, budget, &batch.budget));
    return crm_parallel_for(context, count, ROWS_AT_ONCE / 4, estimate_rows, &batch);
}
