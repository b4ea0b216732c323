/* The table through which the lower floors reach the GPU. */
#include "gpu/backend.h"

#include "gpu/shapes.h"

static carom_status allocate(carom_context *context, size_t bytes, void **block)
{
    gpu_call call;
    TRY(crm_gpu_begin(context, &call));
    const carom_status status = crm_gpu_end(&call, crm_gpu_keep(&call, bytes, 1, block));
    if (status == CAROM_OK) return status;
    carom_free(*block);
    *block = NULL;
    return status;
}

static carom_status copy(carom_context *context, void *to, const void *from, size_t bytes)
{
    gpu_call call;
    TRY(crm_gpu_begin(context, &call));
    return crm_gpu_end(&call, crm_cuda_copy(call.queue, to, from, bytes));
}

static carom_status send_shape(carom_context *context, const carom_shape *shape,
                               const carom_shape **handle)
{
    gpu_call call;
    const resident_shape *resident = NULL;
    TRY(crm_gpu_begin(context, &call));
    TRY(crm_gpu_end(&call, crm_gpu_resident(&call, shape, &resident)));
    *handle = (const carom_shape *)resident;
    return CAROM_OK;
}

static carom_status expect_host(carom_context *context, const void *address, const char *name)
{
    int device = HOST_MEMORY;
    if (address) TRY(crm_cuda_locate(context->card.queue, address, &device));
    if (device == HOST_MEMORY) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "%s is on the GPU, but this query runs only on the CPU", name);
}

static carom_status fill_true(gpu_call *call, bool *verdicts, size_t count)
{
    bool held = false;
    TRY(crm_gpu_holds(call, verdicts, 1, "collides", &held));
    if (held) return crm_cuda_fill(call->queue, verdicts, true, count);
    memset(verdicts, true, count);
    return CAROM_OK;
}

static void set_true(carom_context *context, bool *verdicts, size_t count)
{
    char message[MESSAGE_CAPACITY];
    memcpy(message, carom_last_error(), sizeof message);
    gpu_call call;
    if (crm_gpu_begin(context, &call) || crm_gpu_end(&call, fill_true(&call, verdicts, count)))
        crm_set_error("%s; the verdicts could not be set to true either", message);
}

carom_status crm_gpu_send_list(gpu_call *call, void *list, size_t item_size)
{
    const raw_list own = raw_list_at(list);
    raw_list sent = {.count = own.count};
    TRY(crm_gpu_keep(call, own.count, item_size, &sent.items));
    const carom_status status = crm_gpu_fetch(call, sent.items, own.items, own.count * item_size);
    memcpy(list, &sent, sizeof sent);
    carom_free(own.items);
    return status;
}

static carom_status send_list(carom_context *context, void *list, size_t item_size)
{
    gpu_call call;
    TRY(crm_gpu_begin(context, &call));
    return crm_gpu_end(&call, crm_gpu_send_list(&call, list, item_size));
}

const gpu_backend *crm_gpu_backend(void)
{
    static const gpu_backend backend = {.open = crm_cuda_open,
                                        .allocate = allocate,
                                        .release = crm_gpu_release,
                                        .copy = copy,
                                        .shape = send_shape,
                                        .expect_host = expect_host,
                                        .set_true = set_true,
                                        .points = crm_gpu_points,
                                        .field_points = crm_gpu_field_points,
                                        .pairs = crm_gpu_pairs,
                                        .features = crm_gpu_features,
                                        .poses = crm_gpu_poses,
                                        .fill_tiles = crm_gpu_fill_tiles,
                                        .boxes = crm_gpu_boxes,
                                        .move_surface = crm_gpu_move_surface,
                                        .fetch_surface = crm_gpu_fetch_surface,
                                        .surface_impacts = crm_gpu_surface_impacts,
                                        .send_list = send_list};
    return &backend;
}
