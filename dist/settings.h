/* The SKEL_* settings, from the environment or skel_configure. 0 means "choose" unless stated. */
#ifndef SKEL_DIST_SETTINGS_H
#define SKEL_DIST_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

enum { SKEL_BACKEND_AUTO, SKEL_BACKEND_OMP, SKEL_BACKEND_CUDA };

typedef struct {
    int64_t backend, threads;
    int64_t isa;   /* 1 + the widest instruction set allowed */
    int64_t grain; /* nanoseconds of work that justify another thread; 0 always threads */
    int64_t depth, tile_rows, tile_cols;
    int64_t show_plan, quiet;
} skel_setting_values;

extern skel_setting_values skel_settings;

/* These return false through skel_refuse. The environment does not undo skel_settings_change. */
bool skel_settings_read_environment(void);
bool skel_settings_change(const char *name, const char *text);

void skel_settings_report_unknown(void);

/* The widest instruction set that the processor has and the settings allow. */
int skel_isa(void);

#endif
