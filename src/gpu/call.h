/* One call's use of a GPU: its scratch memory, and the caller's arrays as kernels see them. */
#ifndef CAROM_GPU_CALL_H
#define CAROM_GPU_CALL_H

#include "base/context.h"
#include "base/memory.h"
#include "gpu/runtime.h"

typedef struct gpu_call {
    carom_context *context;
    gpu_queue queue;
    int outer_device;
    LIST(void *) scratch, host_scratch;
} gpu_call;

carom_status crm_gpu_begin(carom_context *context, gpu_call *call);

/* The same without a context. */
carom_status crm_gpu_begin_on(int device, gpu_call *call);

/* Waits for the work, and frees the scratch. Returns the first failure, of which `status` may be
 * one. */
carom_status crm_gpu_end(gpu_call *call, carom_status status);

/* Room that lasts until the call ends, on the GPU or on the host. `address` is a pointer's. */
carom_status crm_gpu_scratch(gpu_call *call, size_t count, size_t item_size, void *address);
carom_status crm_host_scratch(gpu_call *call, size_t count, size_t item_size, void *address);

#define SCRATCH(call, pointer, count) crm_gpu_scratch(call, count, sizeof *(pointer), &(pointer))
#define HOST_SCRATCH(call, pointer, count)                                                         \
    crm_host_scratch(call, count, sizeof *(pointer), &(pointer))

/* Scratch with every byte set, and scratch with a copy of the host's items. */
carom_status crm_gpu_filled(gpu_call *call, size_t count, size_t item_size, int byte,
                            void *address);
carom_status crm_gpu_send(gpu_call *call, const void *items, size_t count, size_t item_size,
                          void *address);

#define FILLED(call, pointer, count, byte)                                                         \
    crm_gpu_filled(call, count, sizeof *(pointer), byte, &(pointer))
#define SEND(call, pointer, items, count)                                                          \
    crm_gpu_send(call, items, count, sizeof *(pointer), &(pointer))

carom_status crm_gpu_sorting(gpu_call *call, uint32_t count, gpu_sorting *arrays);

/* Frees the GPU's scratch but for the first `kept` blocks. Work in the queue may still use it. */
carom_status crm_gpu_rewind(gpu_call *call, size_t kept);

/* Copies, and waits. */
carom_status crm_gpu_fetch(gpu_call *call, void *to, const void *from, size_t bytes);

/* A block that outlasts the call, for carom_free(). */
carom_status crm_gpu_keep(gpu_call *call, size_t count, size_t item_size, void *address);
void crm_gpu_release(void *block);

/* Tells whether a caller's array is on the call's GPU. It refuses one that is on another, or that
 * is there and not aligned. */
carom_status crm_gpu_holds(gpu_call *call, const void *address, size_t alignment, const char *name,
                           bool *holds);

/* Replaces a view of some rows by one on the GPU, unless it is there already; `*held` tells. */
carom_status crm_gpu_view(gpu_call *call, carom_view *view, size_t count, int columns,
                          const char *name, bool *held);

/* Gives a LIST the items that a kernel is about to write, and the address at which to write them.
 * They stay on the GPU if `held`. Otherwise crm_gpu_finish_list() brings them to the host. */
carom_status crm_gpu_start_list(gpu_call *call, void *list, size_t count, size_t item_size,
                                bool held, void *address);
carom_status crm_gpu_finish_list(gpu_call *call, void *list, size_t item_size, const void *written);

#endif
