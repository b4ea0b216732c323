#include "gpu/rows.h"

#include "base/parallel.h"
#include "gpu/shapes.h"

/* Scratch memory follows this, and not the batch. It still fills any card many times over. */
enum { ROWS_PER_LAUNCH = 1 << 21 };

/* A row that is left may take anything from a microsecond to a second. */
enum { LEFT_ROWS_PER_TASK = 16 };

/* What a job's arrays are at one stage. */
typedef struct row_arrays {
    carom_view inputs[MAX_ROW_INPUTS];
    char *outputs[MAX_ROW_OUTPUTS];
} row_arrays;

static row_arrays arrays_in_job(const row_plan *plan)
{
    row_arrays arrays = {0};
    for (int i = 0; plan->inputs[i].view; i++) arrays.inputs[i] = *plan->inputs[i].view;
    for (int i = 0; plan->outputs[i].pointer; i++)
        memcpy(&arrays.outputs[i], plan->outputs[i].pointer, sizeof(char *));
    return arrays;
}

static void put_in_job(const row_plan *plan, const row_arrays *arrays)
{
    for (int i = 0; plan->inputs[i].view; i++) *plan->inputs[i].view = arrays->inputs[i];
    for (int i = 0; plan->outputs[i].pointer; i++)
        memcpy(plan->outputs[i].pointer, &arrays->outputs[i], sizeof(char *));
}

/* Some rows of the batch, from `first` on. */
typedef struct row_chunk {
    const row_plan *plan;
    size_t first;
    uint32_t count;
    row_arrays given, on_gpu;
    uint32_t *left; /* On the host, in order. */
} row_chunk;

static carom_status stage_arrays(gpu_call *call, row_chunk *chunk)
{
    const row_plan *plan = chunk->plan;
    bool held = false;
    chunk->on_gpu = chunk->given;
    for (int i = 0; plan->inputs[i].view; i++) {
        const row_input *input = &plan->inputs[i];
        carom_view *view = &chunk->on_gpu.inputs[i];
        TRY(input->columns
                ? crm_gpu_view(call, view, chunk->count, input->columns, input->name, &held)
                : crm_gpu_view_of_shapes(call, view, chunk->count));
    }
    for (int i = 0; plan->outputs[i].pointer; i++) {
        const row_output *output = &plan->outputs[i];
        if (!chunk->given.outputs[i]) continue;
        TRY(crm_gpu_holds(call, chunk->given.outputs[i], output->bytes < 8 ? output->bytes : 8,
                          output->name, &held));
        if (!held)
            TRY(crm_gpu_scratch(call, chunk->count, output->bytes, &chunk->on_gpu.outputs[i]));
    }
    return CAROM_OK;
}

static carom_status list_left_rows(gpu_call *call, row_chunk *chunk, uint32_t *count)
{
    bool *flags = NULL;
    TRY(HOST_SCRATCH(call, flags, chunk->count));
    TRY(HOST_SCRATCH(call, chunk->left, chunk->count));
    TRY(crm_gpu_fetch(call, flags, chunk->plan->left->rows, chunk->count));
    for (uint32_t row = 0; row < chunk->count; row++)
        if (flags[row]) chunk->left[(*count)++] = row;
    return CAROM_OK;
}

static carom_status gather_input(gpu_call *call, int columns, row_move move, uint32_t count,
                                 carom_view *view)
{
    char *rows = NULL;
    move.spread = (char *)view->data;
    move.stride = view->stride;
    move.bytes = columns ? (size_t)columns * view_number_size(*view) : sizeof(void *);
    if (view->stride == 0) count = 1;
    TRY(crm_gpu_scratch(call, count, move.bytes, &move.packed));
    TRY(crm_host_scratch(call, count, move.bytes, &rows));
    TRY((columns ? crm_gather_rows : crm_gather_shapes)(call->queue, &move, count));
    *view = (carom_view){rows, view->stride ? (ptrdiff_t)move.bytes : 0, view->type};
    return crm_gpu_fetch(call, rows, move.packed, count * move.bytes);
}

