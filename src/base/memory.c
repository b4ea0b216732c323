#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#if defined(_WIN32)
#include <windows.h>
#else
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

/* Lies just before each block, and says how to give it back. */
typedef struct block_header {
    void (*release)(void *user, void *block, size_t size);
    void *user;
    void *start;
    size_t size;
} block_header;

/* In small pages, first touching the arrays of a large mesh takes a quarter of its build. */
static void prefer_huge_pages(char *block, size_t size)
{
#if defined(MADV_HUGEPAGE)
    const size_t huge_page = 2 << 20, lead = -(uintptr_t)block % huge_page;
    if (block && size >= 2 * huge_page)
        (void)madvise(block + lead, (size - lead) / huge_page * huge_page, MADV_HUGEPAGE);
#else
    (void)block;
    (void)size;
#endif
}

static void *system_allocate(void *user, size_t size)
{
    (void)user;
    char *block = malloc(size);
    prefer_huge_pages(block, size);
    return block;
}

static void system_release(void *user, void *block, size_t size)
{
    (void)user;
    (void)size;
    free(block);
}

static carom_allocator current = {system_allocate, system_release, NULL};

carom_status carom_set_allocator(const carom_allocator *allocator)
{
    if (!allocator) {
        current = (carom_allocator){system_allocate, system_release, NULL};
        return CAROM_OK;
    }
    REQUIRE(allocator->allocate);
    REQUIRE(allocator->release);
    current = *allocator;
    return CAROM_OK;
}

void *crm_allocate(size_t count, size_t item_size)
{
    const size_t overhead = sizeof(block_header) + BLOCK_ALIGNMENT - 1;
    size_t size = 0;
    char *start = NULL;
    if (!__builtin_mul_overflow(count, item_size, &size) && size < PTRDIFF_MAX - overhead)
        start = current.allocate(current.user, size + overhead);
    if (!start) {
        crm_set_error("out of memory: no room for %zu items of %zu bytes", count, item_size);
        return NULL;
    }
    char *block = start + overhead - (uintptr_t)(start + overhead) % BLOCK_ALIGNMENT;
    ((block_header *)block)[-1] =
        (block_header){current.release, current.user, start, size + overhead};
    return block;
}

void *crm_allocate_zeroed(size_t count, size_t item_size)
{
    void *block = crm_allocate(count, item_size);
    if (block) memset(block, 0, count * item_size);
    return block;
}

size_t crm_block_bytes(const void *block)
{
    return block ? ((const block_header *)block)[-1].size : 0;
}

void carom_free(void *items)
{
    if (!items) return;
    const block_header header = ((block_header *)items)[-1];
    header.release(header.user, header.start, header.size);
}

carom_status crm_grow(void *items_address, size_t *capacity, size_t count, size_t needed,
                      size_t item_size)
{
    size_t room = *capacity < 8 ? 16 : 2 * *capacity;
    if (room < needed) room = needed;
    void *grown = crm_allocate(room, item_size);
    if (!grown) return CAROM_OUT_OF_MEMORY;

    void *old = NULL;
    memcpy(&old, items_address, sizeof old);
    if (count > 0) memcpy(grown, old, count * item_size);
    carom_free(old);
    memcpy(items_address, &grown, sizeof grown);
    *capacity = room;
    return CAROM_OK;
}

double crm_memory_limit(void)
{
#if defined(_WIN32)
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    return GlobalMemoryStatusEx(&memory) ? (double)memory.ullTotalPhys : INFINITY;
#else
    const long pages = sysconf(_SC_PHYS_PAGES);
    const double installed = pages > 0 ? (double)pages * (double)sysconf(_SC_PAGESIZE) : INFINITY;
    struct rlimit allowed;
    if (getrlimit(RLIMIT_AS, &allowed) != 0 || allowed.rlim_cur == RLIM_INFINITY) return installed;
    return fmin(installed, (double)allowed.rlim_cur);
#endif
}
