/* Choosing the back end from the program, and sharing streams and memory with its own CUDA calls.
   Needs a GPU, real or simulated. */
#include "tests/support/affine.h"
#include "tests/support/refusal.h"
#include "tests/support/twin.h"
#include <cuda.h>
#include <dlfcn.h>
#include <string.h>

static void *driver_function(const char *name) {
    return dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
}

/* The program's own call. The library has made the first GPU's context current. */
#define CUDA(name, ...)                                                                            \
    expect_equal_at(HERE, #name,                                                                   \
                    ((__typeof__(&name))driver_function(SKEL_TEXT(name)))(__VA_ARGS__),            \
                    CUDA_SUCCESS)

enum { ROWS = 60, COLS = 50, FLOAT_BITS_OF_TWO = 0x40000000 };

/* Every GPU holds some of its rows. */
static twin *random_grid(void) {
    twin *const x = even_twin(SKEL_FLOAT, MATRIX(ROWS, COLS));
    randomise(x);
    return x;
}

static skel_range cells_on(const twin *x, int gpu) {
    const skel_range rows = skel_gpu_rows(x->data, gpu);
    return (skel_range){rows.begin * COLS, rows.end * COLS};
}

static void map_both_ways(twin *x, float slope, float offset) {
    skel_map(x->data, affine(slope, offset), x->data);
    for (int64_t k = 0; k < x->count; k++) x->cells[k] = slope * (float)x->cells[k] + offset;
}

/* The library's kernels before and after are ordered with the program's work by the stream alone.
 */
static void check_own_work_between_maps(void) {
    twin *const x = random_grid();
    const skel_range cells = cells_on(x, 0);
    const int64_t half = (cells.end - cells.begin) / 2;
    expect(half > 0);
    map_both_ways(x, 3, 1);
    float *const on_gpu = skel_gpu_view_write(float, x->data, 0);
    CUDA(cuMemsetD32Async, (CUdeviceptr)on_gpu, FLOAT_BITS_OF_TWO, (size_t)half,
         skel_gpu_stream(0));
    skel_view_end(x->data);
    for (int64_t k = 0; k < half; k++) x->cells[cells.begin + k] = 2;
    map_both_ways(x, 5, 1);
    expect_match(x);
}

TEST(own_work_on_the_librarys_stream) { check_own_work_between_maps(); }

TEST(the_library_works_on_the_programs_stream) {
    CUstream original = skel_gpu_stream(0), own;
    CUDA(cuStreamCreate, &own, CU_STREAM_NON_BLOCKING);
    skel_gpu_set_stream(0, own);
    expect(skel_gpu_stream(0) == own);
    check_own_work_between_maps();
    skel_gpu_reset_stream(0);
    CUDA(cuStreamDestroy, own);
    expect(skel_gpu_stream(0) == original);
    check_own_work_between_maps();
}

TEST(the_library_works_on_the_default_stream) {
    skel_gpu_set_stream(0, NULL);
    expect(skel_gpu_stream(0) == NULL);
    check_own_work_between_maps();
    skel_gpu_reset_stream(0);
}

TEST(changing_streams_loses_no_queued_work) {
    twin *const x = random_grid();
    map_both_ways(x, 3, 1);
    skel_gpu_set_stream(0, NULL);
    map_both_ways(x, 5, 2);
    skel_gpu_reset_stream(0);
    expect_match(x);
}

static void download(int gpu, float *to, const float *from, int64_t count) {
    CUdevice device;
    CUcontext context;
    CUDA(cuDeviceGet, &device, skel_gpu_describe(gpu).index);
    CUDA(cuDevicePrimaryCtxRetain, &context, device);
    CUDA(cuCtxPushCurrent, context);
    CUDA(cuMemcpyAsync, (CUdeviceptr)to, (CUdeviceptr)from, (size_t)count * sizeof *to,
         skel_gpu_stream(gpu));
    CUDA(cuStreamSynchronize, skel_gpu_stream(gpu));
    CUDA(cuCtxPopCurrent, &context);
    CUDA(cuDevicePrimaryCtxRelease, device);
}

