#include "scene/watch.h"

#include "base/context.h"

#include <sched.h>
#include <time.h>

/* In units of a convex pair. */
enum { EFFORT_PER_POLL = 256, CONCAVE_VERDICT_EFFORT = 16 };

enum { YIELDS_BEFORE_NAPS = 4096, NAP_NANOSECONDS = 100000 };

void crm_watch_start(watch *shared, carom_context *context, size_t count)
{
    *shared = (watch){.context = context, .caller = pthread_self(), .count = count};
}

static bool is_reporter(const watch *shared)
{
    return shared->context && shared->context->options.progress &&
           pthread_equal(shared->caller, pthread_self());
}

static carom_status poll_watch(watch *shared, double own_items)
{
    if (atomic_load(&shared->cancelled))
        return FAIL(CAROM_CANCELLED, "cancelled by the progress callback");
    if (!is_reporter(shared)) return CAROM_OK;
    const double done = (double)atomic_load(&shared->finished) + own_items;
    shared->reported = scalar_max(shared->reported, scalar_min(done / (double)shared->count, 1));
    const carom_status status = crm_report_progress(shared->context, shared->reported);
    if (status != CAROM_OK) atomic_store(&shared->cancelled, true);
    return status;
}

/* With no range left to take, the caller must still report, or nothing could stop the others. */
static carom_status outlast_helpers(watch *shared)
{
    for (size_t turn = 0; atomic_load(&shared->finished) < shared->count; turn++) {
        if (turn < YIELDS_BEFORE_NAPS)
            sched_yield();
        else
            nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
        TRY(poll_watch(shared, 0));
    }
    return CAROM_OK;
}

typedef struct watched_job {
    watch *shared;
    range_work *work;
    void *data;
} watched_job;

static carom_status run_range(void *data, size_t begin, size_t end)
{
    const watched_job *job = data;
    watch *shared = job->shared;
    atomic_fetch_add(&shared->started, end - begin);
    const carom_status status = job->work(job->data, begin, end);
    atomic_fetch_add(&shared->finished, end - begin);
    TRY(status);
    TRY(poll_watch(shared, 0));
    const bool last = is_reporter(shared) && atomic_load(&shared->started) == shared->count;
    return last ? outlast_helpers(shared) : CAROM_OK;
}

carom_status crm_watched_for(watch *shared, size_t grain, range_work *work, void *data)
{
    if (!shared->context || !shared->context->options.progress)
        return crm_parallel_for(shared->context, shared->count, grain, work, data);
    /* All reports go through the watch, so that every thread hears of a cancellation. */
    carom_context silent = *shared->context;
    silent.options.progress = NULL;
    watched_job job = {shared, work, data};
    return crm_parallel_for(&silent, shared->count, grain, run_range, &job);
}

carom_status crm_pace_pair(pace *own, body_match pair)
{
    own->done += own->step;
    own->effort += !has_concave_shape(pair) ? 1
                   : own->deep              ? EFFORT_PER_POLL
                                            : CONCAVE_VERDICT_EFFORT;
    if (own->effort < EFFORT_PER_POLL) return CAROM_OK;
    own->effort = 0;
    return poll_watch(own->shared, own->done);
}

carom_status crm_visit_paced(void *visitor, body_match pair, double *reach)
{
    const paced_visitor *paced = visitor;
    TRY(paced->visit(paced->data, pair, reach));
    return crm_pace_pair(paced->own, pair);
}
