/* Shows that the simulated GPU runs correct programs and catches each class of fault. Check forks,
 * so every test has a fresh driver; its report is captured and compared. */
#include "tests/simulator/simulated_gpu.h"

#include <check.h>
#include <cuda.h>
#include <nvrtc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define OK(call) ck_assert_int_eq(call, 0)
#define TEXT(...) #__VA_ARGS__
#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

enum { THREADS = 64, BYTES = THREADS * sizeof(unsigned) };

static CUcontext contexts[2];
static CUstream stream;
static CUmodule module;
static CUdeviceptr data, other;
static unsigned *pinned;
static char image[1 << 18], compile_log[1 << 12];
static FILE *reports;

static const char kernel_format[] =
    "struct Args { unsigned *data, *other; };\n"
    "struct alignas(16) Four { unsigned x[4]; };\n"
    "extern __shared__ __align__(64) unsigned char skel_shared[];\n"
    "extern \"C\" __global__ void __launch_bounds__(32) skel_second(const Args) {}\n"
    "extern \"C\" __global__ void __launch_bounds__(64, 2)\n"
    "skel_main(const __grid_constant__ Args args) {\n"
    "    unsigned t = threadIdx.x, *data = args.data, *shared = (unsigned *)skel_shared;\n"
    "#line 41 \"user.c\"\n"
    "%s }\n";

static void set_up(void) {
    reports = tmpfile();
    dup2(fileno(reports), STDERR_FILENO);
    setenv("SIMULATED_GPU_COUNT", "2", 1);
    setenv("SIMULATED_GPU_ARCHITECTURES", "90,80", 1);
    OK(cuInit(0));
    for (int i = 0; i < 2; i++) OK(cuDevicePrimaryCtxRetain(&contexts[i], i));
    OK(cuCtxPushCurrent(contexts[1]));
    OK(cuMemAlloc(&other, BYTES));
    OK(cuCtxPushCurrent(contexts[0]));
    OK(cuMemAlloc(&data, BYTES));
    OK(cuMemHostAlloc((void **)&pinned, BYTES, CU_MEMHOSTALLOC_PORTABLE));
    OK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
}

static void expect_report(const char *part) {
    char text[1024] = "";
    ck_assert_int_ge(pread(fileno(reports), text, sizeof text - 1, 0), 0);
    ck_assert_msg(strstr(text, part), "no '%s' in '%s'", part, text);
}

static nvrtcResult compile(const char *body, const char *option) {
    char text[2048];
    snprintf(text, sizeof text, kernel_format, body);
    const char *header = text, *name = "kernels/test.cuh";
    const char *options[] = {"--gpu-architecture=sm_90", "--std=c++20", option};
    nvrtcProgram program;
    OK(nvrtcCreateProgram(&program, "#include \"kernels/test.cuh\"", "test", 1, &header, &name));
    const nvrtcResult result = nvrtcCompileProgram(program, COUNT(options), options);
    size_t log_size, cubin_size, ptx_size;
    OK(nvrtcGetProgramLogSize(program, &log_size));
    OK(nvrtcGetCUBINSize(program, &cubin_size));
    OK(nvrtcGetPTXSize(program, &ptx_size));
    ck_assert(log_size <= sizeof compile_log && ptx_size <= sizeof image);
    OK(nvrtcGetProgramLog(program, compile_log));
    OK(cubin_size ? nvrtcGetCUBIN(program, image) : nvrtcGetPTX(program, image));
    OK(nvrtcDestroyProgram(&program));
    return result;
}

static void load(const char *body, const char *option) {
    ck_assert_msg(compile(body, option) == NVRTC_SUCCESS, "%s", compile_log);
    OK(cuModuleLoadData(&module, image));
}

static CUresult launch(const char *name, unsigned threads, unsigned shared, size_t size) {
    CUfunction kernel;
    OK(cuModuleGetFunction(&kernel, module, name));
    CUdeviceptr args[] = {data, other};
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, args, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     CU_LAUNCH_PARAM_END};
    return cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, shared, stream, NULL, extra);
}

static void queue(const char *body, const char *option) {
    load(body, option);
    OK(launch("skel_main", THREADS, BYTES, 16));
}

static void fetch(void) {
    OK(cuMemcpyAsync((CUdeviceptr)pinned, data, BYTES, stream));
    OK(cuStreamSynchronize(stream));
}

