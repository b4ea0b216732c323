#include "base/context.h"

#include "base/memory.h"
#include "base/options.h"
#include "base/processors.h"

#include <stdlib.h>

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

    carom_context *made = NULL;
    TRY(ALLOCATE(made, 1));
    *made = (carom_context){.options = chosen};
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
