#include "base/clock.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/parallel.h"
#include "support/harness.h"
#include "support/random.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ITEMS = 5000 };

static carom_status count_visits(void *data, size_t begin, size_t end)
{
    for (size_t i = begin; i < end; i++) ((atomic_int *)data)[i]++;
    return CAROM_OK;
}

static bool visits_each_once(carom_context *context)
{
    atomic_int visits[ITEMS] = {0};
    bool once = crm_parallel_for(context, ITEMS, 7, count_visits, visits) == CAROM_OK;
    for (size_t i = 0; i < ITEMS; i++) once &= visits[i] == 1;
    return once;
}

static carom_context *context_with(carom_context_options options)
{
    carom_context *context = NULL;
    options.size = sizeof options;
    assert_ok(carom_context_create(&options, &context));
    return context;
}

static void *use_repeatedly(void *context)
{
    for (int i = 0; i < 100; i++)
        if (!visits_each_once(context)) return NULL;
    return context;
}

TEST(threads_may_share_a_context)
{
    carom_context *context = context_with((carom_context_options){.threads = 3});
    pthread_t users[3];
    for (int i = 0; i < 3; i++) pthread_create(&users[i], NULL, use_repeatedly, context);
    for (int i = 0; i < 3; i++) {
        void *result = NULL;
        pthread_join(users[i], &result);
        assert_ptr_equal(result, context);
    }
    carom_context_destroy(context);
}

/* Ends only once two threads are inside it. */
static carom_status meet_another_thread(void *data, size_t begin, size_t end)
{
    atomic_size_t *arrived = data;
    *arrived += end - begin;
    while (*arrived < 2) sched_yield();
    return CAROM_OK;
}

/* The pauses find a helper spinning, falling asleep and asleep. A lost call to wake it would hang.
 */
TEST(a_helper_comes_after_any_pause)
{
    carom_context *context = context_with((carom_context_options){.threads = 2});
    generator random = seeded(1);
    for (int i = 0; i < 400; i++) {
        const double until = clock_seconds() + random_between(&random, 0, 400e-6);
        while (clock_seconds() < until) continue;
        atomic_size_t arrived = 0;
        assert_ok(crm_parallel_for(context, 2, 1, meet_another_thread, &arrived));
        assert_true(visits_each_once(context));
    }
    carom_context_destroy(context);
}

TEST(the_pool_has_threads_again_after_a_fork)
{
#if defined(__SANITIZE_THREAD__)
    skip(); /* It cannot follow threads that start after a fork. */
#endif
    if (getenv("CAROM_TEST_EMULATED")) skip(); /* qemu cannot start threads in a forked child. */
    carom_context *context = context_with((carom_context_options){.threads = 2});
    atomic_size_t arrived = 0;
    assert_ok(crm_parallel_for(context, 2, 1, meet_another_thread, &arrived));
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        arrived = 0;
        const bool worked =
            crm_parallel_for(context, 2, 1, meet_another_thread, &arrived) == CAROM_OK;
        carom_context_destroy(context);
        _exit(worked ? 0 : 1);
    }
    int outcome = -1;
    assert_int_equal(waitpid(child, &outcome, 0), child);
    assert_int_equal(outcome, 0);
    carom_context_destroy(context);
}

static carom_status fail_from_100(void *data, size_t begin, size_t end)
{
    (void)data;
    return end > 100 ? FAIL(CAROM_INVALID_INPUT, "item %zu.", begin) : CAROM_OK;
}

TEST(the_first_failure_is_the_one_reported)
{
    carom_context *context = context_with((carom_context_options){.threads = 4});
    for (int i = 0; i < 200; i++)
        assert_fails(crm_parallel_for(context, ITEMS, 1, fail_from_100, NULL), CAROM_INVALID_INPUT,
                     "item 100.");
    carom_context_destroy(context);
}

static bool stop_half_way(void *user, double fraction)
{
    *(double *)user = fraction;
    return fraction < 0.5;
}

