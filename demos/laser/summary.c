#include "demos/laser/summary.h"

#include <math.h>
#include <stdlib.h>

const char *const REGIME_NAMES[REGIMES] = {"dark", "constant", "spiking", "unknown"};
const char *const MEASURE_NAMES[MEASURES] = {"photons", "inversion", "h_photons", "h_inversion"};

/* A laser has this many times the photons that noise alone would leave. */
static const double LASING_GAIN = 2;

/* Spikes have a standard deviation above this share of the mean, and well above that of chance. */
static const double SPIKING_DEPTH = 0.1, SPIKING_SIGMAS = 3;

static int64_t count_of(const laser_counts *counts, laser_measure which) {
    return which == PHOTONS ? counts->photons : counts->inversion;
}

static int by_photons(const void *left, const void *right) {
    const int64_t a = count_of(left, PHOTONS), b = count_of(right, PHOTONS);
    return (a > b) - (a < b);
}

static int by_inversion(const void *left, const void *right) {
    const int64_t a = count_of(left, INVERSION), b = count_of(right, INVERSION);
    return (a > b) - (a < b);
}

/* In bits. Sorting takes the place of a histogram, so bins may be as many as one likes. */
static double entropy(laser_counts series[], int64_t steps, laser_measure which, double bin_width) {
    const int64_t width = (int64_t)fmax(bin_width, 1);
    qsort(series, (size_t)steps, sizeof *series, which == PHOTONS ? by_photons : by_inversion);
    double bits = 0;
    for (int64_t first = 0, end = 0; first < steps; first = end) {
        const int64_t bin = count_of(&series[first], which) / width;
        while (end < steps && count_of(&series[end], which) / width == bin) end++;
        const double share = (double)(end - first) / (double)steps;
        bits -= share * log2(share);
    }
    return bits;
}

static double mean(const laser_counts series[], int64_t steps, laser_measure which) {
    double sum = 0;
    for (int64_t t = 0; t < steps; t++) sum += (double)count_of(&series[t], which);
    return sum / (double)steps;
}

static laser_regime regime_of(const laser_counts series[], int64_t steps, double noise_photons) {
    const double level = mean(series, steps, PHOTONS);
    if (level <= LASING_GAIN * noise_photons) return DARK;
    double squares = 0;
    for (int64_t t = 0; t < steps; t++) squares += pow((double)series[t].photons - level, 2);
    const double least = fmax(SPIKING_DEPTH * level, SPIKING_SIGMAS * sqrt(level));
    return sqrt(squares / (double)steps) > least ? SPIKING : CONSTANT;
}

uint64_t checksum_with(uint64_t checksum, uint64_t number) {
    const skel_words mixed = skel_random_key(checksum, (int64_t)number);
    return (uint64_t)mixed.high << 32 | mixed.low;
}

laser_summary summarise(const laser_job *job, laser_model model, laser_counts series[]) {
    laser_summary summary = {{NAN, NAN, NAN, NAN}, .regime = UNKNOWN};
    for (int64_t t = 0; t < job->steps; t++)
        for (laser_measure which = PHOTONS; which <= INVERSION; which++)
            summary.checksum =
                checksum_with(summary.checksum, (uint64_t)count_of(&series[t], which));

    const int64_t steps = job->steps - 1 - job->transient;
    if (steps <= 0) return summary;
    laser_counts *late = series + job->transient + 1;
    const double cells = job_cells(job), bins = (double)job->bins;
    summary.regime = regime_of(late, steps, cells * model.noise * (model.tau_c - 1));
    summary.measure[PHOTONS] = mean(late, steps, PHOTONS) / cells;
    summary.measure[INVERSION] = mean(late, steps, INVERSION) / cells;
    summary.measure[PHOTON_ENTROPY] =
        entropy(late, steps, PHOTONS, model.max_photons * cells / bins);
    summary.measure[INVERSION_ENTROPY] = entropy(late, steps, INVERSION, cells / bins);
    return summary;
}

demo_report report_job(const laser_job *job) {
    demo_report report = {.json = job->flags.json};
    report_count(&report, "rows", job->size.rows);
    report_count(&report, "cols", job->size.cols);
    report_count(&report, "steps", job->steps);
    return report;
}

void report_summary(demo_report *report, const laser_summary *summary) {
    for (int k = 0; k < MEASURES; k++) report_real(report, MEASURE_NAMES[k], summary->measure[k]);
    report_text(report, "regime", REGIME_NAMES[summary->regime]);
}

void report_end(demo_report *report, const laser_job *job, const demo_checkpoints *saves,
                double seconds, uint64_t checksum) {
    const double steps = (double)(saves->total - saves->resumed_from) *
                         (double)(job->grid.is_sweep ? job->steps : 1);
    checkpoints_report(saves, report);
    report_finish(report, seconds, job_cells(job) * steps, "cell updates/s", checksum);
    report_file(report, job->output);
    report_file(report, job->plot);
    report_file(report, job->frames);
}
