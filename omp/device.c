#include "omp/device.h"

skel_device skel_cpu = {
    .is_reached_by_mpi = true,
    .fill = skel_cpu_fill,
    .copy = skel_cpu_copy,
    .map = skel_cpu_map,
    .fold = skel_cpu_fold,
    .choose_depth = skel_cpu_choose_depth,
    .sweep = skel_cpu_sweep,
    .probe_block = skel_cpu_probe_block,
    .fold_rows = skel_cpu_fold_rows,
};