START_TEST(barriers_and_shuffles_work) {
    queue(TEXT(shared[t] = t; __syncthreads(); unsigned sum = shared[63 - t];
               for (int d = 1; d < 32; d *= 2) sum += __shfl_xor_sync(~0u, sum, d);
               static const unsigned weights[] = {10000, 1000000};
               data[t] = sum + weights[t / 64] * __shfl_up_sync(~0u, t, 1) +
                         weights[1] * __shfl_down_sync(~0u, t, 2);),
          "--fmad=false");
    fetch();
    for (unsigned t = 0; t < THREADS; t++)
        ck_assert_uint_eq(pinned[t], (t < 32 ? 1520 : 496) + 10000 * (t % 32 ? t - 1 : t) +
                                         1000000 * (t % 32 < 30 ? t + 2 : t));
}

START_TEST(multiply_adds_fuse_unless_forbidden) {
    OK(cuMemsetD32Async(data, 0x3f800001, THREADS, stream));
    queue(TEXT(static_assert(sizeof sqrt(1.0f) == 4); float x = __int_as_float(data[t]);
               data[t] = x * x - 0x1.000004p0f != 0;),
          _i ? "--fmad=true" : "--fmad=false");
    fetch();
    ck_assert_uint_eq(pinned[0], _i && __builtin_cpu_supports("fma"));
}

static const struct {
    const char *body, *report;
    CUresult error;
} faults[] = {
    {"data[t + 1] = 0;", "offset 256 of an allocation of 256", CUDA_ERROR_ILLEGAL_ADDRESS},
    {"shared[t] = ((char *)data)[-1];", "offset -1", CUDA_ERROR_ILLEGAL_ADDRESS},
    {"memcpy(shared + t, data + 64, 1 + t % 3);", "offset 256", CUDA_ERROR_ILLEGAL_ADDRESS},
    {"shared[t + 1] = 0;", "of 256 shared bytes", CUDA_ERROR_ILLEGAL_ADDRESS},
    {"data[t] = args.other[t];", "memory of device 1", CUDA_ERROR_ILLEGAL_ADDRESS},
    {"Four v = *(Four *)(data + 2); shared[t] = v.x[0];", "user.c:41",
     CUDA_ERROR_MISALIGNED_ADDRESS},
    {"shared[t] = t; data[t] = shared[63 - t];", "race", CUDA_ERROR_LAUNCH_FAILED},
    {"if (t) __syncthreads();", "barrier, but thread 0 has exited", CUDA_ERROR_LAUNCH_FAILED},
    {"if (t) __syncthreads();\nelse __syncthreads();", "is elsewhere", CUDA_ERROR_LAUNCH_FAILED},
    {"if (t) __shfl_up_sync(~0u, t, 1);", "shuffle, but thread 0", CUDA_ERROR_LAUNCH_FAILED},
};

START_TEST(kernel_faults_stick) {
    queue(faults[_i].body, "--fmad=false");
    ck_assert_int_eq(cuStreamSynchronize(stream), faults[_i].error);
    ck_assert_int_eq(cuMemFree(data), faults[_i].error);
    expect_report(faults[_i].report);
}

START_TEST(kernels_cannot_touch_pageable_memory) {
    other = (CUdeviceptr)image;
    queue("data[t] = args.other[t];", "--fmad=false");
    ck_assert_int_eq(cuStreamSynchronize(stream), CUDA_ERROR_ILLEGAL_ADDRESS);
    expect_report("not GPU memory");
}

START_TEST(bad_launches_are_refused) {
    load("", "--fmad=false");
    OK(launch("skel_second", 32, 48 << 10, 16));
    ck_assert_int_eq(launch("skel_second", 33, 0, 16), CUDA_ERROR_INVALID_VALUE);
    ck_assert_int_eq(launch("skel_main", 65, 0, 16), CUDA_ERROR_INVALID_VALUE);
    ck_assert_int_eq(launch("skel_main", 64, 49 << 10, 16), CUDA_ERROR_INVALID_VALUE);
    ck_assert_int_eq(launch("skel_main", 64, 0, 8), CUDA_ERROR_INVALID_VALUE);
}

START_TEST(bad_sources_and_images_are_refused) {
    ck_assert_int_eq(compile("nonsense;", "--fmad=false"), NVRTC_ERROR_COMPILATION);
    ck_assert_ptr_nonnull(strstr(compile_log, "user.c(41): error"));
    load("", "--gpu-architecture=compute_80");
    OK(compile("", "--gpu-architecture=sm_80"));
    ck_assert_int_eq(cuModuleLoadData(&module, image), CUDA_ERROR_NO_BINARY_FOR_GPU);
    image[1000] ^= 1;
    ck_assert_int_eq(cuModuleLoadData(&module, image), CUDA_ERROR_INVALID_IMAGE);
}

START_TEST(work_waits_for_its_own_stream) {
    OK(cuMemsetD32Async(data, 7, THREADS, stream));
    OK(cuStreamSynchronize(NULL));
    setenv("SIMULATED_GPU_SKIP_SYNC", "1", 1);
    fetch();
    ck_assert_uint_ne(pinned[0], 7);
    OK(cuStreamSynchronize(stream));
    ck_assert_uint_eq(pinned[0], 7);
}

