#include "base/pool.h"

#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

/* Queries keep their scratch on the stack, and some systems' default for a thread is too small. */
enum { HELPER_STACK_BYTES = 1 << 20 };

struct thread_pool {
    /* The process that is using the pool, or 0. Any other value than ours was left by a thread that
     * did not survive a fork. */
    atomic_long user;
    long home; /* The process in which the threads below run, or 0 before they start. */

    pthread_mutex_t lock;
    pthread_cond_t offered, finished;
    void (*help)(void *job); /* NULL between offers. */
    void *job;
    uint64_t offers;
    uint32_t helping;
    bool stopping;

    uint32_t wanted, started;
    pthread_t *threads;
};

static void *serve(void *argument)
{
    thread_pool *pool = argument;
    uint64_t seen = 0;
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        if (!pool->help || pool->offers == seen) {
            pthread_cond_wait(&pool->offered, &pool->lock);
            continue;
        }
        seen = pool->offers;
        void (*help)(void *) = pool->help;
        void *job = pool->job;
        pool->helping++;
        pthread_mutex_unlock(&pool->lock);
        help(job);
        pthread_mutex_lock(&pool->lock);
        if (--pool->helping == 0) pthread_cond_signal(&pool->finished);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* After a fork the parent's threads are gone and its locks may be held, so all is made anew.
 * A thread that the system refuses only makes the pool smaller. */
static void start_threads(thread_pool *pool)
{
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->offered, NULL);
    pthread_cond_init(&pool->finished, NULL);
    pool->help = NULL;
    pool->helping = 0;
    pool->started = 0;

    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return;
    pthread_attr_setstacksize(&attributes, HELPER_STACK_BYTES);
    while (pool->started < pool->wanted &&
           pthread_create(&pool->threads[pool->started], &attributes, serve, pool) == 0)
        pool->started++;
    pthread_attr_destroy(&attributes);
}

carom_status crm_pool_create(uint32_t helpers, thread_pool **pool)
{
    thread_pool *made = NULL;
    TRY(ALLOCATE_ZEROED(made, 1));
    made->wanted = helpers;
    if (ALLOCATE(made->threads, helpers) != CAROM_OK) {
        carom_free(made);
        return CAROM_OUT_OF_MEMORY;
    }
    *pool = made;
    return CAROM_OK;
}

void crm_pool_destroy(thread_pool *pool)
{
    if (!pool) return;
    if (pool->home == (long)getpid()) {
        pthread_mutex_lock(&pool->lock);
        pool->stopping = true;
        pthread_cond_broadcast(&pool->offered);
        pthread_mutex_unlock(&pool->lock);
        for (uint32_t i = 0; i < pool->started; i++) pthread_join(pool->threads[i], NULL);
        pthread_cond_destroy(&pool->finished);
        pthread_cond_destroy(&pool->offered);
        pthread_mutex_destroy(&pool->lock);
    }
    carom_free(pool->threads);
    carom_free(pool);
}

bool crm_pool_offer(thread_pool *pool, void (*help)(void *job), void *job)
{
    const long process = (long)getpid();
    if (atomic_exchange(&pool->user, process) == process) return false;
    if (pool->home != process) {
        start_threads(pool);
        pool->home = process;
    }
    pthread_mutex_lock(&pool->lock);
    pool->help = help;
    pool->job = job;
    pool->offers++;
    pthread_cond_broadcast(&pool->offered);
    pthread_mutex_unlock(&pool->lock);
    return true;
}

void crm_pool_withdraw(thread_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->help = NULL;
    while (pool->helping > 0) pthread_cond_wait(&pool->finished, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    atomic_store(&pool->user, 0);
}

uint32_t crm_processor_count(void)
{
#if defined(__linux__)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return (uint32_t)CPU_COUNT(&allowed);
#endif
#if defined(_WIN32)
    const long count = pthread_num_processors_np();
#else
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
#endif
    return count > 0 ? (uint32_t)count : 1;
}
