/* What the tests of the GPU share. Each runs on the emulator and, in a build with CUDA, on a card.
 */
#ifndef TESTS_GPU_DEVICE_H
#define TESTS_GPU_DEVICE_H

#include "support/meshes.h"

#include <stdio.h>

static carom_context *gpu;

/* Blocks of either kind that last until the test ends. */
static struct {
    void *host[256], *device[256];
    size_t host_count, device_count;
} kept;

static inline void *host_array(size_t count, size_t item_size)
{
    assert_true(kept.host_count < COUNT_OF(kept.host));
    return kept.host[kept.host_count++] = calloc(count + 1, item_size);
}

static inline void *to_gpu(const void *items, size_t bytes)
{
    assert_true(kept.device_count < COUNT_OF(kept.device));
    void **block = &kept.device[kept.device_count++];
    assert_ok(carom_gpu_allocate(gpu, bytes, block));
    assert_ok(carom_gpu_copy(gpu, *block, items, bytes));
    return *block;
}

static inline void *to_host(const void *items, size_t bytes)
{
    void *copy = host_array(bytes, 1);
    assert_ok(carom_gpu_copy(gpu, copy, items, bytes));
    return copy;
}

#define HOST_ARRAY(type, count) ((type *)host_array(count, sizeof(type)))
#define TO_GPU(items, count) to_gpu(items, (count) * sizeof *(items))
#define TO_HOST(items, count) ((__typeof__(&*(items)))to_host(items, (count) * sizeof *(items)))

/* Where a test puts its arrays. */
typedef enum place { ON_HOST, ON_DEVICE, PLACES } place;

static inline void *put_bytes(place where, void *items, size_t bytes)
{
    return where == ON_DEVICE ? to_gpu(items, bytes) : items;
}

#define PUT(where, items, count) put_bytes(where, items, (count) * sizeof *(items))

/* Room for answers, with every byte set to one that no answer is made of. */
#define ANSWERS(where, type, count)                                                                \
    ((type *)put_bytes(where, memset(HOST_ARRAY(type, count), 0x5a, (count) * sizeof(type)),       \
                       (count) * sizeof(type)))

/* An array of `shapes` for a batch. */
static inline const carom_shape *const *put_shapes(place where, const carom_shape **shapes,
                                                   size_t count)
{
    if (where == ON_HOST) return shapes;
    const carom_shape **handles = host_array(count, sizeof(void *));
    for (size_t i = 0; i < count; i++)
        if (shapes[i]) assert_ok(carom_gpu_shape(gpu, shapes[i], &handles[i]));
    return to_gpu(handles, count * sizeof(void *));
}

/* Whether a list's items are on the GPU, as a call that runs only on the CPU tells. */
static inline bool lies_on_gpu(const void *items)
{
    carom_shape *ball = NULL;
    assert_ok(carom_sphere_create(1, &ball));
    const carom_rays rays = {carom_view_f64(items, 3), carom_view_f64(items, 3), {0}};
    const carom_ray_hit_columns none = {.size = sizeof none};
    const carom_status status =
        carom_raycast_batch(gpu, &(carom_posed_shapes){.shape = ball}, &rays, 0, &none);
    carom_shape_release(ball);
    return status != CAROM_OK && strstr(carom_last_error(), "origins is on the GPU");
}

static inline int free_arrays(__attribute__((unused)) void **state)
{
    while (kept.host_count > 0) free(kept.host[--kept.host_count]);
    while (kept.device_count > 0) carom_free(kept.device[--kept.device_count]);
    return 0;
}

#define GPU_TEST(name) cmocka_unit_test_teardown(name, free_arrays)

/* The GPU does the arithmetic of plain C, so beside that its answers must have the same bits. */
static inline bool open_gpu(void)
{
    setenv("CAROM_ISA", "plain", 1);
    const carom_context_options options = {.size = sizeof options, .threads = 3, .device = "cuda"};
    if (carom_context_create(&options, &gpu) == CAROM_OK) return true;
    puts(carom_last_error());
    return false;
}

static inline int close_gpu(int failures)
{
    carom_context_destroy(gpu);
    return failures;
}

#define RUN_GPU_TESTS(tests)                                                                       \
    (open_gpu() ? close_gpu(cmocka_run_group_tests(tests, NULL, NULL)) : 77)

#endif
