#include "gpu/call.h"

#include "base/view.h"

static carom_status begin(carom_context *context, gpu_queue queue, gpu_call *call)
{
    *call = (gpu_call){.context = context, .queue = queue, .outer_device = queue.device};
    return crm_cuda_switch(&call->outer_device);
}

carom_status crm_gpu_begin(carom_context *context, gpu_call *call)
{
    return begin(context, context->card.queue, call);
}

carom_status crm_gpu_begin_on(int device, gpu_call *call)
{
    return begin(NULL, crm_cuda_own_queue(device), call);
}

static carom_status first_of(carom_status earlier, carom_status later)
{
    return earlier != CAROM_OK ? earlier : later;
}

carom_status crm_gpu_rewind(gpu_call *call, size_t kept)
{
    carom_status status = CAROM_OK;
    while (call->scratch.count > kept)
        status = first_of(
            status, crm_cuda_release(call->queue, call->scratch.items[--call->scratch.count]));
    return status;
}

carom_status crm_gpu_end(gpu_call *call, carom_status status)
{
    char message[MESSAGE_CAPACITY];
    if (status != CAROM_OK) memcpy(message, carom_last_error(), sizeof message);
    carom_status ending = crm_gpu_rewind(call, 0);
    ending = first_of(ending, crm_cuda_wait(call->queue));
    ending = first_of(ending, crm_cuda_switch(&call->outer_device));
    for (size_t i = 0; i < call->host_scratch.count; i++) carom_free(call->host_scratch.items[i]);
    carom_free(call->host_scratch.items);
    carom_free(call->scratch.items);
    return status != CAROM_OK ? FAIL(status, "%s", message) : ending;
}

static carom_status allocate(gpu_call *call, size_t count, size_t item_size, size_t extra,
                             void **block)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, item_size, &bytes) || bytes > PTRDIFF_MAX)
        return FAIL(CAROM_OUT_OF_MEMORY,
                    "out of memory: the GPU has no room for %zu items of %zu bytes", count,
                    item_size);
    return crm_cuda_allocate(call->queue, bytes + extra, block);
}

carom_status crm_gpu_scratch(gpu_call *call, size_t count, size_t item_size, void *address)
{
    void *block = NULL;
    TRY(LIST_RESERVE(&call->scratch, 1));
    TRY(allocate(call, count, item_size, 0, &block));
    call->scratch.items[call->scratch.count++] = block;
    memcpy(address, &block, sizeof block);
    return CAROM_OK;
}

carom_status crm_host_scratch(gpu_call *call, size_t count, size_t item_size, void *address)
{
    TRY(LIST_RESERVE(&call->host_scratch, 1));
    void *block = crm_allocate(count, item_size);
    if (!block) return CAROM_OUT_OF_MEMORY;
    call->host_scratch.items[call->host_scratch.count++] = block;
    memcpy(address, &block, sizeof block);
    return CAROM_OK;
}

carom_status crm_gpu_filled(gpu_call *call, size_t count, size_t item_size, int byte, void *address)
{
    void *block = NULL;
    TRY(crm_gpu_scratch(call, count, item_size, &block));
    memcpy(address, &block, sizeof block);
    return crm_cuda_fill(call->queue, block, byte, count * item_size);
}

carom_status crm_gpu_send(gpu_call *call, const void *items, size_t count, size_t item_size,
                          void *address)
{
    void *block = NULL;
    TRY(crm_gpu_scratch(call, count, item_size, &block));
    memcpy(address, &block, sizeof block);
    return count > 0 ? crm_cuda_copy(call->queue, block, items, count * item_size) : CAROM_OK;
}

carom_status crm_gpu_sorting(gpu_call *call, uint32_t count, gpu_sorting *arrays)
{
    for (int i = 0; i < 2; i++) {
        TRY(SCRATCH(call, arrays->keys[i], count));
        TRY(SCRATCH(call, arrays->values[i], count));
    }
    return CAROM_OK;
}

carom_status crm_gpu_fetch(gpu_call *call, void *to, const void *from, size_t bytes)
{
    if (bytes > 0) TRY(crm_cuda_copy(call->queue, to, from, bytes));
    return crm_cuda_wait(call->queue);
}

