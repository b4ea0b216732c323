/* Batches of arrangements of a scene. */
#include "base/options.h"
#include "batch/pair_rows.h"
#include "scene/arrangement.h"
#include "scene/body_pair.h"
#include "scene/watch.h"

/* Counted in bodies to place and pairs to measure, with an allowance for each arrangement. */
enum { WORK_PER_TASK = 128, ROW_WORK = 8, CONCAVE_PAIR_WORK = 16 };

typedef struct arrangement_batch arrangement_batch;
typedef carom_status item_answer(const arrangement_batch *batch, arrangement *own, pace *steps,
                                 size_t item);

/* An *item* is a row of the output: an arrangement, or one chosen pair in one. */
struct arrangement_batch {
    arrangement_plan plan;
    item_answer *answer;
    double limit; /* The margin, or the cutoff. */
    const carom_body_pair *chosen;
    size_t chosen_count;
    bool *collides;
    carom_body_pair *closest;
    carom_separation_columns columns;
    watch shared;
};

static carom_status answer_collide(const arrangement_batch *batch, arrangement *own, pace *steps,
                                   size_t item)
{
    double margin = batch->limit, reach = scalar_max(margin, 0);
    paced_visitor visitor = {steps, crm_stop_at_collision, &margin};
    TRY(crm_visit_arranged(own, &reach, crm_visit_paced, &visitor));
    batch->collides[item] = reach < 0;
    return CAROM_OK;
}

static carom_status answer_closest(const arrangement_batch *batch, arrangement *own, pace *steps,
                                   size_t item)
{
    closest_search best = closest_within(batch->limit);
    double reach = scalar_max(batch->limit, 0);
    paced_visitor visitor = {steps, crm_keep_closest, &best};
    TRY(crm_visit_arranged(own, &reach, crm_visit_paced, &visitor));
    if (batch->closest) batch->closest[item] = best.gap.bodies;
    crm_store_separation(&batch->columns, item, &best.gap.separation);
    return CAROM_OK;
}

static carom_status answer_chosen(const arrangement_batch *batch, arrangement *own, pace *steps,
                                  size_t item)
{
    if (batch->chosen_count == 0) return CAROM_OK; /* The poses are still checked. */
    const carom_body_pair *chosen = &batch->chosen[item % batch->chosen_count];
    const body_match pair = {arranged_body(own, chosen->a), arranged_body(own, chosen->b)};
    carom_body_separation gap;
    TRY(crm_measure_bodies(pair, batch->limit, &gap));
    crm_store_separation(&batch->columns, item, &gap.separation);
    return crm_pace_pair(steps, pair);
}

static size_t items_per_arrangement(const arrangement_batch *batch)
{
    return batch->chosen_count > 0 ? batch->chosen_count : 1;
}

static double most_pairs_per_item(const arrangement_batch *batch)
{
    if (batch->answer == answer_chosen) return 1;
    const double movers = (double)batch->plan.given.body_count;
    return scalar_max(movers * ((double)batch->plan.scene->body_count - (movers + 1) / 2), 1);
}

static carom_status answer_range(void *data, size_t begin, size_t end)
{
    arrangement_batch *batch = data;
    const size_t width = items_per_arrangement(batch);
    pace steps = {.shared = &batch->shared,
                  .deep = batch->answer != answer_collide || batch->limit < 0,
                  .step = 1 / most_pairs_per_item(batch)};
    arrangement own;
    carom_status status = crm_arrangement_create(&batch->plan, &own);
    for (size_t i = begin; i < end && status == CAROM_OK; i++) {
        if (i == begin || i % width == 0) status = crm_arrange(&own, i / width);
        steps.done = (double)(i - begin);
        if (status == CAROM_OK) status = batch->answer(batch, &own, &steps, i);
    }
    crm_arrangement_free(&own);
    return status;
}

