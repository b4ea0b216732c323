/* gpu/runtime.h, on the CUDA runtime and CUB. */
#include "gpu/cuda/check.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include <mutex>

namespace
{

constexpr int MAX_DEVICES = 64;

/* The pool keeps up to this part of the card's memory between calls. Mapping it anew would take
 * longer than most of them do. */
constexpr uint64_t KEPT_SHARE = 32;

struct opened_card {
    cudaMemPool_t pool; /* Our own, so that the application's keeps its settings. */
    cudaDeviceProp properties;
};

std::mutex opening;
opened_card cards[MAX_DEVICES];

carom_status open_once(int device)
{
    const std::lock_guard<std::mutex> lock(opening);
    opened_card &card = cards[device];
    if (card.pool) return CAROM_OK;
    TRY(crm_cuda_check(cudaGetDeviceProperties(&card.properties, device), "describe itself"));
    cudaMemPoolProps wanted = {};
    wanted.allocType = cudaMemAllocationTypePinned;
    wanted.location = {cudaMemLocationTypeDevice, device};
    cudaMemPool_t pool = nullptr;
    TRY(crm_cuda_check(cudaMemPoolCreate(&pool, &wanted), "make a pool of memory"));
    card.pool = pool;
    uint64_t kept = card.properties.totalGlobalMem / KEPT_SHARE;
    return crm_cuda_check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept),
                          "set up its pool of memory");
}

/* CUB's calls first tell how much room they need. */
template <class Call> carom_status with_room(gpu_queue queue, const char *doing, Call call)
{
    size_t bytes = 0;
    void *room = nullptr;
    TRY(crm_cuda_check(call(nullptr, bytes), doing));
    TRY(crm_cuda_allocate(queue, bytes, &room));
    const carom_status status = crm_cuda_check(call(room, bytes), doing);
    const carom_status released = crm_cuda_release(queue, room);
    return status ? status : released;
}

cudaStream_t stream_of(gpu_queue queue)
{
    return static_cast<cudaStream_t>(queue.stream);
}

} // namespace

carom_status crm_cuda_check(cudaError_t error, const char *doing)
{
    if (error == cudaSuccess) return CAROM_OK;
    (void)cudaGetLastError(); /* Or CUB would take it for one of its own. */
    const bool full = error == cudaErrorMemoryAllocation;
    return FAIL(full ? CAROM_OUT_OF_MEMORY : CAROM_DEVICE_ERROR, "the GPU failed to %s: %s (%s)",
                doing, cudaGetErrorString(error), cudaGetErrorName(error));
}

carom_status crm_cuda_open(gpu_card *card)
{
    int count = 0, &device = card->queue.device;
    const cudaError_t error = cudaGetDeviceCount(&count);
    if (error != cudaSuccess) {
        (void)cudaGetLastError();
        return FAIL(CAROM_DEVICE_ERROR, "there is no GPU that CUDA can use: %s (%s)",
                    error == cudaErrorInsufficientDriver
                        ? "NVIDIA's driver is missing, or is older than this build needs"
                        : cudaGetErrorString(error),
                    cudaGetErrorName(error));
    }
    if (device < 0) TRY(crm_cuda_check(cudaGetDevice(&device), "name the current device"));
    if (device >= count || device >= MAX_DEVICES)
        return FAIL(CAROM_DEVICE_ERROR, "there is no GPU cuda:%d; the last is cuda:%d", device,
                    count - 1);
    int other = device;
    TRY(crm_cuda_switch(&other));
    const carom_status status = open_once(device), restored = crm_cuda_switch(&other);
    card->name = cards[device].properties.name;
    card->processors = (uint32_t)cards[device].properties.multiProcessorCount;
    return status ? status : restored;
}

carom_status crm_cuda_switch(int *device)
{
    const int wanted = *device;
    TRY(crm_cuda_check(cudaGetDevice(device), "name the current device"));
    return *device == wanted ? CAROM_OK : crm_cuda_check(cudaSetDevice(wanted), "become current");
}

gpu_queue crm_cuda_own_queue(int device)
{
    return {device, cudaStreamPerThread};
}

carom_status crm_cuda_locate(gpu_queue queue, const void *address, int *device)
{
    cudaPointerAttributes found;
    TRY(crm_cuda_check(cudaPointerGetAttributes(&found, address), "locate an array"));
    *device = found.type == cudaMemoryTypeDevice    ? found.device
              : found.type == cudaMemoryTypeManaged ? queue.device
                                                    : HOST_MEMORY;
    return CAROM_OK;
}

carom_status crm_cuda_allocate(gpu_queue queue, size_t bytes, void **block)
{
    const carom_status status =
        crm_cuda_check(cudaMallocFromPoolAsync(block, bytes ? bytes : 1, cards[queue.device].pool,
                                               stream_of(queue)),
                       "allocate");
    if (status != CAROM_OUT_OF_MEMORY) return status;
    return FAIL(status, "out of memory: the GPU has no room for %zu bytes", bytes);
}

carom_status crm_cuda_release(gpu_queue queue, void *block)
{
    return crm_cuda_check(cudaFreeAsync(block, stream_of(queue)), "free memory");
}

carom_status crm_cuda_copy(gpu_queue queue, void *to, const void *from, size_t bytes)
{
    return crm_cuda_check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_of(queue)),
                          "copy");
}

carom_status crm_cuda_fill(gpu_queue queue, void *to, int byte, size_t bytes)
{
    return crm_cuda_check(cudaMemsetAsync(to, byte, bytes, stream_of(queue)), "fill an array");
}

carom_status crm_cuda_wait(gpu_queue queue)
{
    return crm_cuda_check(cudaStreamSynchronize(stream_of(queue)), "finish its work");
}

carom_status crm_cuda_sort(gpu_queue queue, gpu_sorting *arrays, uint32_t count, int bits)
{
    cub::DoubleBuffer<uint64_t> keys(arrays->keys[0], arrays->keys[1]);
    cub::DoubleBuffer<uint32_t> values(arrays->values[0], arrays->values[1]);
    TRY(with_room(queue, "sort", [&](void *room, size_t &bytes) {
        return cub::DeviceRadixSort::SortPairs(room, bytes, keys, values, count, 0, bits,
                                               stream_of(queue));
    }));
    *arrays = {{keys.Current(), keys.Alternate()}, {values.Current(), values.Alternate()}};
    return CAROM_OK;
}

carom_status crm_cuda_scan(gpu_queue queue, uint64_t *numbers, uint32_t count)
{
    return with_room(queue, "add up", [&](void *room, size_t &bytes) {
        return cub::DeviceScan::ExclusiveSum(room, bytes, numbers, numbers, count,
                                             stream_of(queue));
    });
}
