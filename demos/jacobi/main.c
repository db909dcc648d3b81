/* The jacobi demo's command line. The algorithm is in jacobi.h. */
#include "demos/common/checkpoints.h"
#include "demos/common/colour_map.h"
#include "demos/common/files.h"
#include "demos/common/options.h"
#include "demos/jacobi/jacobi.h"

#include <math.h>

static demo_size size;
static int64_t steps;
static double tolerance;
static const char *output;
static checkpoint_options checkpoint = NO_CHECKPOINTS;

static const demo_command COMMAND = {
    "Solves for the heat in a plate that is held at 100 on three sides and at 0 along the bottom.",
    .options = (const demo_option[]){
        {"size", "N|RxC", "512", "rows and columns of the plate", .size = &size},
        {"steps", "K", "20000", "the most steps to take", .count = &steps},
        {"tolerance", "E", "0",
         "every 50 steps, stop if the largest change is under E; 0 never checks",
         .real = &tolerance},
        {"output", "FILE", NULL, "write the temperatures as .npy or .png", .text = &output},
        CHECKPOINT_OPTIONS(checkpoint),
        {0}}};

int main(int argc, char **argv) {
    const demo_flags flags = demo_start(argc, argv, &COMMAND);
    const file_format format = output_check(output, FILE_NPY | FILE_PNG);
    checkpoints_check(&checkpoint);
    skel_data *plate = jacobi_plate(size.rows, size.cols);

    skel_progress latest = {.residual = NAN};
    int64_t done = 0;
    const skel_entry settings[] = {skel_keep_text_setting("demo", "jacobi"),
                                   skel_keep_text_setting("method", "jacobi"),
                                   skel_keep_setting("tolerance", tolerance),
                                   {0}};
    const skel_entry state[] = {skel_keep_container("plate", plate),
                                skel_keep_variable("residual", double, &latest.residual),
                                skel_keep_variable("converged", bool, &latest.converged),
                                {0}};
    demo_checkpoints saves = checkpoints_begin(checkpoint, settings, state, &done, steps);
    demo_progress run = progress_start(steps, JACOBI_CHECK_EVERY, flags.progress);
    while (!latest.converged && checkpoints_next(&saves, &run)) {
        latest = jacobi_solve(plate, run.first, run.count, tolerance);
        done += latest.steps;
    }
    const double seconds = checkpoints_finish(&saves, &run);

    if (format == FILE_NPY) skel_save(plate, output);
    if (format == FILE_PNG) colour_map_save(output, plate, JACOBI_COLD, JACOBI_HOT);

    const uint64_t checksum = skel_checksum(plate);
    demo_report report = {.json = flags.json};
    report_count(&report, "rows", size.rows);
    report_count(&report, "cols", size.cols);
    report_count(&report, "steps", done);
    report_real(&report, "residual", latest.residual);
    report_flag(&report, "converged", latest.converged);
    checkpoints_report(&saves, &report);
    report_finish(&report, seconds,
                  (double)size.rows * (double)size.cols * (double)(done - saves.resumed_from),
                  "cell updates/s", checksum);
    report_file(&report, output);
    demo_finish();
    return 0;
}
