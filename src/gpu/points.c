/* Points against shapes and level sets, and the nodes of a level set that is being built. */
#include "base/parallel.h"
#include "batch/columns.h"
#include "fit/field.h"
#include "gpu/backend.h"
#include "gpu/rows.h"
#include "gpu/shapes.h"
#include "query/probe.h"

/* Fewer points leave most of a card idle anyway. */
enum { FEWEST_TO_SORT = 4096 };

enum { TILES_PER_LAUNCH = 1 << 14 };

static carom_status launch_points(gpu_call *call, void *job, uint32_t count)
{
    ((point_job *)job)->order = (gpu_sorting){0};
    return crm_measure_points(call->queue, job, count);
}

static carom_status launch_sorted_points(gpu_call *call, void *data, uint32_t count)
{
    point_job *job = data;
    if (count < FEWEST_TO_SORT) return launch_points(call, job, count);
    TRY(crm_gpu_sorting(call, count, &job->order));
    TRY(crm_key_points(call->queue, job, count));
    TRY(crm_cuda_sort(call->queue, &job->order, count,
                      PLACE_BITS + (job->shapes.stride ? SHAPE_BITS : 0)));
    return crm_measure_points(call->queue, job, count);
}

static carom_status answer_point(const void *data, size_t row)
{
    const point_job *job = data;
    const carom_shape *shape = pointer_in_row(job->shapes, row);
    if (!shape) return FAIL(CAROM_INVALID_INPUT, "the shape is NULL");
    const carom_pose pose = view_pose(job->poses, row);
    carom_nearest nearest;
    TRY(carom_signed_distance(shape, &pose, view_vector(job->points, row), &nearest));
    store_nearest(&job->columns, row, nearest);
    return CAROM_OK;
}

carom_status crm_gpu_points(carom_context *context, const carom_posed_shapes *shapes,
                            carom_view points, size_t count, const carom_nearest_columns *columns)
{
    point_job job = {.shapes = crm_view_of_shapes(shapes),
                     .poses = shapes->poses,
                     .points = points,
                     .columns = *columns,
                     .manner = manner_for(columns)};
    const carom_shape *only = shapes->shape;
    const bool walks_trees = !only || (surface_of(only) && only->type != CAROM_LEVEL_SET);
    const row_plan plan = {
        &job,
        &job.left,
        {{&job.shapes, 0, "shapes"}, {&job.poses, 7, "poses"}, {&job.points, 3, "points"}},
        {ROW_OUTPUT(job.columns, distance), ROW_OUTPUT(job.columns, unsigned_distance),
         ROW_OUTPUT(job.columns, gradient), ROW_OUTPUT(job.columns, closest),
         ROW_OUTPUT(job.columns, body), ROW_OUTPUT(job.columns, user),
         ROW_OUTPUT(job.columns, part), ROW_OUTPUT(job.columns, triangle)},
        walks_trees ? launch_sorted_points : launch_points,
        answer_point};
    return crm_gpu_rows(context, &plan, count);
}

static carom_status launch_field_points(gpu_call *call, void *job, uint32_t count)
{
    return crm_judge_field_points(call->queue, job, count);
}

static carom_status answer_field_point(const void *data, size_t row)
{
    const field_point_job *job = data;
    const carom_shape *field = pointer_in_row(job->shapes, row);
    const vec3 point = view_vector(job->points, row);
    TRY(crm_check_point(point));
    job->within[row] = crm_field_within(as_level_set(field), sub(point, field->centre), job->limit);
    return CAROM_OK;
}

carom_status crm_gpu_field_points(carom_context *context, const carom_shape *field,
                                  carom_view points, size_t count, double limit, bool *within)
{
    const carom_posed_shapes side = {.shape = field};
    field_point_job job = {.shapes = crm_view_of_shapes(&side), .points = points, .limit = limit};
    job.within = within;
    const row_plan plan = {&job,
                           &job.left,
                           {{&job.shapes, 0, "shape"}, {&job.points, 3, "points"}},
                           {ROW_OUTPUT(job, within)},
                           launch_field_points,
                           answer_field_point};
    return crm_gpu_rows(context, &plan, count);
}

static carom_status sample_tiles(gpu_call *call, const field_build *build)
{
    const field_grid *grid = &build->parts.grid;
    const uint32_t count = grid->slot_count - FIRST_SLOT;
    node_place *first_nodes = NULL;
    TRY(HOST_SCRATCH(call, first_nodes, count));
    for (size_t tile = 0; tile < tile_count(grid); tile++)
        if (grid->slots[tile] >= FIRST_SLOT)
            first_nodes[grid->slots[tile] - FIRST_SLOT] = first_node_of(grid, tile);

    tile_job job = {.origin = seen_by_source(build, vec3_splat(0)),
                    .cell = grid->cell,
                    .growth = build->growth,
                    .band = build->band};
    TRY(crm_gpu_resident(call, build->source, &job.source));
    TRY(SEND(call, job.first_nodes, first_nodes, count));
    TRY(SCRATCH(call, job.values,
                TILE_NODES * (count < TILES_PER_LAUNCH ? count : TILES_PER_LAUNCH)));
    for (uint32_t done = 0, some = 0; done < count; done += some, job.first_nodes += some) {
        some = count - done < TILES_PER_LAUNCH ? count - done : TILES_PER_LAUNCH;
        TRY(crm_sample_tiles(call->queue, &job, some * TILE_NODES));
        TRY(crm_gpu_fetch(call, grid->stored + FIRST_SLOT + done, job.values,
                          some * sizeof(field_tile)));
        TRY(crm_report_progress(call->context, (double)(done + some) / count));
    }
    return CAROM_OK;
}

carom_status crm_gpu_fill_tiles(field_build *build, bool *filled)
{
    *filled = crm_gpu_takes_points(build->source);
    if (!*filled) return CAROM_OK;
    gpu_call call;
    TRY(crm_gpu_begin(build->context, &call));
    return crm_gpu_end(&call, sample_tiles(&call, build));
}
