#include "base/context.h"

#include "base/memory.h"
#include "base/options.h"

#include <stdlib.h>
#include <string.h>

static carom_status default_threads(uint32_t *threads)
{
    const char *text = getenv("CAROM_THREADS");
    if (!text || !*text) {
        const uint32_t processors = crm_processor_count();
        *threads = processors < CAROM_MAX_THREADS ? processors : CAROM_MAX_THREADS;
        return CAROM_OK;
    }
    char *end = NULL;
    const long count = strtol(text, &end, 10);
    if (*end || count < 1 || count > CAROM_MAX_THREADS)
        return FAIL(CAROM_INVALID_INPUT,
                    "CAROM_THREADS is \"%.40s\", but must be a whole number from 1 to %d", text,
                    CAROM_MAX_THREADS);
    *threads = (uint32_t)count;
    return CAROM_OK;
}

static carom_status open_device(carom_context *context)
{
    const char *name = context->options.device;
    context->options.device = NULL; /* The text is the caller's. */
    if (!name || strcmp(name, "cpu") == 0) return CAROM_OK;
    const size_t digits = strncmp(name, "cuda:", 5) == 0 ? strspn(name + 5, "0123456789") : 0;
    if (strcmp(name, "cuda") != 0 && (digits == 0 || digits > 9 || name[5 + digits]))
        return FAIL(CAROM_INVALID_INPUT,
                    "the device is \"%.40s\", but must be cpu, cuda, or cuda:N for GPU number N",
                    name);
    context->gpu = crm_gpu_backend();
    if (!context->gpu)
        return FAIL(CAROM_DEVICE_ERROR,
                    "the device is %s, but this build of carom has no CUDA; "
                    "build it with the CMake option -DCAROM_CUDA=ON",
                    name);
    context->card.queue =
        (gpu_queue){digits ? (int)strtol(name + 5, NULL, 10) : -1, context->options.stream};
    return context->gpu->open(&context->card);
}

carom_status carom_context_create(const carom_context_options *options, carom_context **context)
{
    REQUIRE(context);
    *context = NULL;
    carom_context_options chosen;
    TRY(READ_OPTIONS(carom_context_options, options, &chosen));
    if (!chosen.enqueue != !chosen.wait)
        return FAIL(CAROM_INVALID_INPUT, "a scheduler needs both enqueue and wait");
    if (chosen.threads > CAROM_MAX_THREADS)
        return FAIL(CAROM_INVALID_INPUT, "%u threads are more than the limit of %d",
                    (unsigned)chosen.threads, CAROM_MAX_THREADS);
    if (chosen.threads == 0) TRY(default_threads(&chosen.threads));

    carom_context opened = {.options = chosen}, *made = NULL;
    TRY(open_device(&opened));
    TRY(ALLOCATE(made, 1));
    *made = opened;
    if (chosen.threads > 1 && !chosen.enqueue &&
        crm_pool_create(chosen.threads - 1, &made->pool) != CAROM_OK) {
        carom_free(made);
        return CAROM_OUT_OF_MEMORY;
    }
    *context = made;
    return CAROM_OK;
}

void carom_context_destroy(carom_context *context)
{
    if (context) crm_pool_destroy(context->pool);
    carom_free(context);
}

uint32_t carom_context_threads(const carom_context *context)
{
    return context ? context->options.threads : 1;
}
