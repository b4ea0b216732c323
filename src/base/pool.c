#include "base/pool.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/processors.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

/* Queries keep their scratch on the stack, and some systems' default for a thread is too small. */
enum { HELPER_STACK_BYTES = 1 << 20 };

/* Waking a thread takes tens of microseconds, as long as a whole stage of a simulation's step may.
 * So one that waits first spins for this long. */
static const double SPIN_SECONDS = 200e-6;

/* Where threads wait for a change that is made without a lock. */
typedef struct waiting_room {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_uint sleepers;
} waiting_room;

struct thread_pool {
    /* The process that is using the pool, or 0. Any other value than ours was left by a thread that
     * did not survive a fork. */
    atomic_long user;
    long home; /* The process in which the threads below run, or 0 before they start. */

    /* It counts offers and withdrawals, and so is odd during an offer. A helper reads the job only
     * if it finds the offer still open after adding itself to `helping`. */
    atomic_size_t turn;
    void (*help)(void *job); /* NULL tells the helpers to stop. */
    void *job;
    atomic_uint helping;
    waiting_room for_offer, for_helpers;
    double spin_seconds;

    uint32_t wanted, started;
    pthread_t *threads;
};

typedef bool pool_condition(const thread_pool *pool, size_t last_turn);

static bool has_new_offer(const thread_pool *pool, size_t last_turn)
{
    const size_t turn = atomic_load(&pool->turn);
    return turn % 2 == 1 && turn != last_turn;
}

static bool has_no_helpers(const thread_pool *pool, size_t last_turn)
{
    (void)last_turn;
    return atomic_load(&pool->helping) == 0;
}

/* Leaves the core to a thread that shares it. */
static void relax(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* A sleeper is counted before its last look, and wake() looks for sleepers after the change. Both
 * are sequentially consistent, so at least one of them sees the other. */
static void wait_until(const thread_pool *pool, waiting_room *room, pool_condition *holds,
                       size_t last_turn)
{
    const double deadline = clock_seconds() + pool->spin_seconds;
    do {
        if (holds(pool, last_turn)) return;
        relax();
    } while (clock_seconds() < deadline);
    pthread_mutex_lock(&room->lock);
    atomic_fetch_add(&room->sleepers, 1);
    while (!holds(pool, last_turn)) pthread_cond_wait(&room->changed, &room->lock);
    atomic_fetch_sub(&room->sleepers, 1);
    pthread_mutex_unlock(&room->lock);
}

static void wake(waiting_room *room)
{
    if (atomic_load(&room->sleepers) == 0) return;
    pthread_mutex_lock(&room->lock);
    pthread_mutex_unlock(&room->lock);
    pthread_cond_broadcast(&room->changed);
}

static void *serve(void *argument)
{
    thread_pool *pool = argument;
    for (size_t last_turn = 0;;) {
        wait_until(pool, &pool->for_offer, has_new_offer, last_turn);
        atomic_fetch_add(&pool->helping, 1);
        last_turn = atomic_load(&pool->turn);
        if (last_turn % 2 == 1) {
            if (!pool->help) return NULL;
            pool->help(pool->job);
        }
        if (atomic_fetch_sub(&pool->helping, 1) == 1) wake(&pool->for_helpers);
    }
}

static void announce(thread_pool *pool, void (*help)(void *job), void *job)
{
    pool->help = help;
    pool->job = job;
    atomic_fetch_add(&pool->turn, 1);
    wake(&pool->for_offer);
}

static void open_room(waiting_room *room)
{
    pthread_mutex_init(&room->lock, NULL);
    pthread_cond_init(&room->changed, NULL);
    atomic_store(&room->sleepers, 0);
}

static void close_room(waiting_room *room)
{
    pthread_cond_destroy(&room->changed);
    pthread_mutex_destroy(&room->lock);
}

/* After a fork the parent's threads are gone and its locks may be held, so all is made anew.
 * A thread that the system refuses only makes the pool smaller. */
static void start_threads(thread_pool *pool)
{
    open_room(&pool->for_offer);
    open_room(&pool->for_helpers);
    atomic_store(&pool->turn, 0);
    atomic_store(&pool->helping, 0);
    /* With more threads than processors, one that spins keeps another from its work. */
    pool->spin_seconds = pool->wanted < crm_processor_count() ? SPIN_SECONDS : 0;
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
        announce(pool, NULL, NULL);
        for (uint32_t i = 0; i < pool->started; i++) pthread_join(pool->threads[i], NULL);
        close_room(&pool->for_offer);
        close_room(&pool->for_helpers);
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
    announce(pool, help, job);
    return true;
}

void crm_pool_withdraw(thread_pool *pool)
{
    atomic_fetch_add(&pool->turn, 1);
    wait_until(pool, &pool->for_helpers, has_no_helpers, 0);
    atomic_store(&pool->user, 0);
}
