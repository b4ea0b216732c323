#include "base/parallel.h"

#include "base/context.h"
#include "base/lock.h"
#include "base/memory.h"

#include <string.h>

/* Threads claim ranges in order, and finish each that they claim. So every range before a failed
 * one has run, and the first failure is the same for any number of threads. */
typedef struct parallel_job {
    range_work *work;
    void *data;
    size_t count, grain, ranges;
    atomic_size_t next;
    atomic_bool stopped;

    yield_lock failure_lock;
    size_t failed_range;
    carom_status status;
    char message[MESSAGE_CAPACITY];
} parallel_job;

static void record_failure(parallel_job *job, size_t range, carom_status status)
{
    atomic_store(&job->stopped, true);
    lock_acquire(&job->failure_lock);
    if (job->status == CAROM_OK || range < job->failed_range) {
        job->failed_range = range;
        job->status = status;
        memcpy(job->message, carom_last_error(), MESSAGE_CAPACITY);
    }
    lock_release(&job->failure_lock);
}

/* Only the calling thread passes a context, since only it may report progress. */
static void take_ranges(parallel_job *job, carom_context *reporter)
{
    while (!atomic_load_explicit(&job->stopped, memory_order_relaxed)) {
        const size_t range = atomic_fetch_add_explicit(&job->next, 1, memory_order_relaxed);
        if (range >= job->ranges) return;
        const size_t begin = range * job->grain;
        const size_t end = job->count - begin < job->grain ? job->count : begin + job->grain;
        carom_status status = job->work(job->data, begin, end);
        if (status == CAROM_OK)
            status = crm_report_progress(reporter, (double)end / (double)job->count);
        if (status != CAROM_OK) record_failure(job, range, status);
    }
}

static void help(void *job)
{
    take_ranges(job, NULL);
}

/* A scheduler's items are seats at the job, not ranges of it, so that the work balances itself. */
static void help_from_scheduler(void *job, size_t begin, size_t end)
{
    if (begin < end) take_ranges(job, NULL);
}

carom_status crm_parallel_for(carom_context *context, size_t count, size_t grain, range_work *work,
                              void *data)
{
    parallel_job job; /* Set field by field, to spare small jobs the clearing of `message`. */
    job.work = work;
    job.data = data;
    job.count = count;
    job.grain = grain;
    job.ranges = (count + grain - 1) / grain;
    job.status = CAROM_OK;
    atomic_init(&job.next, 0);
    atomic_init(&job.stopped, false);
    atomic_init(&job.failure_lock, 0);

    const bool shared = job.ranges > 1 && context && context->options.threads > 1;
    if (shared && context->options.enqueue) {
        const carom_context_options *options = &context->options;
        const size_t seats = job.ranges < options->threads ? job.ranges : options->threads;
        void *ticket = options->enqueue(options->user, help_from_scheduler, &job, seats - 1);
        take_ranges(&job, context);
        if (ticket) options->wait(options->user, ticket);
    } else {
        const bool helped = shared && crm_pool_offer(context->pool, help, &job);
        take_ranges(&job, context);
        if (helped) crm_pool_withdraw(context->pool);
    }
    return job.status == CAROM_OK ? CAROM_OK : FAIL(job.status, "%s", job.message);
}

carom_status crm_report_progress(carom_context *context, double fraction)
{
    if (!context || !context->options.progress) return CAROM_OK;
    if (context->options.progress(context->options.user, fraction)) return CAROM_OK;
    return FAIL(CAROM_CANCELLED, "cancelled by the progress callback");
}

/* Any LIST, as its bytes read. */
typedef LIST(char) raw_list;

/* Lists that threads fill side by side get a cache line each. */
typedef char list_room[BLOCK_ALIGNMENT];

typedef struct list_job {
    list_finder *find;
    void *data;
    size_t grain;
    list_room *lists; /* One for each range, or NULL if they run in order */
    void *whole;      /* and append to this. */
} list_job;

static raw_list raw_list_at(const void *list)
{
    raw_list raw;
    memcpy(&raw, list, sizeof raw);
    return raw;
}

static carom_status find_items(void *data, size_t begin, size_t end)
{
    const list_job *job = data;
    return job->find(job->data, begin, end,
                     job->lists ? job->lists[begin / job->grain] : job->whole);
}

static carom_status join_lists(const list_job *job, size_t ranges, size_t item_size)
{
    raw_list whole = raw_list_at(job->whole);
    size_t total = whole.count;
    for (size_t i = 0; i < ranges; i++) total += raw_list_at(job->lists[i]).count;
    if (total > whole.capacity)
        TRY(crm_grow(&whole.items, &whole.capacity, whole.count, total, item_size));
    for (size_t i = 0; i < ranges; i++) {
        const raw_list part = raw_list_at(job->lists[i]);
        if (part.count == 0) continue;
        memcpy(whole.items + whole.count * item_size, part.items, part.count * item_size);
        whole.count += part.count;
    }
    memcpy(job->whole, &whole, sizeof whole);
    return CAROM_OK;
}

carom_status crm_parallel_list(carom_context *context, size_t count, size_t grain,
                               list_finder *find, void *data, void *list, size_t item_size)
{
    const size_t ranges = (count + grain - 1) / grain;
    list_job job = {find, data, grain, NULL, list};
    if (ranges <= 1 || carom_context_threads(context) == 1)
        return crm_parallel_for(context, count, grain, find_items, &job);

    TRY(ALLOCATE_ZEROED(job.lists, ranges));
    carom_status status = crm_parallel_for(context, count, grain, find_items, &job);
    if (status == CAROM_OK) status = join_lists(&job, ranges, item_size);
    for (size_t i = 0; i < ranges; i++) carom_free(raw_list_at(job.lists[i]).items);
    carom_free(job.lists);
    return status;
}

typedef struct pair_job {
    pair_finder *find;
    void *data;
} pair_job;

static carom_status find_pairs(void *data, size_t begin, size_t end, void *found)
{
    const pair_job *job = data;
    return job->find(job->data, begin, end, found);
}

carom_status crm_parallel_pairs(carom_context *context, size_t count, size_t grain,
                                pair_finder *find, void *data, carom_index_pairs *pairs)
{
    pair_job job = {find, data};
    return PARALLEL_LIST(context, count, grain, find_pairs, &job, pairs);
}
