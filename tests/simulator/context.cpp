// Devices, their primary contexts, and streams.
#include "tests/simulator/simulator.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <pthread.h>
#include <utility>

namespace {

std::vector<CUcontext> &devices = *new std::vector<CUcontext>;
bool forked;

thread_local CUcontext context_stack[64];
thread_local size_t context_depth;

template <class T>
bool contains(const std::vector<T> &all, T one) {
    return std::find(all.begin(), all.end(), one) != all.end();
}

CUcontext find_device(CUdevice ordinal) {
    return size_t(ordinal) < devices.size() ? devices[size_t(ordinal)] : nullptr;
}

void create_devices(size_t count) {
    const std::string list = text_setting("ARCHITECTURES", "90");
    for (size_t position = 0; devices.size() < count; position = list.find(',', position) + 1) {
        auto *device = new CUctx_st;
        device->ordinal = int(devices.size());
        const int sm = device->architecture = atoi(&list[position]);
        if (sm < 50) die("SIMULATED_GPU_ARCHITECTURES=%s is not like 90,80", list.c_str());
        device->capacity = number_setting("MEMORY", size_t(2) << 30);
        device->shared_limit = sm == 90 || sm == 100 ? largest_shared_limit
                               : sm == 80            ? 163 << 10
                               : sm > 80             ? 99 << 10
                                                     : 64 << 10;
        devices.push_back(device);
    }
}

bool can_be_peers(CUcontext a, CUcontext b) {
    return a != b && a->architecture / 10 == b->architecture / 10 &&
           number_setting("PEER_ACCESS", 1);
}

bool holds_work(const CUstream_st &stream, WorkKind kind) {
    return std::any_of(stream.queue.begin(), stream.queue.end(),
                       [=](const Work &work) { return work.kind == kind; });
}

bool is_pending_elsewhere(CUstream own, WorkKind kind) {
    for (CUcontext device : devices) {
        if (own != &device->null_stream && holds_work(device->null_stream, kind)) return true;
        for (CUstream stream : device->streams)
            if (stream != own && holds_work(*stream, kind)) return true;
    }
    return false;
}

// After a fault a program cannot free anything, so only a healthy context is held to account.
void reset(CUcontext context) {
    if (!context->fault) {
        if (context->live_allocations || !context->streams.empty() || context->live_modules)
            die("device %d was released with leaks: %d allocations (%zu device bytes), %zu "
                "streams, %d modules",
                context->ordinal, context->live_allocations, context->live_bytes,
                context->streams.size(), context->live_modules);
        CUstream_st rest{context, false, std::move(context->abandoned)};
        if (drain(&rest) || drain(&context->null_stream))
            die("device %d was released with failing work that nobody waited for",
                context->ordinal);
    }
    context->null_stream.queue.clear();
    context->abandoned.clear();
    context->peers.clear();
    for (CUcontext other : devices)
        other->peers.erase(std::remove(other->peers.begin(), other->peers.end(), context),
                           other->peers.end());
}

} // namespace

CUresult admit(const char *function, Need need) {
    const int usual = strstr(function, "Alloc") ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_ERROR_UNKNOWN;
    if (const int error = injected_failure(function, usual)) return CUresult(error);
    if (forked) return refuse(CUDA_ERROR_NOT_INITIALIZED, "%s in a forked child", function);
    if (need == Need::nothing) return CUDA_SUCCESS;
    if (devices.empty()) return CUDA_ERROR_NOT_INITIALIZED;
    if (need == Need::initialization) return CUDA_SUCCESS;
    if (!context_depth)
        return refuse(CUDA_ERROR_INVALID_CONTEXT, "%s with no current context", function);
    return current_context()->retains ? current_context()->fault : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

CUcontext current_context() { return context_stack[context_depth - 1]; }

CUstream find_stream(CUstream handle) {
    CUcontext context = current_context();
    if (!handle || handle == CU_STREAM_LEGACY) return &context->null_stream;
    if (contains(context->streams, handle))
        return handle->joins_null_stream ? &context->null_stream : handle;
    refuse(CUDA_ERROR_INVALID_HANDLE, "not a live stream of the current device, %d",
           context->ordinal);
    return nullptr;
}

void enqueue(CUstream stream, Work work) {
    if (work.kind == WorkKind::kernel)
        totals.launches_during_copy += is_pending_elsewhere(stream, WorkKind::copy);
    if (work.kind == WorkKind::copy)
        totals.copies_during_launch += is_pending_elsewhere(stream, WorkKind::kernel);
    stream->queue.push_back(std::move(work));
}

CUresult drain(CUstream stream) {
    CUresult &fault = stream->context->fault;
    for (const Work &work : std::exchange(stream->queue, {}))
        if (!fault) fault = work.run();
    return fault;
}

CUresult cuInit(unsigned Flags) {
    ENTER(nothing);
    if (Flags) return CUDA_ERROR_INVALID_VALUE;
    if (!devices.empty()) return CUDA_SUCCESS;
    create_devices(number_setting("COUNT", 1));
    if (devices.empty()) return CUDA_ERROR_NO_DEVICE;
    pthread_atfork(nullptr, nullptr, [] { forked = true; });
    return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *driverVersion) {
    ENTER(nothing);
    *driverVersion = driver_version();
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
    ENTER(initialization);
    *count = int(devices.size());
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    ENTER(initialization);
    if (!find_device(ordinal)) return CUDA_ERROR_INVALID_DEVICE;
    *device = ordinal;
    return CUDA_SUCCESS;
}

// Opens a call about one device, and declares `device`.
#define ENTER_DEVICE(ordinal)                                                                      \
    ENTER(initialization);                                                                         \
    CUcontext device = find_device(ordinal);                                                       \
    if (!device) return CUDA_ERROR_INVALID_DEVICE

CUresult cuDeviceGetName(char *name, int len, CUdevice dev) {
    ENTER_DEVICE(dev);
    if (len <= 0) return CUDA_ERROR_INVALID_VALUE;
    const int sm = device->architecture;
    snprintf(name, size_t(len), "Simulated %s #%d",
             sm == 90   ? "H100"
             : sm == 80 ? "A100"
                        : "GPU",
             dev);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice dev) {
    ENTER_DEVICE(dev);
    *uuid = {"simulated GPU"};
    uuid->bytes[sizeof uuid->bytes - 1] = char(dev);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev) {
    ENTER_DEVICE(dev);
    switch (attrib) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *pi = device->architecture / 10; break;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *pi = device->architecture % 10; break;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
        *pi = int(number_setting("MULTIPROCESSORS", 4));
        break;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK: *pi = default_shared_limit; break;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN:
        *pi = int(device->shared_limit);
        break;
    default: die("device attribute %d is not simulated", attrib);
    }
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice dev) {
    ENTER_DEVICE(dev);
    *bytes = device->capacity;
    return CUDA_SUCCESS;
}

