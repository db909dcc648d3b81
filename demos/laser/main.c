/* The laser demo's command line. The algorithm is in laser.h. */
#include "demos/common/failure.h"
#include "demos/common/files.h"
#include "demos/laser/plots.h"

#include <inttypes.h>
#include <stdlib.h>

enum { DEFAULT_TRANSIENT = 250, MAX_COUNT = 1000000000 };

static laser_job job = {.transient = -1, .checkpoint = NO_CHECKPOINTS};
static const char *texts[PARAMETERS];

static const demo_command COMMAND = {
    "Simulates a laser as a cellular automaton. Give any of --lambda to --noise as a range,\n"
    "FROM:TO:STEP, to sweep it.",
    .options = (const demo_option[]){
        {"size", "L|RxC", "1024", "rows and columns of the lattice", .size = &job.size},
        {"steps", "T", "1000", "steps to take", .count = &job.steps},
        {"lambda", "P", "0.0125", "chance that a cell is pumped", .text = &texts[LAMBDA]},
        {"tau-a", "N", "180", "life of an excitation, in steps", .text = &texts[TAU_A]},
        {"tau-c", "N", "10", "life of a photon, in steps", .text = &texts[TAU_C]},
        {"max-photons", "M", "10", "most photons in a cell", .text = &texts[MAX_PHOTONS]},
        {"threshold", "D", "1", "emission needs more photons than this in the 3x3 block",
         .text = &texts[THRESHOLD]},
        {"noise", "FRACTION", "0.00034375", "chance that a cell gets a noise photon",
         .text = &texts[NOISE]},
        {"seed", "S", "10003", "seed for pumping and noise", .seed = &job.seed},
        {"transient", "T0", NULL,
         "last step that the statistics leave out (default 250, or T/4 if that is less)",
         .count = &job.transient},
        {"bins", "B", "1000", "bins for the entropies", .count = &job.bins},
        {"output", "FILE", NULL, "write the populations, or a sweep's table, as .csv",
         .text = &job.output},
        {"plot", "FILE", NULL, "draw the populations, or a sweep's regimes, as .png or .svg",
         .text = &job.plot},
        {"frames", "FOLDER", NULL, "write the lattice as numbered PNGs", .text = &job.frames},
        {"frame-every", "K", "1", "steps from frame to frame", .count = &job.frame_every},
        {"group-size", "N", "1", "ranks that share each run of a sweep", .count = &job.group_size},
        CHECKPOINT_OPTIONS(job.checkpoint),
        {0}}};

static void require_count(const char *option, int64_t value, int64_t most) {
    if (value < 1 || value > most)
        demo_fail("--%s needs a whole number from 1 to %" PRId64 ", not '%" PRId64 "'", option,
                  most, value);
}

static void check_job(void) {
    require_count("steps", job.steps, MAX_COUNT);
    require_count("bins", job.bins, MAX_COUNT);
    require_count("frame-every", job.frame_every, job.steps);
    require_count("group-size", job.group_size, skel_ranks());
    if (job.transient >= job.steps - 1)
        demo_fail("--transient %" PRId64 " leaves none of the %" PRId64 " steps to measure",
                  job.transient, job.steps);
    if (job.grid.is_sweep && job.frames) demo_fail("--frames needs a single run, not a range");
    if (job.plot && plot_panels(&job.grid) > PLOT_MAX_PANELS)
        demo_fail("--plot can show %d combinations of the ranges after the first two",
                  PLOT_MAX_PANELS);
    output_check(job.output, FILE_CSV);
    output_check(job.plot, FILE_PNG | FILE_SVG);
    checkpoints_check(&job.checkpoint);
}

int main(int argc, char **argv) {
    job.flags = demo_start(argc, argv, &COMMAND);
    job.grid = grid_parse(texts);
    check_job();
    if (job.transient < 0)
        job.transient = job.steps / 4 < DEFAULT_TRANSIENT ? job.steps / 4 : DEFAULT_TRANSIENT;

    laser_counts *series = demo_allocate((size_t)job.steps, sizeof *series);
    demo_agree();
    (job.grid.is_sweep ? run_sweep : run_once)(&job, series);
    free(series);
    demo_finish();
    return 0;
}