static carom_status answer_on_threads(void *data, size_t begin, size_t end)
{
    const row_chunk *chunk = data;
    for (size_t i = begin; i < end; i++) {
        const carom_status status = chunk->plan->answer(chunk->plan->job, i);
        if (status != CAROM_OK)
            return FAIL(status, "row %zu: %s", chunk->first + chunk->left[i], carom_last_error());
    }
    return CAROM_OK;
}

static carom_status answer_left_rows(gpu_call *call, row_chunk *chunk)
{
    const row_plan *plan = chunk->plan;
    uint32_t count = 0;
    row_move move = {0};
    TRY(list_left_rows(call, chunk, &count));
    TRY(SEND(call, move.rows, chunk->left, count));

    row_arrays packed = chunk->on_gpu;
    for (int i = 0; plan->inputs[i].view; i++)
        TRY(gather_input(call, plan->inputs[i].columns, move, count, &packed.inputs[i]));
    for (int i = 0; plan->outputs[i].pointer; i++)
        if (packed.outputs[i])
            TRY(crm_host_scratch(call, count, plan->outputs[i].bytes, &packed.outputs[i]));
    put_in_job(plan, &packed);
    TRY(crm_parallel_for(call->context, count, LEFT_ROWS_PER_TASK, answer_on_threads, chunk));

    for (int i = 0; plan->outputs[i].pointer; i++) {
        if (!packed.outputs[i]) continue;
        move.spread = chunk->on_gpu.outputs[i];
        move.bytes = plan->outputs[i].bytes;
        move.stride = (ptrdiff_t)move.bytes;
        TRY(crm_gpu_send(call, packed.outputs[i], count, move.bytes, &move.packed));
        TRY(crm_scatter_rows(call->queue, &move, count));
    }
    return CAROM_OK;
}

static carom_status answer_chunk(gpu_call *call, row_chunk *chunk)
{
    const row_plan *plan = chunk->plan;
    TRY(stage_arrays(call, chunk));
    put_in_job(plan, &chunk->on_gpu);
    TRY(FILLED(call, plan->left->rows, chunk->count + 1, false));
    plan->left->any = plan->left->rows + chunk->count;
    TRY(plan->launch(call, plan->job, chunk->count));

    bool any_left = true;
    TRY(crm_gpu_fetch(call, &any_left, plan->left->any, sizeof any_left));
    if (any_left) TRY(answer_left_rows(call, chunk));
    for (int i = 0; plan->outputs[i].pointer; i++)
        if (chunk->on_gpu.outputs[i] != chunk->given.outputs[i])
            TRY(crm_cuda_copy(call->queue, chunk->given.outputs[i], chunk->on_gpu.outputs[i],
                              chunk->count * plan->outputs[i].bytes));
    return CAROM_OK;
}

carom_status crm_gpu_rows(carom_context *context, const row_plan *plan, size_t count)
{
    const row_arrays whole = arrays_in_job(plan);
    for (size_t first = 0; first < count; first += ROWS_PER_LAUNCH) {
        const size_t rows = count - first < ROWS_PER_LAUNCH ? count - first : ROWS_PER_LAUNCH;
        row_chunk chunk = {.plan = plan, .first = first, .count = (uint32_t)rows, .given = whole};
        for (int i = 0; plan->inputs[i].view; i++)
            chunk.given.inputs[i].data = view_row(whole.inputs[i], first);
        for (int i = 0; plan->outputs[i].pointer; i++)
            if (whole.outputs[i]) chunk.given.outputs[i] += first * plan->outputs[i].bytes;
        gpu_call call;
        TRY(crm_gpu_begin(context, &call));
        TRY(crm_gpu_end(&call, answer_chunk(&call, &chunk)));
        TRY(crm_report_progress(context, (double)(first + rows) / (double)count));
    }
    return CAROM_OK;
}
