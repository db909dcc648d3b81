#include "cuda/libraries.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { OLDEST_MAJOR = 12, NEWEST_MAJOR = 13 };

skel_cuda_calls skel_cuda;
static int driver_major = NEWEST_MAJOR;
static bool driver_is_at_fault;

/* cuda.h turns each name into its current version, such as cuMemAlloc_v2. */
#define LOOK_UP(name)                                                                              \
    if (!(*(void **)&skel_cuda.name = dlsym(library, SKEL_TEXT(name))))                            \
        return skel_refuse("%s is too old: it lacks %s", description, SKEL_TEXT(name));

bool skel_driver_succeeded(CUresult result, const char *call) {
    if (result == CUDA_SUCCESS) return true;
    const char *name = NULL, *meaning = NULL;
    if (skel_cuda.cuGetErrorName(result, &name) || skel_cuda.cuGetErrorString(result, &meaning))
        return skel_refuse("%s failed with error %d", call, result);
    return skel_refuse("%s failed: %s (%s)", call, meaning, name);
}

bool skel_nvrtc_succeeded(nvrtcResult result, const char *call) {
    return result == NVRTC_SUCCESS ||
           skel_refuse("%s failed: %s", call, skel_cuda.nvrtcGetErrorString(result));
}

bool skel_load_driver(void) {
    static bool loaded;
    if (loaded) return true;
    const char *description = "the NVIDIA driver";
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library) return skel_refuse("there is no NVIDIA driver (%s)", dlerror());
    driver_is_at_fault = true;
    SKEL_DRIVER_CALLS(LOOK_UP)
    int version;
    if (!skel_driver_succeeded(skel_cuda.cuDriverGetVersion(&version), "cuDriverGetVersion"))
        return false;
    if (version / 1000 < OLDEST_MAJOR)
        return skel_refuse("the NVIDIA driver is for CUDA %d.%d, but %d or later is needed",
                           version / 1000, version % 1000 / 10, OLDEST_MAJOR);
    if (version / 1000 < NEWEST_MAJOR) driver_major = version / 1000;
    const CUresult result = skel_cuda.cuInit(0);
    driver_is_at_fault = result != CUDA_ERROR_NO_DEVICE && result != CUDA_ERROR_STUB_LIBRARY;
    if (!driver_is_at_fault) return skel_refuse("the NVIDIA driver finds no GPU");
    return loaded = skel_driver_succeeded(result, "cuInit");
}

bool skel_driver_is_at_fault(void) { return driver_is_at_fault; }

/* Where the dynamic linker looks, and then in the toolkit. */
static void *open_nvrtc(void) {
    const char *const homes[] = {"", getenv("CUDA_HOME"), getenv("CUDA_PATH"), SKEL_CUDA_HOME};
    for (size_t k = 0; k < sizeof homes / sizeof *homes; k++)
        for (int major = driver_major; homes[k] && major >= OLDEST_MAJOR; major--) {
            char path[PATH_MAX];
            snprintf(path, sizeof path, "%s%slibnvrtc.so.%d", homes[k], *homes[k] ? "/lib64/" : "",
                     major);
            void *library = dlopen(path, RTLD_NOW);
            if (library) return library;
        }
    return NULL;
}

bool skel_load_nvrtc(void) {
    static bool loaded;
    if (loaded) return true;
    const char *description = "NVRTC";
    void *library = open_nvrtc();
    if (!library)
        return skel_refuse(
            "NVRTC (libnvrtc.so.%s) is missing; install it, or set CUDA_HOME or LD_LIBRARY_PATH",
            driver_major == OLDEST_MAJOR ? "12, to match the driver" : "13 or .12");
    SKEL_NVRTC_CALLS(LOOK_UP)
    return loaded = true;
}