CUresult cuDeviceCanAccessPeer(int *canAccessPeer, CUdevice dev, CUdevice peerDev) {
    ENTER_DEVICE(dev);
    if (!find_device(peerDev)) return CUDA_ERROR_INVALID_DEVICE;
    *canAccessPeer = can_be_peers(device, find_device(peerDev));
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *pctx, CUdevice dev) {
    ENTER_DEVICE(dev);
    device->retains++;
    *pctx = device;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice dev) {
    ENTER_DEVICE(dev);
    if (!device->retains) return CUDA_ERROR_INVALID_CONTEXT;
    if (--device->retains == 0) reset(device);
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext ctx) {
    ENTER(initialization);
    if (!contains(devices, ctx) || !ctx->retains) return CUDA_ERROR_INVALID_CONTEXT;
    if (context_depth == std::size(context_stack)) die("contexts are pushed and never popped");
    context_stack[context_depth++] = ctx;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *pctx) {
    ENTER(initialization);
    if (!context_depth) return CUDA_ERROR_INVALID_CONTEXT;
    if (pctx) *pctx = current_context();
    context_depth--;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *pctx) {
    ENTER(initialization);
    *pctx = context_depth ? current_context() : nullptr;
    return CUDA_SUCCESS;
}

CUresult cuCtxEnablePeerAccess(CUcontext peerContext, unsigned Flags) {
    ENTER(context);
    CUcontext context = current_context();
    if (Flags) return CUDA_ERROR_INVALID_VALUE;
    if (!contains(devices, peerContext) || !peerContext->retains || peerContext == context)
        return CUDA_ERROR_INVALID_CONTEXT;
    if (!can_be_peers(context, peerContext)) return CUDA_ERROR_PEER_ACCESS_UNSUPPORTED;
    if (contains(context->peers, peerContext)) return CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;
    context->peers.push_back(peerContext);
    return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream *phStream, unsigned Flags) {
    ENTER(context);
    if (Flags > CU_STREAM_NON_BLOCKING) return CUDA_ERROR_INVALID_VALUE;
    *phStream = new CUstream_st{current_context(), Flags == CU_STREAM_DEFAULT};
    current_context()->streams.push_back(*phStream);
    return CUDA_SUCCESS;
}

// Destroying a stream is not waiting for it: its work runs when the context is released.
CUresult cuStreamDestroy(CUstream hStream) {
    ENTER(context);
    CUcontext context = current_context();
    if (!contains(context->streams, hStream))
        return refuse(CUDA_ERROR_INVALID_HANDLE, "destroying what is no stream of this device");
    context->abandoned.insert(context->abandoned.end(), hStream->queue.begin(),
                              hStream->queue.end());
    context->streams.erase(std::find(context->streams.begin(), context->streams.end(), hStream));
    delete hStream;
    return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream hStream) {
    ENTER(context);
    CUstream stream = find_stream(hStream);
    if (!stream) return CUDA_ERROR_INVALID_HANDLE;
    totals.synchronizations++;
    return skips_synchronization() ? CUDA_SUCCESS : drain(stream);
}
