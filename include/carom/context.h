/** @file
 * Threads and progress for long work.
 *
 * Wherever a context is taken, NULL means the calling thread alone. The number of threads never
 * changes a result. */
#ifndef CAROM_CONTEXT_H
#define CAROM_CONTEXT_H

#include "carom/base.h"

CAROM_BEGIN_DECLARATIONS

#define CAROM_MAX_THREADS 1024

/** Threads may share a context. While its pool serves one call, others run on their own threads.
 * A context keeps working in the child of a `fork`. */
typedef struct carom_context carom_context;

/** Does the items from `begin` up to `end` of a job. */
typedef void carom_task(void *job, size_t begin, size_t end);

typedef struct carom_context_options {
    uint32_t size; /**< Set to sizeof(carom_context_options). */
    /** Threads to use, the caller's included. 0 takes the environment variable CAROM_THREADS, or
     * else one for each available processor. On Linux that respects the affinity mask, and the CPU
     * quota of a container, rounded up. */
    uint32_t threads;

    /** With `wait`, replaces carom's pool by the caller's scheduler. It must run `task` on ranges
     * that cover the items 0 to `count` once, in any order and on any threads, and return a ticket
     * for `wait`. It may return NULL if it has finished them already. */
    void *(*enqueue)(void *user, carom_task *task, void *job, size_t count);
    /** Returns once all the items of a ticket are done. */
    void (*wait)(void *user, void *ticket);

    /** Called now and then on the thread that called carom, with the part of the current stage that
     * is done, from 0 to 1. Returning false ends the call with CAROM_CANCELLED. */
    bool (*progress)(void *user, double fraction);

    void *user; /**< Kept, and passed to the three callbacks. */
} carom_context_options;

/** Creates a context. Its threads start when they are first needed. */
CAROM_API carom_status carom_context_create(const carom_context_options *options,
                                            carom_context **context);

/** Stops a context's threads and frees it. No call may be using it. NULL is allowed. */
CAROM_API void carom_context_destroy(carom_context *context);

/** How many threads a context spreads work over; 1 for NULL. */
CAROM_API uint32_t carom_context_threads(const carom_context *context);

/** Lets you cancel a single query, which takes no context. One on fine meshes that overlap or slide
 * can take seconds, and then calls `interrupted` very often. Once that returns true it must go on
 * doing so, and the query soon ends with CAROM_CANCELLED. This holds for the calling thread alone,
 * until it is set again; NULL ends it. A step of a simulation is never interrupted. */
CAROM_API void carom_set_interrupt(bool (*interrupted)(void *user), void *user);

CAROM_END_DECLARATIONS

#endif
