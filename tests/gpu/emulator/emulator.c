#include "emulator.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_BLOCKS = 4096, POISON = 0xa5 };
static const size_t CAPACITY = (size_t)1 << 32;

typedef struct block {
    char *start, *pages; /* No pages if it was adopted. */
    size_t bytes, page_bytes;
    int device;
} block;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static block blocks[MAX_BLOCKS];
static size_t block_count, bytes_moved;
static long until_failure = -1;
static bool has_failed;
static void *last_stream;
static uint64_t launches;
static _Thread_local int current_device;

static void expect(bool holds, const char *fault)
{
    if (holds) return;
    fprintf(stderr, "emulator: %s\n", fault);
    abort();
}

static void protect(int access)
{
    for (size_t i = 0; i < block_count; i++)
        if (blocks[i].pages)
            expect(mprotect(blocks[i].pages, blocks[i].page_bytes, access) == 0, "mprotect failed");
}

static block *block_at(const void *address)
{
    for (size_t i = 0; i < block_count; i++)
        if ((uintptr_t)address - (uintptr_t)blocks[i].start < blocks[i].bytes) return &blocks[i];
    return NULL;
}

static bool is_due_to_fail(void)
{
    const bool fails = until_failure >= 0 && until_failure-- == 0;
    has_failed |= fails;
    return fails;
}

carom_status crm_cuda_wait(gpu_queue queue)
{
    expect(queue.device == current_device, "the queue's device is not the current one");
    pthread_mutex_lock(&mutex);
    const bool fails = is_due_to_fail();
    pthread_mutex_unlock(&mutex);
    return fails ? FAIL(CAROM_DEVICE_ERROR, "the GPU failed to do as planned") : CAROM_OK;
}

/* Opens the device's memory, unless this is the call that is to fail. */
static carom_status enter(gpu_queue queue)
{
    TRY(crm_cuda_wait(queue));
    pthread_mutex_lock(&mutex);
    protect(PROT_READ | PROT_WRITE);
    return CAROM_OK;
}

static carom_status leave(void)
{
    protect(PROT_NONE);
    pthread_mutex_unlock(&mutex);
    return CAROM_OK;
}

bool emulator_fail_after(long calls)
{
    const bool failed = has_failed;
    has_failed = false;
    until_failure = calls;
    return failed;
}

size_t emulator_live_blocks(void)
{
    return block_count;
}

void *emulator_last_stream(void)
{
    return last_stream;
}

size_t emulator_bytes_moved(void)
{
    return bytes_moved;
}

void emulator_adopt(void *start, size_t bytes)
{
    pthread_mutex_lock(&mutex);
    block *known = block_at(start);
    expect(block_count < MAX_BLOCKS, "too many blocks");
    if (known) *known = blocks[--block_count];
    if (bytes > 0) blocks[block_count++] = (block){.start = start, .bytes = bytes};
    pthread_mutex_unlock(&mutex);
}

carom_status emulate_kernel(gpu_queue queue, void (*run)(const void *job, uint32_t item),
                            const void *job, uint32_t count)
{
    TRY(enter(queue));
    last_stream = queue.stream;
    /* Steps of a prime that no count reaches visit every item once. */
    const uint64_t first = launches++ * 7919, step = 4294967311U;
    for (uint64_t i = 0; i < count; i++) run(job, (uint32_t)((first + i * (step % count)) % count));
    return leave();
}

carom_status crm_cuda_open(gpu_card *card)
{
    if (card->queue.device < 0) card->queue.device = current_device;
    if (card->queue.device >= EMULATED_DEVICES)
        return FAIL(CAROM_DEVICE_ERROR, "there is no GPU cuda:%d", card->queue.device);
    card->name = "emulator";
    card->processors = 1;
    return CAROM_OK;
}

carom_status crm_cuda_switch(int *device)
{
    const int wanted = *device;
    *device = current_device;
    current_device = wanted;
    return CAROM_OK;
}

gpu_queue crm_cuda_own_queue(int device)
{
    return (gpu_queue){device, NULL};
}

