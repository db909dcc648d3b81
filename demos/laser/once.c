/* One run, on all ranks. */
#include "demos/common/failure.h"
#include "demos/common/files.h"
#include "demos/laser/frames.h"
#include "demos/laser/plots.h"

#include <inttypes.h>
#include <math.h>

/* Returns the seconds spent on frames. */
static double advance_filming(const laser_job *job, laser_lattice *lattice, int64_t end,
                              laser_counts series[]) {
    double seconds = 0;
    while (lattice->steps < end) {
        const int64_t left = end - lattice->steps;
        const int64_t to_frame = job->frame_every - lattice->steps % job->frame_every;
        const bool films = job->frames && left >= to_frame;
        laser_advance(lattice, films ? to_frame : left, series + lattice->steps);
        if (!films) break;
        const double start = skel_time();
        frames_save(job->frames, lattice->steps / job->frame_every - 1, lattice);
        seconds += skel_time() - start;
    }
    return seconds;
}

/* With enough decimals to recover the counts. */
static void save_series(const laser_job *job, const laser_counts series[]) {
    const double cells = job_cells(job);
    const int decimals = (int)fmax(9, ceil(log10(cells)) + 1);
    output_file file;
    output_open(&file, job->output);
    fputs("step,photons,inversion\n", file.stream);
    for (int64_t t = 0; t < job->steps; t++)
        fprintf(file.stream, "%" PRId64 ",%.*f,%.*f\n", t, decimals,
                (double)series[t].photons / cells, decimals, (double)series[t].inversion / cells);
    output_commit(&file);
}

static demo_checkpoints begin_checkpoints(const laser_job *job, laser_lattice *lattice,
                                          laser_counts series[]) {
    const skel_entry settings[] = {JOB_SETTINGS(job, "laser"), {0}};
    skel_entry state[1 + LASER_MAX_FIELDS + 1] = {
        skel_keep_list("series", laser_counts, series, &lattice->steps, job->steps)};
    static char names[LASER_MAX_FIELDS][24] = {"words", "odd words"};
    skel_data *fields[LASER_MAX_FIELDS];
    for (int k = 0, count = laser_fields(lattice, fields); k < count; k++) {
        if (k >= 2) snprintf(names[k], sizeof *names, "waiting %d", k - 2);
        state[1 + k] = skel_keep_container(names[k], fields[k]);
    }
    return checkpoints_begin(job->checkpoint, settings, state, &lattice->steps, job->steps);
}

void run_once(const laser_job *job, laser_counts series[]) {
    const laser_model model = grid_model(&job->grid, 0);
    laser_lattice lattice = laser_new(job->size.rows, job->size.cols, model, job->seed);
    if (job->frames) frames_check(job->frames);

    demo_checkpoints saves = begin_checkpoints(job, &lattice, series);

    double filming = 0;
    demo_progress run =
        progress_start(job->steps, job->frames ? job->frame_every : 16, job->flags.progress);
    while (checkpoints_next(&saves, &run))
        filming += advance_filming(job, &lattice, run.first + run.count, series);
    const double seconds = checkpoints_finish(&saves, &run) - filming;
    laser_free(&lattice);

    if (job->output && skel_rank() == 0) save_series(job, series);
    if (job->plot && skel_rank() == 0) plot_series(job, series);
    demo_agree();

    const laser_summary summary = summarise(job, model, series);
    demo_report report = report_job(job);
    report_summary(&report, &summary);
    report_end(&report, job, &saves, seconds, summary.checksum);
}
