/* Opening GPUs, and their memory and transfers. */
#include "cuda/gpu.h"

#include "cuda/kernel.h"
#include "cuda/rearrange.h"
#include "cuda/splat.h"
#include <skel/function.h>
#include <stdlib.h>
#include <string.h>

static skel_gpu *open_gpus[SKEL_MAX_GPUS];

static int attribute(CUdevice handle, CUdevice_attribute which) {
    int value;
    SKEL_DRIVER(cuDeviceGetAttribute, &value, which, handle);
    return value;
}

static CUdevice describe(int index, skel_gpu_info *info) {
    CUdevice handle;
    SKEL_DRIVER(cuDeviceGet, &handle, index);
    *info = (skel_gpu_info){.index = index};
    info->architecture = 10 * attribute(handle, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                         attribute(handle, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    SKEL_DRIVER(cuDeviceGetName, info->name, sizeof info->name, handle);
    SKEL_DRIVER(cuDeviceTotalMem, &info->memory_bytes, handle);
    CUuuid uuid;
    SKEL_DRIVER(cuDeviceGetUuid, &uuid, handle);
    memcpy(info->uuid, uuid.bytes, sizeof info->uuid);
    return handle;
}

int skel_cuda_list(skel_gpu_info *list, int capacity) {
    if (!skel_load_driver()) return skel_driver_is_at_fault() ? -1 : 0;
    int count;
    SKEL_DRIVER(cuDeviceGetCount, &count);
    for (int index = 0; index < count && index < capacity; index++) describe(index, &list[index]);
    if (count == 0) skel_refuse("the NVIDIA driver finds no GPU");
    return count;
}

bool skel_cuda_can_compile(void) { return skel_load_nvrtc(); }

static void wait_for_work(skel_device *device) {
    skel_gpu *gpu = skel_gpu_of(device);
    SKEL_ON_GPU(gpu, cuStreamSynchronize, gpu->stream);
    if (!gpu->fault || !gpu->fault->axes) return;
    const skel_reach_fault fault = *gpu->fault;
    gpu->fault->axes = 0;
    if (fault.axes == 3) skel_fail_reach_3d(fault.offset, fault.radius);
    skel_fail_reach(fault.offset[1], fault.offset[2], fault.radius[1], fault.radius[2]);
}

static void wait_for_transfers(skel_device *device) {
    skel_gpu *gpu = skel_gpu_of(device);
    SKEL_ON_GPU(gpu, cuStreamSynchronize, gpu->transfer_stream);
}

static size_t free_bytes(skel_device *device) {
    size_t available, total;
    SKEL_ON_GPU(skel_gpu_of(device), cuMemGetInfo, &available, &total);
    return available;
}

static char *allocate(const skel_space *space, size_t size) {
    skel_gpu *gpu = skel_gpu_of(space->device);
    const bool is_pinned = space == &gpu->pinned;
    CUdeviceptr on_device = 0;
    void *bytes = NULL;
    SKEL_DRIVER(cuCtxPushCurrent, gpu->context);
    const CUresult result = is_pinned
                                ? skel_cuda.cuMemHostAlloc(&bytes, size, CU_MEMHOSTALLOC_PORTABLE)
                                : skel_cuda.cuMemAlloc(&on_device, size);
    SKEL_DRIVER(cuCtxPopCurrent, &(CUcontext){0});
    if (result != CUDA_ERROR_OUT_OF_MEMORY) {
        SKEL_MUST(skel_driver_succeeded(result, is_pinned ? "cuMemHostAlloc" : "cuMemAlloc"));
        return is_pinned ? bytes : (char *)on_device; /* NOLINT(performance-no-int-to-ptr) */
    }
    if (is_pinned)
        skel_refuse("not enough memory to pin %s for transfers", skel_say_bytes((double)size).text);
    else
        skel_refuse("not enough memory on GPU %d (%s): %s needed, %s of %s free", gpu->info.index,
                    gpu->info.name, skel_say_bytes((double)size).text,
                    skel_say_bytes((double)free_bytes(space->device)).text,
                    skel_say_bytes((double)gpu->info.memory_bytes).text);
    return NULL;
}

static void release(const skel_space *space, char *bytes) {
    skel_gpu *gpu = skel_gpu_of(space->device);
    wait_for_work(space->device);
    if (space == &gpu->pinned)
        SKEL_ON_GPU(gpu, cuMemFreeHost, bytes);
    else
        SKEL_ON_GPU(gpu, cuMemFree, (CUdeviceptr)bytes);
}

static void copy(skel_device *device, char *to, const char *from, size_t bytes) {
    skel_gpu *gpu = skel_gpu_of(device);
    SKEL_ON_GPU(gpu, cuMemcpyAsync, (CUdeviceptr)to, (CUdeviceptr)from, bytes, gpu->stream);
}

static void transfer(skel_device *device, char *to, const char *from, size_t bytes) {
    skel_gpu *gpu = skel_gpu_of(device);
    SKEL_ON_GPU(gpu, cuMemcpyAsync, (CUdeviceptr)to, (CUdeviceptr)from, bytes,
                gpu->transfer_stream);
}

/* An element that the driver cannot repeat is copied in, and then doubled. */
static void fill(skel_device *device, char *cells, int64_t count, const void *element,
                 size_t size) {
    skel_gpu *gpu = skel_gpu_of(device);
    const CUdeviceptr to = (CUdeviceptr)cells;
    const size_t total = (size_t)count * size;
    uint32_t word = 0;
    if (element && size <= sizeof word) memcpy(&word, element, size);
    if (!element || size == 1) {
        SKEL_ON_GPU(gpu, cuMemsetD8Async, to, (uint8_t)word, total, gpu->stream);
    } else if (size == 2) {
        SKEL_ON_GPU(gpu, cuMemsetD16Async, to, (uint16_t)word, (size_t)count, gpu->stream);
    } else if (size == 4) {
        SKEL_ON_GPU(gpu, cuMemsetD32Async, to, word, (size_t)count, gpu->stream);
    } else {
        copy(device, cells, element, size);
        wait_for_work(device);
        for (size_t done = size; done < total; done *= 2)
            copy(device, cells + done, cells, done < total - done ? done : total - done);
    }
}

/* Without peer access, copies between two GPUs still work, through the host. */
static void allow_access(const skel_gpu *gpu, const skel_gpu *peer) {
    int possible;
    SKEL_DRIVER(cuDeviceCanAccessPeer, &possible, gpu->handle, peer->handle);
    if (!possible) return;
    SKEL_DRIVER(cuCtxPushCurrent, gpu->context);
    const CUresult result = skel_cuda.cuCtxEnablePeerAccess(peer->context, 0);
    if (result != CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED && result != CUDA_ERROR_TOO_MANY_PEERS)
        SKEL_MUST(skel_driver_succeeded(result, "cuCtxEnablePeerAccess"));
    SKEL_DRIVER(cuCtxPopCurrent, &(CUcontext){0});
}

skel_device *skel_cuda_open(int index) {
    skel_gpu *gpu = skel_allocate(1, sizeof *gpu);
    gpu->memory = gpu->pinned = (skel_space){&gpu->device, allocate, release};
    gpu->device = (skel_device){.memory = &gpu->memory,
                                .pinned = &gpu->pinned,
                                .fill = fill,
                                .copy = copy,
                                .copy_brick = skel_gpu_copy_brick,
                                .map = skel_gpu_map,
                                .start_fold = skel_gpu_start_fold,
                                .fold = skel_gpu_fold,
                                .choose_depth = skel_gpu_choose_depth,
                                .sweep = skel_gpu_sweep,
                                .probe_block = skel_gpu_probe_block,
                                .fold_rows = skel_gpu_fold_rows,
                                .fold_along = skel_gpu_fold_along,
                                .fold_ragged = skel_gpu_fold_ragged,
                                .scan = skel_gpu_scan,
                                .mark = skel_gpu_mark,
                                .compact = skel_gpu_compact,
                                .expand = skel_gpu_expand,
                                .sort = skel_gpu_sort,
                                .rearranger = &skel_gpu_rearranger,
                                .painter = &skel_gpu_painter,
                                .take = skel_gpu_take,
                                .put = skel_gpu_put,
                                .count_bins = skel_gpu_count_bins,
                                .free_bytes = free_bytes,
                                .wait = wait_for_work,
                                .transfer = transfer,
                                .wait_for_transfers = wait_for_transfers};
    gpu->handle = describe(index, &gpu->info);
    gpu->device.memory_bytes = gpu->info.memory_bytes;
    gpu->multiprocessors = attribute(gpu->handle, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    gpu->shared_bytes = attribute(gpu->handle, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
    gpu->most_shared_bytes =
        attribute(gpu->handle, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    SKEL_DRIVER(cuDevicePrimaryCtxRetain, &gpu->context, gpu->handle);
    SKEL_ON_GPU(gpu, cuStreamCreate, &gpu->own_stream, CU_STREAM_NON_BLOCKING);
    SKEL_ON_GPU(gpu, cuStreamCreate, &gpu->transfer_stream, CU_STREAM_NON_BLOCKING);
    gpu->stream = gpu->own_stream;
    if (skel_settings.debug) {
        SKEL_MUST(gpu->fault = (skel_reach_fault *)allocate(&gpu->pinned, sizeof *gpu->fault));
        gpu->fault->axes = 0;
    }
    for (; open_gpus[gpu->slot]; gpu->slot++) {
        allow_access(gpu, open_gpus[gpu->slot]);
        allow_access(open_gpus[gpu->slot], gpu);
    }
    open_gpus[gpu->slot] = gpu;

    /* MPI and the program's own CUDA calls then use this GPU, unless the program has chosen one. */
    CUcontext current;
    SKEL_DRIVER(cuCtxGetCurrent, &current);
    if (!current) SKEL_DRIVER(cuCtxPushCurrent, gpu->context);
    gpu->was_made_current = !current;
    return &gpu->device;
}

void skel_cuda_close(skel_device *device) {
    skel_gpu *gpu = skel_gpu_of(device);
    wait_for_work(device);
    if (gpu->fault) release(&gpu->pinned, (char *)gpu->fault);
    skel_kernels_unload(gpu);
    SKEL_ON_GPU(gpu, cuStreamDestroy, gpu->own_stream);
    SKEL_ON_GPU(gpu, cuStreamDestroy, gpu->transfer_stream);
    CUcontext current;
    SKEL_DRIVER(cuCtxGetCurrent, &current);
    if (gpu->was_made_current && current == gpu->context) SKEL_DRIVER(cuCtxPopCurrent, &current);
    SKEL_DRIVER(cuDevicePrimaryCtxRelease, gpu->handle);
    open_gpus[gpu->slot] = NULL;
    free(gpu);
}

skel_gpu_info skel_cuda_describe(skel_device *device) { return skel_gpu_of(device)->info; }

struct CUstream_st *skel_cuda_stream(skel_device *device) {
    return skel_gpu_of(device)->stream;
}

void skel_cuda_set_stream(skel_device *device, struct CUstream_st *stream, bool own) {
    skel_gpu *gpu = skel_gpu_of(device);
    wait_for_work(device);
    gpu->stream = own ? gpu->own_stream : stream;
}
