/* A context's GPU, if it has one, and the public helpers for its memory. */
#include "carom/gpu.h"

#include "base/context.h"

#include <string.h>

const gpu_backend *crm_gpu_of(const carom_context *context)
{
    return context ? context->gpu : NULL;
}

void crm_set_true(carom_context *context, bool *verdicts, size_t count)
{
    if (count == 0) return;
    if (crm_gpu_of(context))
        context->gpu->set_true(context, verdicts, count);
    else
        memset(verdicts, true, count);
}

carom_status crm_expect_host(carom_context *context, const void *address, const char *name)
{
    return crm_gpu_of(context) ? context->gpu->expect_host(context, address, name) : CAROM_OK;
}

static carom_status expect_gpu(const carom_context *context)
{
    return crm_gpu_of(context) ? CAROM_OK : FAIL(CAROM_INVALID_INPUT, "the context has no GPU");
}

const char *carom_gpu_name(const carom_context *context)
{
    return crm_gpu_of(context) ? context->card.name : NULL;
}

carom_status carom_gpu_allocate(carom_context *context, size_t bytes, void **block)
{
    REQUIRE(block);
    *block = NULL;
    TRY(expect_gpu(context));
    return context->gpu->allocate(context, bytes, block);
}

carom_status carom_gpu_copy(carom_context *context, void *to, const void *from, size_t bytes)
{
    TRY(expect_gpu(context));
    if (bytes == 0) return CAROM_OK;
    REQUIRE(to);
    REQUIRE(from);
    return context->gpu->copy(context, to, from, bytes);
}

carom_status carom_gpu_shape(carom_context *context, const carom_shape *shape,
                             const carom_shape **handle)
{
    REQUIRE(shape);
    TRY(expect_gpu(context));
    const carom_shape *unwanted = NULL;
    return context->gpu->shape(context, shape, handle ? handle : &unwanted);
}
