#include "omp/device.h"

#include "omp/rearrange.h"
#include "omp/splat.h"

skel_device skel_cpu = {
    .is_reached_by_mpi = true,
    .fill = skel_cpu_fill,
    .copy = skel_cpu_copy,
    .copy_brick = skel_cpu_copy_brick,
    .map = skel_cpu_map,
    .fold = skel_cpu_fold,
    .choose_depth = skel_cpu_choose_depth,
    .sweep = skel_cpu_sweep,
    .probe_block = skel_cpu_probe_block,
    .fold_rows = skel_cpu_fold_rows,
    .fold_along = skel_cpu_fold_along,
    .fold_ragged = skel_cpu_fold_ragged,
    .scan = skel_cpu_scan,
    .mark = skel_cpu_mark,
    .compact = skel_cpu_compact,
    .expand = skel_cpu_expand,
    .sort = skel_cpu_sort,
    .take = skel_cpu_take,
    .put = skel_cpu_put,
    .count_bins = skel_cpu_count_bins,
    .rearranger = &skel_cpu_rearranger,
    .painter = &skel_cpu_painter,
};
