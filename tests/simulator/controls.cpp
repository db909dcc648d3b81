// Settings, injected failures, counters and reports.
#include "tests/simulator/simulator.h"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

simulated_gpu_counters simulated_gpu_totals;
std::mutex driver_lock;

namespace {

void report(const char *format, va_list values) {
    char line[512];
    vsnprintf(line, sizeof line, format, values);
    fprintf(stderr, "simulated GPU: %s\n", line);
}

// Counts events since a setting last changed.
struct Countdown {
    std::string setting;
    size_t events = 0;

    const std::string &refresh(const char *name) {
        const std::string now = text_setting(name, "");
        if (now != setting) *this = {now, 0};
        return setting;
    }
};

// Never destroyed, because programs call the driver from their exit handlers.
Countdown &failure = *new Countdown, &skip = *new Countdown;

} // namespace

CUresult refuse(CUresult error, const char *format, ...) {
    va_list values;
    va_start(values, format);
    report(format, values);
    va_end(values);
    return error;
}

void die(const char *format, ...) {
    va_list values;
    va_start(values, format);
    report(format, values);
    va_end(values);
    abort();
}

std::string text_setting(const char *name, const char *fallback) {
    const char *value = getenv((std::string("SIMULATED_GPU_") + name).c_str());
    return value && *value ? value : fallback;
}

size_t number_setting(const char *name, size_t fallback) {
    const std::string text = text_setting(name, "");
    if (text.empty()) return fallback;
    char *end = nullptr;
    size_t number = strtoull(text.c_str(), &end, 10);
    const size_t unit = std::string("KMG").find(*end);
    if (unit != std::string::npos) number <<= 10 * (unit + 1), end++;
    if (*end || !isdigit(text[0])) die("SIMULATED_GPU_%s=%s is not a number", name, text.c_str());
    return number;
}

int driver_version() { return int(number_setting("DRIVER_VERSION", CUDA_VERSION)); }

int injected_failure(std::string function, int usual_error) {
    const std::string &setting = failure.refresh("FAIL");
    if (setting.empty()) return 0;
    char name[64];
    size_t call = 0;
    int error = usual_error;
    if (sscanf(setting.c_str(), "%63[^:]:%zu:%d", name, &call, &error) < 2)
        die("SIMULATED_GPU_FAIL=%s is not NAME:K or NAME:K:CODE", setting.c_str());
    if (function != name) function = function.substr(0, function.find("_v"));
    if (function != name || ++failure.events != call) return 0;
    refuse(CUDA_SUCCESS, "failing call %zu of %s as asked", call, name);
    return error;
}

bool skips_synchronization() {
    if (skip.refresh("SKIP_SYNC") == "all") return true;
    if (++skip.events != number_setting("SKIP_SYNC", 0)) return false;
    refuse(CUDA_SUCCESS, "skipping synchronisation %zu as asked", skip.events);
    return true;
}

CUresult cuGetErrorName(CUresult error, const char **pStr) {
#define NAME(suffix)                                                                               \
    case CUDA_##suffix: *pStr = "CUDA_" #suffix; return CUDA_SUCCESS
    switch (error) {
        NAME(SUCCESS);
        NAME(ERROR_INVALID_VALUE);
        NAME(ERROR_OUT_OF_MEMORY);
        NAME(ERROR_NOT_INITIALIZED);
        NAME(ERROR_DEINITIALIZED);
        NAME(ERROR_NO_DEVICE);
        NAME(ERROR_INVALID_DEVICE);
        NAME(ERROR_INVALID_IMAGE);
        NAME(ERROR_INVALID_CONTEXT);
        NAME(ERROR_NO_BINARY_FOR_GPU);
        NAME(ERROR_PEER_ACCESS_UNSUPPORTED);
        NAME(ERROR_INVALID_PTX);
        NAME(ERROR_UNSUPPORTED_PTX_VERSION);
        NAME(ERROR_INVALID_HANDLE);
        NAME(ERROR_NOT_FOUND);
        NAME(ERROR_ILLEGAL_ADDRESS);
        NAME(ERROR_LAUNCH_OUT_OF_RESOURCES);
        NAME(ERROR_PEER_ACCESS_ALREADY_ENABLED);
        NAME(ERROR_CONTEXT_IS_DESTROYED);
        NAME(ERROR_MISALIGNED_ADDRESS);
        NAME(ERROR_LAUNCH_FAILED);
        NAME(ERROR_NOT_SUPPORTED);
        NAME(ERROR_SYSTEM_DRIVER_MISMATCH);
        NAME(ERROR_UNKNOWN);
    default: *pStr = nullptr; return CUDA_ERROR_INVALID_VALUE;
    }
#undef NAME
}

CUresult cuGetErrorString(CUresult error, const char **pStr) {
    const CUresult result = cuGetErrorName(error, pStr);
    if (error == CUDA_ERROR_OUT_OF_MEMORY) *pStr = "out of memory";
    if (error == CUDA_ERROR_NO_DEVICE) *pStr = "no CUDA-capable device is detected";
    return result;
}