carom_status crm_cuda_locate(gpu_queue queue, const void *address, int *device)
{
    (void)queue;
    pthread_mutex_lock(&mutex);
    const block *found = block_at(address);
    *device = found ? found->device : HOST_MEMORY;
    pthread_mutex_unlock(&mutex);
    return CAROM_OK;
}

carom_status crm_cuda_allocate(gpu_queue queue, size_t bytes, void **made)
{
    size_t taken = bytes;
    pthread_mutex_lock(&mutex);
    for (size_t i = 0; i < block_count; i++) taken += blocks[i].bytes;
    const bool full = is_due_to_fail() || taken > CAPACITY || block_count == MAX_BLOCKS;
    if (!full) {
        const size_t page = (size_t)sysconf(_SC_PAGESIZE);
        const size_t used =
            bytes ? (bytes + GPU_ALIGNMENT - 1) / GPU_ALIGNMENT * GPU_ALIGNMENT : GPU_ALIGNMENT;
        const size_t page_bytes = (used + page - 1) / page * page;
        char *pages = mmap(NULL, page_bytes + page, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        expect(pages != MAP_FAILED, "mmap failed");
        *made = pages + page_bytes - used;
        memset(*made, POISON, used < (1 << 26) ? used : 1 << 26);
        expect(mprotect(pages, page_bytes + page, PROT_NONE) == 0, "mprotect failed");
        blocks[block_count++] = (block){*made, pages, bytes ? bytes : 1, page_bytes, queue.device};
    }
    pthread_mutex_unlock(&mutex);
    return full ? FAIL(CAROM_OUT_OF_MEMORY, "out of memory: the GPU has no room") : CAROM_OK;
}

carom_status crm_cuda_release(gpu_queue queue, void *start)
{
    pthread_mutex_lock(&mutex);
    block *found = block_at(start);
    expect(found && found->start == start && found->device == queue.device, "a bad free");
    munmap(found->pages, found->page_bytes + (size_t)sysconf(_SC_PAGESIZE));
    *found = blocks[--block_count];
    pthread_mutex_unlock(&mutex);
    return CAROM_OK;
}

static bool is_on_device(const void *address, size_t bytes)
{
    const block *found = block_at(address);
    expect(!found || (const char *)address + bytes <= found->start + found->bytes, "an overrun");
    return found != NULL;
}

carom_status crm_cuda_copy(gpu_queue queue, void *to, const void *from, size_t bytes)
{
    TRY(enter(queue));
    if (is_on_device(to, bytes) != is_on_device(from, bytes)) bytes_moved += bytes;
    memcpy(to, from, bytes);
    return leave();
}

carom_status crm_cuda_fill(gpu_queue queue, void *to, int byte, size_t bytes)
{
    TRY(enter(queue));
    expect(is_on_device(to, bytes), "a fill of the host's memory");
    memset(to, byte, bytes);
    return leave();
}

typedef struct entry {
    uint64_t key;
    uint32_t place;
} entry;

static int by_key(const void *first, const void *second)
{
    const entry *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key ? 1 : -1) : (a->place > b->place ? 1 : -1);
}

carom_status crm_cuda_sort(gpu_queue queue, gpu_sorting *arrays, uint32_t count, int bits)
{
    TRY(enter(queue));
    entry *entries = malloc((count + 1) * sizeof *entries);
    expect(entries != NULL, "malloc failed");
    for (uint32_t i = 0; i < count; i++) entries[i] = (entry){arrays->keys[0][i] << (64 - bits), i};
    qsort(entries, count, sizeof *entries, by_key);
    for (uint32_t i = 0; i < count; i++) {
        arrays->keys[1][i] = arrays->keys[0][entries[i].place];
        arrays->values[1][i] = arrays->values[0][entries[i].place];
    }
    *arrays =
        (gpu_sorting){{arrays->keys[1], arrays->keys[0]}, {arrays->values[1], arrays->values[0]}};
    free(entries);
    return leave();
}

carom_status crm_cuda_scan(gpu_queue queue, uint64_t *numbers, uint32_t count)
{
    TRY(enter(queue));
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t own = numbers[i];
        numbers[i] = sum;
        sum += own;
    }
    return leave();
}
