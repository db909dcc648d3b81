/* The pictures that --plot draws. Rank 0 calls these, and they fail through demo_fail. */
#ifndef DEMOS_LASER_PLOTS_H
#define DEMOS_LASER_PLOTS_H

#include "demos/laser/summary.h"

enum { PLOT_MAX_PANELS = 100 };

void plot_series(const laser_job *job, const laser_counts series[]);

/* The first two ranges span a panel, and there is a panel for each combination of the others. */
int64_t plot_panels(const laser_grid *grid);
void plot_regimes(const laser_job *job, const laser_summary results[]);

#endif
