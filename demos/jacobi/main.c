/* The jacobi demo's command line. The algorithms are in jacobi.h and methods.h. */
#include "demos/common/checkpoints.h"
#include "demos/common/colour_map.h"
#include "demos/common/failure.h"
#include "demos/common/files.h"
#include "demos/common/options.h"
#include "demos/jacobi/methods.h"

#include <string.h>

static demo_size size;
static int64_t steps;
static double tolerance, omega = -1;
static const char *method, *layout, *output;
static checkpoint_options checkpoint = NO_CHECKPOINTS;

static const demo_command COMMAND = {
    "Solves for the heat in a plate or block that is held at 0 at the bottom and 100 elsewhere.",
    .options = (const demo_option[]){
        {"size", "N|RxC|RxCxL", "512", "rows and columns of a plate, and layers of a block",
         .size = &size, .takes_layers = true},
        {"steps", "K", "20000", "the most steps to take", .count = &steps},
        {"tolerance", "E", "0",
         "every 50 steps, stop if the largest change is under E; 0 never checks",
         .real = &tolerance},
        {"method", "jacobi|sor", "jacobi", "sor is red-black successive over-relaxation",
         .text = &method},
        {"omega", "W", NULL, "sor's factor, between 0 and 2 (default: the best for the size)",
         .real = &omega},
        {"layout", "rows|blocks", NULL, "how ranks share the cells (default: the library chooses)",
         .text = &layout},
        {"output", "FILE", NULL,
         "write the temperatures as .npy, or a plate or middle layer as .png", .text = &output},
        CHECKPOINT_OPTIONS(checkpoint),
        {0}}};

static bool uses_sor(void) { return strcmp(method, "sor") == 0; }

static void check_options(void) {
    if (!uses_sor() && strcmp(method, "jacobi") != 0)
        demo_fail("--method needs jacobi or sor, not '%s'", method);
    if (layout && strcmp(layout, "rows") != 0 && strcmp(layout, "blocks") != 0)
        demo_fail("--layout needs rows or blocks, not '%s'", layout);
    if (omega >= 0 && !uses_sor()) demo_fail("--omega needs --method sor");
    if (omega >= 2 || (float)omega == 0 || (float)omega == 2)
        demo_fail("--omega needs a number above 0 and below 2, not %g", omega);
    checkpoints_check(&checkpoint);
}

static skel_data *new_body(void) {
    skel_data *body = size.layers ? jacobi_block(size.rows, size.cols, size.layers)
                                  : jacobi_plate(size.rows, size.cols);
    if (!layout) return body;
    skel_configure("SKEL_LAYOUT", layout);
    skel_distribute(body, strcmp(layout, "blocks") == 0 ? SKEL_IN_BLOCKS : SKEL_IN_ROWS);
    return body;
}

static demo_checkpoints begin_checkpoints(skel_data *body, float factor, skel_progress *all) {
    const skel_entry settings[] = {
        skel_keep_text_setting("demo", "jacobi"),  skel_keep_setting("rows", size.rows),
        skel_keep_setting("cols", size.cols),      skel_keep_setting("layers", size.layers),
        skel_keep_text_setting("method", method),  skel_keep_setting("omega", factor),
        skel_keep_setting("tolerance", tolerance), {0}};
    const skel_entry state[] = {skel_keep_container("temperatures", body),
                                skel_keep_variable("residual", double, &all->residual),
                                skel_keep_variable("converged", bool, &all->converged),
                                {0}};
    return checkpoints_begin(checkpoint, settings, state, &all->steps, steps);
}

/* A new matrix. */
static skel_data *middle_layer(skel_data *block) {
    skel_distribute(block, SKEL_IN_ROWS);
    skel_data *layer = skel_matrix(float, size.rows, size.cols);
    const skel_range mine = skel_local_rows(layer), of_block = skel_local_rows(block);
    skel_require(mine.begin == of_block.begin && mine.end == of_block.end,
                 "the block and its layer are split differently over the ranks");
    const float *from = skel_view_read(float, block);
    float *to = skel_view_write(float, layer);
    for (int64_t k = 0; k < (mine.end - mine.begin) * size.cols; k++)
        to[k] = from[k * size.layers + size.layers / 2];
    skel_view_end(layer);
    skel_view_end(block);
    return layer;
}

int main(int argc, char **argv) {
    const demo_flags flags = demo_start(argc, argv, &COMMAND);
    const file_format format = output_check(output, FILE_NPY | FILE_PNG);
    check_options();
    skel_data *body = new_body();
    const skel_shape shape = skel_shape_of(body);
    const float factor = !uses_sor() ? 1 : omega > 0 ? (float)omega : sor_best_omega(shape);
    const jacobi_method how = uses_sor() ? jacobi_sor(shape, factor) : jacobi_plain(shape);

    skel_progress all = {.residual = NAN};
    demo_checkpoints saves = begin_checkpoints(body, factor, &all);
    demo_progress run = progress_start(steps, JACOBI_CHECK_EVERY, flags.progress);
    while (!all.converged && checkpoints_next(&saves, &run)) {
        all = jacobi_solve_by(how, body, run.first, run.count, tolerance);
        all.steps += run.first;
    }
    const double seconds = checkpoints_finish(&saves, &run);

    if (format == FILE_NPY) skel_save(body, output);
    if (format == FILE_PNG)
        colour_map_save(output, size.layers ? middle_layer(body) : body, JACOBI_COLD, JACOBI_HOT);

    const uint64_t checksum = skel_checksum(body);
    const double cells = (double)shape.rows * (double)shape.cols * (double)shape.layers;
    demo_report report = {.json = flags.json};
    report_count(&report, "rows", size.rows);
    report_count(&report, "cols", size.cols);
    if (size.layers) report_count(&report, "layers", size.layers);
    report_text(&report, "method", method);
    if (uses_sor()) report_real(&report, "omega", factor);
    report_count(&report, "steps", all.steps);
    report_real(&report, "residual", all.residual);
    report_flag(&report, "converged", all.converged);
    checkpoints_report(&saves, &report);
    report_finish(&report, seconds, cells * (double)(all.steps - saves.resumed_from),
                  "cell updates/s", checksum);
    report_file(&report, output);
    demo_finish();
    return 0;
}
