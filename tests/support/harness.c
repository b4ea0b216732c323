#include "support/harness.h"

#include <stdatomic.h>
#include <stdio.h>

bool isa_is_missing(void)
{
    const char *wanted = getenv("CAROM_ISA");
    return wanted && strcmp(wanted, carom_instruction_set()) != 0;
}

const char *test_data(const char *name)
{
    static char path[4096];
    const char *folder = getenv("CAROM_TEST_DATA");
    if (!folder || !*folder) skip();
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

typedef struct ration {
    atomic_long until_failure, live_bytes;
} ration;

static void *rationed_allocate(void *user, size_t size)
{
    ration *left = user;
    if (atomic_fetch_sub(&left->until_failure, 1) == 0) return NULL;
    left->live_bytes += (long)size;
    return malloc(size);
}

static void rationed_release(void *user, void *block, size_t size)
{
    ((ration *)user)->live_bytes -= (long)size;
    free(block);
}

void starve(carom_status (*operation)(void *data), void *data)
{
    static ration left;
    const carom_allocator allocator = {rationed_allocate, rationed_release, &left};
    for (long failing = 0;; failing++) {
        left.until_failure = failing;
        left.live_bytes = 0;
        assert_ok(carom_set_allocator(&allocator));
        const carom_status status = operation(data);
        assert_ok(carom_set_allocator(NULL));

        assert_int_equal(left.live_bytes, 0);
        const bool starved = left.until_failure < 0;
        assert_int_equal(status, starved ? CAROM_OUT_OF_MEMORY : CAROM_OK);
        if (starved) continue;
        assert_true(failing > 0);
        return;
    }
}
