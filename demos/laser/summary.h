/* What a series comes to, and the report of it. */
#ifndef DEMOS_LASER_SUMMARY_H
#define DEMOS_LASER_SUMMARY_H

#include "demos/common/report.h"
#include "demos/laser/job.h"

typedef enum { DARK, CONSTANT, SPIKING, UNKNOWN, REGIMES } laser_regime;
extern const char *const REGIME_NAMES[REGIMES];

typedef enum { PHOTONS, INVERSION, PHOTON_ENTROPY, INVERSION_ENTROPY, MEASURES } laser_measure;
extern const char *const MEASURE_NAMES[MEASURES];

typedef struct {
    double measure[MEASURES]; /* of the steps after the transient; NaN if there are none */
    laser_regime regime;
    uint64_t checksum; /* of all steps */
} laser_summary;
SKEL_MEMBERS(laser_summary, measure, regime, checksum)

/* Local. Leaves `series` in another order. */
laser_summary summarise(const laser_job *job, laser_model model, laser_counts series[]);

/* Adds a number to a checksum that depends on their order. */
uint64_t checksum_with(uint64_t checksum, uint64_t number);

demo_report report_job(const laser_job *job);
void report_summary(demo_report *report, const laser_summary *summary);

/* `saves` counts steps, or the runs of a sweep. */
void report_end(demo_report *report, const laser_job *job, const demo_checkpoints *saves,
                double seconds, uint64_t checksum);

#endif
