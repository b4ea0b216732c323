/* The inside of a context. */
#ifndef CAROM_BASE_CONTEXT_H
#define CAROM_BASE_CONTEXT_H

#include "base/pool.h"
#include "carom/context.h"

struct carom_context {
    carom_context_options options; /* With `threads` resolved. */
    thread_pool *pool;             /* NULL with one thread, or with the caller's scheduler. */
};

#endif
