/* What moves between the host and the GPUs, as the simulated driver counts it. Needs no CPU share.
 */
#include "tests/simulator/simulated_gpu.h"
#include "tests/support/affine.h"
#include "tests/support/twin.h"
#include <stdlib.h>

enum { COLS = 96, ROW_BYTES = COLS * sizeof(float), ROWS_PER_GPU = 80, FOLD_BYTES_PER_GPU = 64 };

static simulated_gpu_counters earlier;

static void start_counting(void) { earlier = *simulated_gpu_find_counters(); }

#define COUNTED(member) ((int64_t)(simulated_gpu_find_counters()->member - earlier.member))

static void expect_host_traffic(int64_t up, int64_t down) {
    expect_equal(COUNTED(to_device.bytes), up);
    expect_equal(COUNTED(to_host.bytes), down);
    start_counting();
}

SKEL_FN(float, ripple, (index(i, j)), { return (float)((i * 7 + j) % 13); })
SKEL_FN(float, smooth, (around(float, u, 1)), {
    return (skel_at(u, 0, 1) + skel_at(u, 0, -1) + skel_at(u, 1, 0) + skel_at(u, -1, 0)) / 4;
})
SKEL_FN(float, pick, (index(i), whole(float, table)),
        { return table[i % skel_whole_length(table)]; })

/* Current on the GPUs alone. Counting starts from here. */
static skel_data *resident_grid(void) {
    skel_data *const grid =
        container(float, MATRIX(ROWS_PER_GPU * skel_gpus() * skel_ranks(), COLS));
    skel_map_index(grid, ripple());
    start_counting();
    return grid;
}

static int64_t local_bytes(void) { return (int64_t)ROWS_PER_GPU * skel_gpus() * ROW_BYTES; }

static void read_on_host(skel_data *grid) {
    (void)skel_view_read(float, grid);
    skel_view_end(grid);
}

static void write_on_host(skel_data *grid) {
    *skel_view_write(float, grid) = 1;
    skel_view_end(grid);
}

TEST(data_stays_on_the_gpu_between_skeletons) {
    start_counting();
    skel_data *const x = container(float, MATRIX(300, COLS)), *const y = keep(skel_like(float, x));
    skel_fill(x, 3);
    skel_map(y, affine(2, 1), x);
    skel_copy(x, y);
    skel_map(x, affine(2, 1), x);
    expect_equal(COUNTED(launches), 2 * skel_gpus());
    expect_host_traffic(0, 0);
    float largest;
    skel_fold(&largest, skel_max, x);
    expect_equal(largest, 15);
    expect(COUNTED(to_host.bytes) <= FOLD_BYTES_PER_GPU * skel_gpus());
}

TEST(only_a_stale_copy_is_refreshed) {
    skel_data *const x = resident_grid(), *const y = resident_grid();
    read_on_host(x);
    expect_host_traffic(0, local_bytes());
    read_on_host(x);
    skel_map(y, affine(2, 1), x);
    write_on_host(x);
    expect_host_traffic(0, 0);
    skel_map(y, affine(2, 1), x);
    skel_map(y, affine(2, 1), x);
    expect_host_traffic(local_bytes(), 0);
    write_on_host(x);
    skel_map(x, affine(2, 1), y);
    expect_host_traffic(0, 0);
}

TEST(get_and_set_move_one_element) {
    skel_data *const x = resident_grid();
    const int64_t bytes = skel_rank() == 0 ? sizeof(float) : 0;
    expect_equal(skel_get(float, x, 1, 2), 9);
    expect_host_traffic(0, bytes);
    skel_set(x, 1, 2, 20);
    skel_map(x, affine(2, 1), x);
    expect_host_traffic(bytes, 0);
    expect_equal(skel_get(float, x, 1, 2), 41);
}

TEST(a_whole_container_goes_up_only_when_it_has_changed) {
    skel_data *const x = resident_grid(), *const table = container(float, ARRAY(1000));
    for (int turn = 0; turn < 2; turn++) {
        upload_elements(float, table, ((float[1000]){[0] = (float)turn + 5}));
        start_counting();
        skel_map_index(x, pick(table));
        expect_host_traffic((int64_t)sizeof(float[1000]) * skel_gpus(), 0);
        skel_map_index(x, pick(table));
        expect_host_traffic(0, 0);
        expect_equal(skel_get(float, x, 0, 0), turn + 5);
    }
}

/* Each step moves one row in each direction across every cut. With an MPI that reaches GPUs, the
   first GPU's rows do not stop over on the host. */
static void expect_halo_traffic(int64_t steps, int64_t other_bytes_down) {
    const bool above = skel_rank() > 0, below = skel_rank() < skel_ranks() - 1;
    const int direct = getenv("TEST_DIRECT_MPI") ? above + (below && skel_gpus() == 1) : 0;
    const int64_t per_cut = steps * ROW_BYTES, staged = (above + below - direct) * per_cut;
    expect_equal(COUNTED(between_devices.bytes), 2 * (skel_gpus() - 1) * per_cut);
    expect_equal(COUNTED(mpi_messages.bytes), 2 * direct * per_cut);
    expect_equal(COUNTED(to_device.bytes), staged);
    expect(staged <= COUNTED(to_host.bytes) && COUNTED(to_host.bytes) <= staged + other_bytes_down);
    expect_equal(COUNTED(pageable.bytes), 0);
    expect_equal(COUNTED(within_device.bytes), 0);
}

TEST(a_jacobi_loop_copies_only_halos) {
    skel_data *const x = resident_grid();
    for (int step = 0; step < 5; step++) skel_stencil(x, smooth(), x);
    expect_halo_traffic(5, 0);
}

TEST(a_solver_copies_only_halos_and_residuals) {
    skel_data *const x = resident_grid();
    skel_configure("SKEL_DEPTH", "1");
    expect_equal(skel_iterate(x, smooth(), 12, .every = 4, .tolerance = 1e-9).steps, 12);
    expect_halo_traffic(12, 3 * FOLD_BYTES_PER_GPU * skel_gpus());
}

TEST(fused_steps_exchange_the_same_rows_in_fewer_copies) {
    skel_data *const x = resident_grid();
    skel_configure("SKEL_DEPTH", "4");
    skel_iterate(x, smooth(), 12);
    expect_halo_traffic(12, 0);
    expect_equal(COUNTED(between_devices.calls), 3 * 2 * (skel_gpus() - 1));
}

TEST(halos_travel_while_the_interior_is_computed) {
    skel_data *const x = resident_grid();
    skel_stencil(x, smooth(), x);
    const int64_t copies = COUNTED(pinned.calls) + COUNTED(between_devices.calls);
    expect_equal(COUNTED(launches_during_copy) + COUNTED(copies_during_launch) > 0, copies > 0);
}

TEST(a_small_iteration_takes_few_launches) {
    skel_data *const x = container(float, MATRIX(32, 32));
    const bool is_split = skel_gpus() * skel_ranks() > 1;
    start_counting();
    skel_iterate(x, smooth(), 400);
    expect(COUNTED(launches) > 0 && COUNTED(launches) <= (is_split ? 100 * skel_gpus() : 4));
}

TEST(repeated_calls_compile_load_and_allocate_nothing) {
    skel_data *const x = resident_grid();
    for (int turn = 0; turn < 2; turn++) {
        start_counting();
        skel_iterate(x, smooth(), 4, .every = 4);
        skel_map(x, affine(2, (float)turn), x);
    }
    expect_equal(COUNTED(compilations) + COUNTED(module_loads) + COUNTED(allocations), 0);
}
