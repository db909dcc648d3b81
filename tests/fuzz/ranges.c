/* The laser demo's numbers and ranges, one a line. */
#include "demos/laser/parameters.h"
#include "tests/fuzz/fuzz.h"

void make_seeds(void) {
    ADD_SEED("0.0125\n180\n10\n10\n1\n0.0003");
    ADD_SEED("0.1:0.3:0.1\n10:200:50\n2:30:4\n3:103:10\n0:2:1\n0:1e-2:1e-3");
}

bool fuzz(fuzz_input input) {
    char *texts[PARAMETERS];
    for (int k = 0; k < PARAMETERS; k++) texts[k] = as_text(cut_part(&input, "\n"));
    const laser_grid grid = grid_parse((const char *const *)texts);
    for (int k = 0; k < PARAMETERS; k++) free(texts[k]);
    const laser_model last = grid_model(&grid, grid.runs - 1);
    INSIST(last.lambda <= 1 && last.noise <= 1);
    INSIST(last.tau_a <= LASER_MAX_TAU_A && last.tau_c <= LASER_MAX_TAU_C);
    return true;
}
