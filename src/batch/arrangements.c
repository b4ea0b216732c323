/* Batches of arrangements of a scene. */
#include "base/options.h"
#include "base/parallel.h"
#include "batch/pair_rows.h"
#include "scene/arrangement.h"
#include "scene/body_pair.h"

/* Counted in bodies to place and pairs to measure, with an allowance for each arrangement. */
enum { WORK_PER_TASK = 128, ROW_WORK = 8 };

typedef struct arrangement_batch arrangement_batch;
typedef carom_status arrangement_answer(const arrangement_batch *batch, arrangement *own,
                                        size_t index);

struct arrangement_batch {
    arrangement_plan plan;
    arrangement_answer *answer;
    double limit; /* The margin, or the cutoff. */
    const carom_body_pair *chosen;
    size_t chosen_count;
    bool *collides;
    carom_body_pair *closest;
    carom_separation_columns columns;
};

static carom_status answer_collide(const arrangement_batch *batch, arrangement *own, size_t index)
{
    double margin = batch->limit, reach = scalar_max(margin, 0);
    TRY(crm_visit_arranged(own, &reach, crm_stop_at_collision, &margin));
    batch->collides[index] = reach < 0;
    return CAROM_OK;
}

static carom_status answer_closest(const arrangement_batch *batch, arrangement *own, size_t index)
{
    closest_search best = closest_within(batch->limit);
    double reach = scalar_max(batch->limit, 0);
    TRY(crm_visit_arranged(own, &reach, crm_keep_closest, &best));
    if (batch->closest) batch->closest[index] = best.gap.bodies;
    crm_store_separation(&batch->columns, index, &best.gap.separation);
    return CAROM_OK;
}

static carom_status answer_chosen(const arrangement_batch *batch, arrangement *own, size_t index)
{
    for (size_t k = 0; k < batch->chosen_count; k++) {
        const body_match pair = {arranged_body(own, batch->chosen[k].a),
                                 arranged_body(own, batch->chosen[k].b)};
        carom_body_gap gap;
        TRY(crm_measure_bodies(pair, batch->limit, &gap));
        crm_store_separation(&batch->columns, index * batch->chosen_count + k, &gap.separation);
    }
    return CAROM_OK;
}

static carom_status answer_range(void *data, size_t begin, size_t end)
{
    const arrangement_batch *batch = data;
    arrangement own;
    carom_status status = crm_arrangement_create(&batch->plan, &own);
    for (size_t i = begin; i < end && status == CAROM_OK; i++) {
        status = crm_arrange(&own, i);
        if (status == CAROM_OK) status = batch->answer(batch, &own, i);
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

static carom_status run(carom_context *context, const carom_scene *scene,
                        const carom_arrangements *arrangements, size_t count,
                        arrangement_batch *batch)
{
    TRY(crm_check_limit(batch->limit, batch->answer == answer_collide ? "margin" : "cutoff"));
    carom_status status = crm_plan_arrangements(scene, arrangements, count, &batch->plan);
    if (status == CAROM_OK)
        status =
            batch->answer == answer_chosen ? check_chosen(batch) : crm_plan_search(&batch->plan);
    const size_t work = ROW_WORK + batch->plan.given.body_count + batch->chosen_count;
    if (status == CAROM_OK)
        status = crm_parallel_for(context, count, 1 + WORK_PER_TASK / work, answer_range, batch);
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
