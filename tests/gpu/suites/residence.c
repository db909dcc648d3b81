/* Which arrays live on a GPU and which stream through it, as the simulated driver counts it. */
#include "tests/simulator/simulated_gpu.h"
#include "tests/support/affine.h"
#include "tests/support/twin.h"

enum { CELLS = 200000 };

SKEL_FN(bool, is_positive, (in(float, x)), { return x > 0; })

static simulated_gpu_counters now(void) { return *simulated_gpu_find_counters(); }

static int64_t local_bytes(const skel_data *floats) {
    return (local_cells(floats).end - local_cells(floats).begin) * (int64_t)sizeof(float);
}

TEST(an_array_beyond_the_resident_share_streams_in_every_call) {
    skel_configure("SKEL_GPU_RESIDENT", "0");
    twin *const x = even_twin(SKEL_FLOAT, ARRAY(CELLS));
    randomise(x);
    for (int turn = 0; turn < 2; turn++) {
        const simulated_gpu_counters before = now();
        skel_map(x->data, affine(2, 0), x->data);
        for (int k = 0; k < CELLS; k++) x->cells[k] *= 2;
        expect_match(x);
        expect(now().launches > before.launches);
        expect_equal(now().to_device.bytes - before.to_device.bytes, local_bytes(x->data));
        expect_equal(now().to_host.bytes - before.to_host.bytes, local_bytes(x->data));
    }
}

TEST(streamed_arrays_take_no_gpu_memory) {
    skel_configure("SKEL_GPU_RESIDENT", "0");
    skel_data *const x = container(float, ARRAY(CELLS));
    skel_map(x, affine(1, 1), x);
    const uint64_t before = now().live_bytes;
    for (int k = 0; k < 8; k++) skel_map(keep(skel_like(float, x)), affine(1, 1), x);
    expect(now().live_bytes <= before);
}

TEST(resident_arrays_stay_there_through_scans_and_filters) {
    twin *const x = even_twin(SKEL_FLOAT, ARRAY(CELLS));
    randomise(x);
    skel_map(x->data, affine(1, 0), x->data);
    const int64_t bytes = local_bytes(x->data);
    const simulated_gpu_counters before = now();
    skel_scan(keep(skel_like(float, x->data)), skel_sum, x->data);
    expect(skel_filter(container(float, ARRAY(0)), is_positive(), x->data) > 0);
    expect((int64_t)(now().to_host.bytes - before.to_host.bytes) < bytes / 20);
    expect((int64_t)(now().to_device.bytes - before.to_device.bytes) < bytes / 20);
}