static carom_status check_chosen(const arrangement_batch *batch)
{
    for (size_t k = 0; k < batch->chosen_count; k++) {
        scene_body *a = NULL, *b = NULL;
        if (crm_find_body(batch->plan.scene, batch->chosen[k].a, &a) != CAROM_OK ||
            crm_find_body(batch->plan.scene, batch->chosen[k].b, &b) != CAROM_OK)
            return FAIL(CAROM_INVALID_INPUT, "pair %zu: %s", k, carom_last_error());
        if (a == b) return FAIL(CAROM_INVALID_INPUT, "pair %zu has the same body twice", k);
    }
    return CAROM_OK;
}

/* Each task places every mover, so a part of an arrangement must have enough pairs to repay that.
 */
static size_t items_per_task(const arrangement_batch *batch)
{
    const scene_body *bodies = batch->plan.scene->bodies.items;
    const size_t placing = ROW_WORK + batch->plan.given.body_count;
    size_t measuring = 0;
    for (size_t k = 0; k < batch->chosen_count; k++) {
        const body_match pair = {&bodies[slot_of(batch->chosen[k].a)],
                                 &bodies[slot_of(batch->chosen[k].b)]};
        measuring += has_concave_shape(pair) ? CONCAVE_PAIR_WORK : 1;
    }
    const size_t parts = measuring / (WORK_PER_TASK + placing),
                 width = items_per_arrangement(batch);
    return parts > 1 ? (width + parts - 1) / parts
                     : width * (1 + WORK_PER_TASK / (placing + measuring));
}

static carom_status run(carom_context *context, const carom_scene *scene,
                        const carom_arrangements *arrangements, size_t count,
                        arrangement_batch *batch)
{
    TRY(crm_check_limit(batch->limit, batch->answer == answer_collide ? "margin" : "cutoff"));
    if (count > SIZE_MAX / 2 / items_per_arrangement(batch))
        return FAIL(CAROM_INVALID_INPUT, "the batch has more rows than memory can hold");
    crm_watch_start(&batch->shared, context, count * items_per_arrangement(batch));
    carom_status status = crm_plan_arrangements(scene, arrangements, count, &batch->plan);
    if (status == CAROM_OK)
        status =
            batch->answer == answer_chosen ? check_chosen(batch) : crm_plan_search(&batch->plan);
    if (status == CAROM_OK)
        status = crm_watched_for(&batch->shared, items_per_task(batch), answer_range, batch);
    crm_arrangement_plan_free(&batch->plan);
    return status;
}

carom_status carom_scene_collide_batch(carom_context *context, const carom_scene *scene,
                                       const carom_arrangements *arrangements, size_t count,
                                       double margin, bool *collides)
{
    if (count > 0) REQUIRE(collides);
    arrangement_batch batch = {.answer = answer_collide, .limit = margin, .collides = collides};
    carom_status status = CAROM_INVALID_INPUT;
    if (arrangements)
        status = run(context, scene, arrangements, count, &batch);
    else
        crm_set_error("arrangements is NULL");
    for (size_t i = 0; status != CAROM_OK && i < count; i++) collides[i] = true;
    return status;
}

carom_status carom_scene_closest_batch(carom_context *context, const carom_scene *scene,
                                       const carom_arrangements *arrangements, size_t count,
                                       double cutoff, carom_body_pair *pairs,
                                       const carom_separation_columns *columns)
{
    REQUIRE(arrangements);
    REQUIRE(columns);
    arrangement_batch batch = {.answer = answer_closest, .limit = cutoff, .closest = pairs};
    TRY(READ_OPTIONS(carom_separation_columns, columns, &batch.columns));
    return run(context, scene, arrangements, count, &batch);
}

carom_status carom_scene_measure_batch(carom_context *context, const carom_scene *scene,
                                       const carom_arrangements *arrangements, size_t count,
                                       const carom_body_pair *pairs, size_t pair_count,
                                       double cutoff, const carom_separation_columns *columns)
{
    if (pair_count > 0) REQUIRE(pairs);
    REQUIRE(columns);
    arrangement_batch batch = {
        .answer = answer_chosen, .limit = cutoff, .chosen = pairs, .chosen_count = pair_count};
    TRY(READ_OPTIONS(carom_separation_columns, columns, &batch.columns));
    return run(context, scene, arrangements, count, &batch);
}
