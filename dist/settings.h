/* The SKEL_* settings, from the environment or skel_configure. 0 means "choose" unless stated. */
#ifndef SKEL_DIST_SETTINGS_H
#define SKEL_DIST_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

enum { SKEL_BACKEND_AUTO, SKEL_BACKEND_OMP, SKEL_BACKEND_CUDA };

enum {
    SKEL_GPU_MEMORY_AUTO,
    SKEL_GPU_MEMORY_REGISTERS,
    SKEL_GPU_MEMORY_SHARED,
    SKEL_GPU_MEMORY_GLOBAL
};
enum { SKEL_LAYOUT_AUTO, SKEL_LAYOUT_ROWS, SKEL_LAYOUT_BLOCKS };
enum { SKEL_SETTING_BYTES = 1024 };

typedef struct {
    int64_t backend, threads;
    int64_t isa;   /* 1 + the widest instruction set allowed */
    int64_t grain; /* nanoseconds of work that justify another thread; 0 always threads */
    int64_t layout, depth, tile_rows, tile_cols;
    int64_t budget; /* bytes of working memory per device */
    int64_t show_plan, quiet;
    int64_t profile, debug, trace_events;
    char trace[SKEL_SETTING_BYTES];

    int64_t gpu_memory, gpu_tile_rows, gpu_tile_cols;
    int64_t stages_mpi; /* 1 keeps GPU memory from MPI, whatever MPI says */
    double cpu_share;
    double gpu_resident; /* the share of a GPU that may be in use for an array to stay there */
    char devices[SKEL_SETTING_BYTES], cache[SKEL_SETTING_BYTES], cuda_check[SKEL_SETTING_BYTES];
} skel_setting_values;

extern skel_setting_values skel_settings;

/* These return false through skel_refuse. The environment does not undo skel_settings_change. */
bool skel_settings_read_environment(void);
bool skel_settings_change(const char *name, const char *text);

void skel_settings_report_unknown(void);

/* Whether the devices must be chosen again when this setting changes. */
bool skel_setting_picks_devices(const char *name);

/* Whether it holds from skel_init to skel_finalize. */
bool skel_setting_is_fixed(const char *name);

/* With SKEL_PLAN=1, a line on standard error, unless it is among the last few. */
#define skel_show_plan(...) (skel_settings.show_plan ? skel_print_plan(__VA_ARGS__) : (void)0)
__attribute__((format(printf, 1, 2))) void skel_print_plan(const char *format, ...);

/* The widest instruction set that the processor has and the settings allow. */
int skel_isa(void);

#endif
