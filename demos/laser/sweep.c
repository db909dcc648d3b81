/* A run for each point of the grid, on the Farm. */
#include "demos/common/failure.h"
#include "demos/common/files.h"
#include "demos/laser/plots.h"

#include <stdlib.h>

typedef struct {
    const laser_job *job;
    laser_counts *series;
    demo_progress progress; /* its chunk is the batch of runs that the Farm has now */
} sweep;

static void run_point(int64_t task, void *result, void *context) {
    const sweep *all = context;
    const laser_job *job = all->job;
    const int64_t run = all->progress.first + task;
    progress_show(&all->progress, "run", run);
    const laser_model model = grid_model(&job->grid, run);
    laser_lattice lattice = laser_new(job->size.rows, job->size.cols, model, job->seed);
    laser_advance(&lattice, job->steps, all->series);
    laser_free(&lattice);
    *(laser_summary *)result = summarise(job, model, all->series);
}

/* As CSV, or else in columns and without the parameters that stay the same. */
static void write_table(FILE *stream, bool is_csv, const laser_grid *grid,
                        const laser_summary results[]) {
    const laser_axis *axes = grid->axis;
    const char separator = is_csv ? ',' : ' ';
    const int width = is_csv ? 0 : 12, digits = is_csv ? 9 : 5;
    for (int k = 0; k < PARAMETERS; k++)
        if (is_csv || axes[k].count > 1) fprintf(stream, "%*s%c", width, axes[k].column, separator);
    for (int k = 0; k < MEASURES; k++) fprintf(stream, "%*s%c", width, MEASURE_NAMES[k], separator);
    fprintf(stream, "%*s\n", width, "regime");
    for (int64_t run = 0; run < grid->runs; run++) {
        for (int k = 0; k < PARAMETERS; k++)
            if (is_csv || axes[k].count > 1)
                fprintf(stream, "%*.9g%c", width, axis_value(&axes[k], run), separator);
        for (int k = 0; k < MEASURES; k++)
            fprintf(stream, "%*.*g%c", width, digits, results[run].measure[k], separator);
        fprintf(stream, "%*s\n", width, REGIME_NAMES[results[run].regime]);
    }
}

static void save_table(const laser_job *job, const laser_summary results[]) {
    output_file file;
    output_open(&file, job->output);
    write_table(file.stream, true, &job->grid, results);
    output_commit(&file);
}

static void report_table(demo_report *report, const laser_grid *grid,
                         const laser_summary results[]) {
    for (int64_t run = 0; run < grid->runs; run++) {
        demo_report row = report_row(report, "table", run);
        for (int k = 0; k < PARAMETERS; k++)
            report_real(&row, grid->axis[k].column, axis_value(&grid->axis[k], run));
        report_summary(&row, &results[run]);
    }
    report_end_rows();
}

/* A checkpoint holds the results of the first *done runs. The next is due when each group has done
   enough whole runs for --checkpoint-every steps. */
static demo_checkpoints begin_checkpoints(const laser_job *job, laser_summary results[],
                                          int64_t *done) {
    const int64_t runs = job->grid.runs, runs_each = (job->checkpoint.every - 1) / job->steps + 1;
    checkpoint_options options = job->checkpoint;
    options.every = runs_each < runs ? runs_each * (skel_ranks() / job->group_size) : runs;
    const skel_entry settings[] = {JOB_SETTINGS(job, "laser sweep"),
                                   skel_keep_setting("steps", job->steps),
                                   skel_keep_setting("transient", job->transient),
                                   skel_keep_setting("bins", job->bins),
                                   {0}};
    const skel_entry state[] = {skel_keep_list("results", laser_summary, results, done, runs), {0}};
    return checkpoints_begin(options, settings, state, done, runs);
}

void run_sweep(const laser_job *job, laser_counts series[]) {
    const int64_t runs = job->grid.runs;
    laser_summary *results = demo_allocate((size_t)runs, sizeof *results);
    demo_agree();
    int64_t done = 0;
    demo_checkpoints saves = begin_checkpoints(job, results, &done);
    sweep all = {job, .series = series, progress_start(runs, runs, job->flags.progress)};
    for (; checkpoints_next(&saves, &all.progress); done += all.progress.count)
        skel_farm(results + done, all.progress.count, run_point, &all,
                  .group_size = (int)job->group_size);
    const double seconds = checkpoints_finish(&saves, &all.progress);

    if (job->output && skel_rank() == 0) save_table(job, results);
    if (job->plot && skel_rank() == 0) plot_regimes(job, results);
    demo_agree();

    if (!job->flags.json && skel_rank() == 0) {
        write_table(stdout, false, &job->grid, results);
        putchar('\n');
    }
    demo_report report = report_job(job);
    report_count(&report, "runs", runs);
    if (report.json) report_table(&report, &job->grid, results);
    uint64_t checksum = 0;
    for (int64_t run = 0; run < runs; run++)
        checksum = checksum_with(checksum, results[run].checksum);
    report_end(&report, job, &saves, seconds, checksum);
    free(results);
}
