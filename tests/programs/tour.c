/* Usage: tour [STEP K]. A short run that makes most of the calls of the GPU driver, and prints a
   result for each step. With arguments, the simulated GPU skips the K-th synchronisation of that
   step. */
#include <skel.h>
#include <stdlib.h>
#include <string.h>

SKEL_FN(uint32_t, scramble, (index(i)), { return (uint32_t)(i + 1) * 2654435761u; })
SKEL_FN(uint32_t, blend, (around(uint32_t, u, 1)),
        { return skel_at(u, -1, 0) + 3 * skel_at(u, 1, 1); })

static skel_data *grid;
static uint64_t result;

static void fills(void) {
    skel_data *const halves = skel_array(uint16_t, 100), *const doubles = skel_array(double, 100);
    skel_fill(halves, 7);
    skel_fill(doubles, 9);
    skel_fill(grid, 11);
    result = skel_checksum(halves) ^ skel_checksum(doubles) ^ skel_checksum(grid);
}

static void fold(void) { skel_fold(&result, skel_sum, grid); }

static void halos(void) { skel_stencil(grid, blend(), grid, .border = SKEL_WRAP); }

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } steps[] = {{"fills", fills}, {"fold", fold}, {"halos", halos}};
    skel_init(&argc, &argv);
    grid = skel_matrix(uint32_t, 120, 40);
    for (size_t k = 0; k < sizeof steps / sizeof *steps; k++) {
        skel_map_index(grid, scramble());
        const bool skips = argc == 3 && strcmp(argv[1], steps[k].name) == 0;
        if (skips) setenv("SIMULATED_GPU_SKIP_SYNC", argv[2], 1);
        steps[k].run();
        if (skips) unsetenv("SIMULATED_GPU_SKIP_SYNC");
        skel_printf("%s %lx %lx\n", steps[k].name, result, skel_checksum(grid));
    }
    skel_finalize();
}