carom_status crm_gpu_keep(gpu_call *call, size_t count, size_t item_size, void *address)
{
    void *start = NULL;
    TRY(allocate(call, count, item_size, GPU_BLOCK_OFFSET + 1, &start));
    const char *block = (char *)start + GPU_BLOCK_OFFSET;
    memcpy(address, &block, sizeof block);
    return CAROM_OK;
}

/* carom_free() has no status. This fails only if CUDA has ended or the GPU has failed for good,
 * which the next call on it reports. */
void crm_gpu_release(void *block)
{
    char message[MESSAGE_CAPACITY];
    memcpy(message, carom_last_error(), sizeof message);
    int device = HOST_MEMORY;
    carom_status status = crm_cuda_locate(crm_cuda_own_queue(0), block, &device);
    int outer = device;
    if (status == CAROM_OK) status = crm_cuda_switch(&outer);
    if (status == CAROM_OK) {
        status = crm_cuda_release(crm_cuda_own_queue(device), (char *)block - GPU_BLOCK_OFFSET);
        status = first_of(status, crm_cuda_switch(&outer));
    }
    if (status != CAROM_OK) crm_set_error("%s", message);
}

carom_status crm_gpu_holds(gpu_call *call, const void *address, size_t alignment, const char *name,
                           bool *holds)
{
    int device = HOST_MEMORY;
    if (address) TRY(crm_cuda_locate(call->queue, address, &device));
    *holds = device != HOST_MEMORY;
    if (*holds && device != call->queue.device)
        return FAIL(CAROM_INVALID_INPUT, "%s is on cuda:%d, but the context's GPU is cuda:%d", name,
                    device, call->queue.device);
    if (*holds && (uintptr_t)address % alignment != 0)
        return FAIL(CAROM_INVALID_INPUT, "%s is on the GPU, but not aligned to %zu bytes", name,
                    alignment);
    return CAROM_OK;
}

carom_status crm_gpu_view(gpu_call *call, carom_view *view, size_t count, int columns,
                          const char *name, bool *held)
{
    const size_t number = view_number_size(*view), row = (size_t)columns * number;
    TRY(crm_gpu_holds(call, view->data, number, name, held));
    if (*held && view->stride % (ptrdiff_t)number != 0)
        return FAIL(CAROM_INVALID_INPUT,
                    "%s is on the GPU, but its stride is no multiple of %zu bytes", name, number);
    if (*held || count == 0) return CAROM_OK;

    const void *packed = view->data;
    if (view->stride == 0) {
        count = 1;
    } else if (view->stride != (ptrdiff_t)row) {
        char *rows = NULL;
        TRY(crm_host_scratch(call, count, row, &rows));
        for (size_t i = 0; i < count; i++) memcpy(rows + i * row, view_row(*view, i), row);
        packed = rows;
        view->stride = (ptrdiff_t)row;
    }
    return crm_gpu_send(call, packed, count, row, &view->data);
}

carom_status crm_gpu_start_list(gpu_call *call, void *list, size_t count, size_t item_size,
                                bool held, void *address)
{
    raw_list raw = raw_list_at(list);
    /* The caller's earlier work on the stream may be reading the old items. */
    if (raw.items && raw.capacity == 0) TRY(crm_cuda_wait(call->queue));
    if (held) {
        carom_free(raw.items);
        raw = (raw_list){0};
        memcpy(list, &raw, sizeof raw);
        TRY(crm_gpu_keep(call, count, item_size, &raw.items));
        memcpy(address, &raw.items, sizeof raw.items);
    } else {
        TRY(crm_gpu_scratch(call, count, item_size, address));
        if (count > raw.capacity || (raw.items && raw.capacity == 0))
            TRY(crm_grow(&raw.items, &raw.capacity, 0, count, item_size));
    }
    raw.count = count;
    memcpy(list, &raw, sizeof raw);
    return CAROM_OK;
}

carom_status crm_gpu_finish_list(gpu_call *call, void *list, size_t item_size, const void *written)
{
    const raw_list raw = raw_list_at(list);
    return raw.items == written ? CAROM_OK
                                : crm_gpu_fetch(call, raw.items, written, raw.count * item_size);
}
