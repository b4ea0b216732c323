#include "exercises/starving.h"

#include <stdatomic.h>

/* A call that keeps more memory after each of this many failures is leaking it. */
enum { MOST_RESTARTS = 2000 };

static struct {
    bool starving;
    atomic_long until_refusal; /* Allocations; negative if none is due. */
    atomic_long live_bytes;
    long stride, attempt, restarts, most_kept, refusals;
} ration;

static void *rationed_allocate(__attribute__((unused)) void *user, size_t size)
{
    if (atomic_fetch_sub(&ration.until_refusal, 1) == 0) return NULL;
    ration.live_bytes += (long)size;
    return memset(malloc(size), 0xa5, size); /* Fresh memory is often zero, which hides faults. */
}

static void rationed_release(__attribute__((unused)) void *user, void *block, size_t size)
{
    ration.live_bytes -= (long)size;
    free(block);
}

void start_starving(long stride)
{
    ration.stride = stride;
    ration.starving = true;
    ration.until_refusal = -1;
    ration.live_bytes = ration.refusals = 0;
    assert_ok(carom_set_allocator(&(carom_allocator){rationed_allocate, rationed_release, NULL}));
}

long stop_starving(void)
{
    ration.starving = false;
    assert_ok(carom_set_allocator(NULL));
    assert_int_equal(ration.live_bytes, 0);
    return ration.refusals;
}

void restart_attempts(void)
{
    if (++ration.restarts > MOST_RESTARTS) FAIL_TEST("memory is lost with each failure");
    ration.attempt = 0;
}

void next_attempt(void)
{
    /* Another kind of failure replaces the last message, which must not stand in for the next. */
    assert_int_equal(carom_scene_create(NULL), CAROM_INVALID_INPUT);
    ration.until_refusal = ration.stride * ration.attempt++;
}

void begin_attempts(void)
{
    if (!ration.starving) return;
    ration.attempt = ration.restarts = 0;
    ration.most_kept = ration.live_bytes;
    next_attempt();
}

bool was_refused(carom_status status, const char *call)
{
    const bool refused = ration.starving && atomic_exchange(&ration.until_refusal, -1) < 0;
    if (status != (refused ? CAROM_OUT_OF_MEMORY : CAROM_OK) ||
        (refused && !strstr(carom_last_error(), "out of memory")))
        FAIL_TEST("%s gave \"%s\" in attempt %ld: %s", call, carom_status_name(status),
                  ration.attempt, carom_last_error());
    if (!refused) return false;
    ration.refusals++;
    /* A list that has grown will not again, so the later allocations move up in the count. */
    if (ration.live_bytes > ration.most_kept) {
        ration.most_kept = ration.live_bytes;
        restart_attempts();
    }
    return true;
}