START_TEST(copies_are_staged_and_counted) {
    unsigned word = 5;
    OK(cuMemcpyAsync(other, (CUdeviceptr)&word, sizeof word, NULL));
    word = 0;
    queue("", "--fmad=false");
    OK(cuMemcpyAsync(data, other, BYTES, NULL));
    OK(cuMemcpyAsync((CUdeviceptr)&word, data, sizeof word, NULL));
    ck_assert_uint_eq(word, 5);
    const simulated_gpu_counters *seen = simulated_gpu_find_counters();
    ck_assert(seen->to_device.bytes == 4 && seen->to_host.bytes == 4 && seen->pageable.calls == 2);
    ck_assert(seen->between_devices.bytes == BYTES && seen->live_bytes == 2 * BYTES);
    ck_assert(seen->launches_during_copy == 1 && seen->copies_during_launch == 2);
}

START_TEST(bad_calls_are_refused) {
    ck_assert_int_eq(cuMemcpyAsync(data + 1, other, BYTES, stream), CUDA_ERROR_INVALID_VALUE);
    ck_assert_int_eq(cuMemsetD32Async(data + 2, 0, 1, stream), CUDA_ERROR_INVALID_VALUE);
    ck_assert_int_eq(cuMemAlloc(&data, (size_t)1 << 40), CUDA_ERROR_OUT_OF_MEMORY);
    setenv("SIMULATED_GPU_FAIL", "cuMemAlloc:2", 1);
    OK(cuMemAlloc(&data, 1));
    ck_assert_int_eq(cuMemAlloc(&data, 1), CUDA_ERROR_OUT_OF_MEMORY);
    OK(cuCtxPopCurrent(NULL));
    ck_assert_int_eq(cuStreamSynchronize(stream), CUDA_ERROR_INVALID_HANDLE);
    OK(cuCtxPopCurrent(NULL));
    ck_assert_int_eq(cuMemAlloc(&data, 1), CUDA_ERROR_INVALID_CONTEXT);
}

START_TEST(freeing_under_queued_work_faults) {
    if (_i)
        queue("data[t] = 0;", "--fmad=false");
    else
        OK(cuMemcpyAsync(data, other, BYTES, stream));
    OK(cuMemFree(data));
    ck_assert_int_eq(cuStreamSynchronize(stream), CUDA_ERROR_ILLEGAL_ADDRESS);
    expect_report("was freed");
}

START_TEST(the_host_cannot_touch_device_memory) {
    queue("data[t] = 0;", "--fmad=false");
    fetch();
    signal(SIGSEGV, SIG_DFL);
    *(volatile char *)data = 0; // NOLINT(performance-no-int-to-ptr)
}

START_TEST(unloading_under_queued_work_aborts) {
    queue("", "--fmad=false");
    cuModuleUnload(module);
}

/* Each of the first three rounds leaks one thing. */
START_TEST(release_finds_leaks) {
    if (_i != 0) OK(cuMemFree(data));
    if (_i != 1) OK(cuStreamDestroy(stream));
    if (_i == 2) load("", "--fmad=false");
    OK(cuMemFreeHost(pinned));
    OK(cuDevicePrimaryCtxRelease(0));
}

int main(void) {
    TCase *tests = tcase_create("simulator");
    tcase_set_timeout(tests, 60);
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_test(tests, barriers_and_shuffles_work);
    tcase_add_loop_test(tests, multiply_adds_fuse_unless_forbidden, 0, 2);
    tcase_add_loop_test(tests, kernel_faults_stick, 0, COUNT(faults));
    tcase_add_test(tests, kernels_cannot_touch_pageable_memory);
    tcase_add_test(tests, bad_launches_are_refused);
    tcase_add_test(tests, bad_sources_and_images_are_refused);
    tcase_add_test(tests, work_waits_for_its_own_stream);
    tcase_add_test(tests, copies_are_staged_and_counted);
    tcase_add_test(tests, bad_calls_are_refused);
    tcase_add_loop_test(tests, freeing_under_queued_work_faults, 0, 2);
    tcase_add_test_raise_signal(tests, the_host_cannot_touch_device_memory, SIGSEGV);
    tcase_add_test_raise_signal(tests, unloading_under_queued_work_aborts, SIGABRT);
    tcase_add_loop_test_raise_signal(tests, release_finds_leaks, SIGABRT, 0, 3);
    tcase_add_loop_test(tests, release_finds_leaks, 3, 4);
    Suite *suite = suite_create("simulator");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_FORK);
    srunner_run_all(runner, CK_ENV);
    const int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures != 0;
}