TEST(progress_can_cancel)
{
    double reached = 0;
    carom_context *context = context_with(
        (carom_context_options){.threads = 1, .progress = stop_half_way, .user = &reached});
    atomic_int visits[ITEMS] = {0};
    assert_fails(crm_parallel_for(context, ITEMS, 10, count_visits, visits), CAROM_CANCELLED,
                 "cancelled");
    assert_near(reached, 0.5, 0);
    assert_int_equal(visits[ITEMS / 2 - 1], 1);
    assert_int_equal(visits[ITEMS / 2], 0);
    carom_context_destroy(context);
}

typedef struct scheduler {
    carom_task *task;
    void *job;
    size_t count;
    pthread_t thread;
    int waits;
} scheduler;

static void *run_enqueued(void *user)
{
    const scheduler *s = user;
    s->task(s->job, 0, s->count);
    return NULL;
}

static void *enqueue(void *user, carom_task *task, void *job, size_t count)
{
    scheduler *s = user;
    *s = (scheduler){.task = task, .job = job, .count = count, .waits = s->waits};
    pthread_create(&s->thread, NULL, run_enqueued, s);
    return &s->thread;
}

static void wait_for(void *user, void *ticket)
{
    pthread_join(*(pthread_t *)ticket, NULL);
    ((scheduler *)user)->waits++;
}

TEST(the_callers_scheduler_replaces_the_pool)
{
    scheduler s = {0};
    carom_context *context = context_with(
        (carom_context_options){.threads = 2, .enqueue = enqueue, .wait = wait_for, .user = &s});
    atomic_size_t arrived = 0;
    assert_ok(crm_parallel_for(context, 2, 1, meet_another_thread, &arrived));
    assert_true(visits_each_once(context));
    assert_int_equal(s.waits, 2);
    carom_context_destroy(context);
}

TEST(the_environment_sets_the_default_threads)
{
    carom_context *context = NULL;
    setenv("CAROM_THREADS", "5", 1);
    assert_ok(carom_context_create(NULL, &context));
    assert_int_equal(carom_context_threads(context), 5);
    carom_context_destroy(context);
    setenv("CAROM_THREADS", "many", 1);
    assert_fails(carom_context_create(NULL, &context), CAROM_INVALID_INPUT, "CAROM_THREADS");
    unsetenv("CAROM_THREADS");
}

TEST(options_of_older_and_newer_callers_are_read)
{
    typedef struct known {
        uint32_t size, first, second;
    } known;
    known out;
    uint32_t given[4] = {8, 1, 2, 3};
    assert_ok(READ_OPTIONS(known, given, &out));
    assert_true(out.first == 1 && out.second == 0);
    given[0] = 16;
    assert_fails(READ_OPTIONS(known, given, &out), CAROM_INVALID_INPUT, "does not have");
    given[3] = 0;
    assert_ok(READ_OPTIONS(known, given, &out));
    assert_int_equal(out.second, 2);
    given[0] = 0;
    assert_fails(READ_OPTIONS(known, given, &out), CAROM_INVALID_INPUT, "sizeof(known)");
}

TEST(an_impossible_block_is_refused)
{
    assert_null(crm_allocate(SIZE_MAX / 2, 4));
    assert_non_null(strstr(carom_last_error(), "out of memory"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_may_share_a_context),
        cmocka_unit_test(a_helper_comes_after_any_pause),
        cmocka_unit_test(the_pool_has_threads_again_after_a_fork),
        cmocka_unit_test(the_first_failure_is_the_one_reported),
        cmocka_unit_test(progress_can_cancel),
        cmocka_unit_test(the_callers_scheduler_replaces_the_pool),
        cmocka_unit_test(the_environment_sets_the_default_threads),
        cmocka_unit_test(options_of_older_and_newer_callers_are_read),
        cmocka_unit_test(an_impossible_block_is_refused),
    };
    return RUN_TESTS(tests);
}