TEST(read_views_show_what_the_host_wrote) {
    const twin *const x = random_grid();
    float *const copy = scratch(float, x->count);
    for (int gpu = 0; gpu < skel_gpus(); gpu++) {
        const skel_range cells = cells_on(x, gpu);
        download(gpu, copy + cells.begin, skel_gpu_view_read(float, x->data, gpu),
                 cells.end - cells.begin);
    }
    for (int gpu = 0; gpu < skel_gpus(); gpu++) skel_view_end(x->data);
    for (int64_t k = cells_on(x, 0).begin; k < local_cells(x->data).end; k++)
        expect_equal(copy[k], x->cells[k]);
}

TEST(the_cpu_takes_its_share_and_the_gpus_the_rest_in_order) {
    skel_configure("SKEL_CPU_SHARE", "0.25");
    skel_data *const x = skel_matrix(float, 400 * skel_ranks(), COLS);
    int64_t next = skel_local_rows(x).begin + 100;
    for (int gpu = 0; gpu < skel_gpus(); gpu++) {
        expect_equal(skel_gpu_rows(x, gpu).begin, next);
        next = skel_gpu_rows(x, gpu).end;
    }
    expect_equal(next, skel_local_rows(x).end);
    skel_free(x);
    skel_configure("SKEL_CPU_SHARE", NULL);
}

TEST(views_are_checked_and_guard_the_container) {
    skel_data *const x = container(float, MATRIX(ROWS, COLS));
    expect_refused(skel_gpu_view_read(double, x, 0), "float", "double");
    expect_refused(skel_gpu_view_read(float, x, skel_gpus()), "no GPU number");
    expect_refused(skel_gpu_stream(-1), "no GPU number -1");
    (void)skel_gpu_view_write(float, x, 0);
    expect_refused(skel_fill(x, 1), "view");
    expect_refused(skel_view_read(float, x), "view");
    skel_view_end(x);
}

TEST(a_driven_gpu_is_among_the_listed) {
    skel_gpu_info all[SKEL_MAX_GPUS];
    const skel_gpu_info first = skel_gpu_describe(0);
    expect(skel_list_gpus(all, SKEL_MAX_GPUS) > first.index);
    expect_words(all[first.index].name, first.name);
    expect_bytes(all[first.index].uuid, first.uuid, sizeof first.uuid);
    expect(*first.name && first.architecture >= 50 && first.memory_bytes > 0);
}

static void halve_through_pointer(const skel_cell *cell, void *context SKEL_UNUSED) {
    skel_out(float, cell, 0) = skel_in(float, cell, 0) / 2;
}

TEST(a_function_pointer_between_two_kernels) {
    twin *const x = random_grid();
    map_both_ways(x, 3, 1);
    skel_map(x->data, skel_pointer(halve_through_pointer), x->data);
    for (int64_t k = 0; k < x->count; k++) x->cells[k] /= 2;
    map_both_ways(x, 5, 2);
    expect_match(x);
}

TEST(the_back_end_can_change_between_containers) {
    static const char *const backends[] = {"omp", "cuda", "omp", "auto"};
    for (int k = 0; k < LENGTH(backends); k++) {
        skel_configure("SKEL_BACKEND", backends[k]);
        expect_words(skel_backend(), k % 2 ? "cuda" : "omp");
        expect_equal(skel_gpus() > 0, k % 2);
        skel_data *const x = skel_array(float, 100);
        skel_map(x, affine(2, 7), x);
        expect_equal(skel_get(float, x, 99), 7);
        expect_refused(skel_configure("SKEL_BACKEND", "omp"), "SKEL_BACKEND", "no containers");
        skel_free(x);
    }
    skel_configure("SKEL_BACKEND", NULL);
}
