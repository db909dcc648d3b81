/* The CUDA driver and NVRTC, opened with dlopen so that a program starts without them. */
#ifndef SKEL_CUDA_LIBRARIES_H
#define SKEL_CUDA_LIBRARIES_H

#include "dist/error.h"
#include <cuda.h>
#include <nvrtc.h>

/* clang-format off */
#define SKEL_DRIVER_CALLS(apply)                                                                   \
    apply(cuInit) apply(cuDriverGetVersion) apply(cuGetErrorName) apply(cuGetErrorString)          \
    apply(cuDeviceGetCount) apply(cuDeviceGet) apply(cuDeviceGetName) apply(cuDeviceGetUuid)       \
    apply(cuDeviceGetAttribute) apply(cuDeviceTotalMem) apply(cuDeviceCanAccessPeer)               \
    apply(cuDevicePrimaryCtxRetain) apply(cuDevicePrimaryCtxRelease) apply(cuCtxPushCurrent)       \
    apply(cuCtxPopCurrent) apply(cuCtxGetCurrent)                                                  \
    apply(cuCtxEnablePeerAccess) apply(cuMemGetInfo) apply(cuMemAlloc)      \
    apply(cuMemFree) apply(cuMemHostAlloc) apply(cuMemFreeHost) apply(cuMemcpyAsync)               \
    apply(cuMemsetD8Async) apply(cuMemsetD16Async) apply(cuMemsetD32Async) apply(cuStreamCreate)   \
    apply(cuStreamDestroy) apply(cuStreamSynchronize) apply(cuModuleLoadData)                      \
    apply(cuModuleUnload) apply(cuModuleGetFunction) apply(cuFuncSetAttribute) apply(cuLaunchKernel)
#define SKEL_NVRTC_CALLS(apply)                                                                    \
    apply(nvrtcVersion) apply(nvrtcGetErrorString) apply(nvrtcGetNumSupportedArchs)                \
    apply(nvrtcGetSupportedArchs) apply(nvrtcCreateProgram) apply(nvrtcCompileProgram)             \
    apply(nvrtcGetProgramLogSize) apply(nvrtcGetProgramLog) apply(nvrtcGetCUBINSize)               \
    apply(nvrtcGetCUBIN) apply(nvrtcGetPTXSize) apply(nvrtcGetPTX) apply(nvrtcDestroyProgram)
#define SKEL_CALL_POINTER(name) __typeof__(&name) name;
/* clang-format on */

typedef struct {
    SKEL_DRIVER_CALLS(SKEL_CALL_POINTER)
    SKEL_NVRTC_CALLS(SKEL_CALL_POINTER)
} skel_cuda_calls;

extern skel_cuda_calls skel_cuda;

/* Both may be called again, and fail through skel_refuse. With a driver loaded, only an NVRTC whose
   code that driver can run is taken. */
bool skel_load_driver(void);
bool skel_load_nvrtc(void);

/* After skel_load_driver has failed: false if there is simply no driver or no GPU. */
bool skel_driver_is_at_fault(void);

/* False, through skel_refuse, unless the result is a success. */
bool skel_driver_succeeded(CUresult result, const char *call);
bool skel_nvrtc_succeeded(nvrtcResult result, const char *call);

/* A call whose failure is fatal. */
#define SKEL_DRIVER(name, ...) SKEL_DRIVER_AS(#name, name, __VA_ARGS__)
#define SKEL_DRIVER_AS(text, name, ...)                                                            \
    SKEL_MUST(skel_driver_succeeded(skel_cuda.name(__VA_ARGS__), text))
#define SKEL_NVRTC(name, ...) SKEL_MUST(skel_nvrtc_succeeded(skel_cuda.name(__VA_ARGS__), #name))
#define SKEL_MUST(succeeded) ((succeeded) ? (void)0 : skel_fail("%s", skel_last_error()))

#endif
