/* The CPU as a device. */
#ifndef SKEL_OMP_DEVICE_H
#define SKEL_OMP_DEVICE_H

#include "dist/device.h"

extern skel_device skel_cpu;

/* The entries of skel_cpu. */
void skel_cpu_fill(skel_device *device, char *cells, int64_t count, const void *element,
                   size_t size);
void skel_cpu_copy(skel_device *device, char *to, const char *from, size_t bytes);
void skel_cpu_map(skel_device *device, const skel_map_job *job);
void skel_cpu_fold(skel_device *device, const skel_map_job *job, skel_tree *tree);
int64_t skel_cpu_choose_depth(skel_device *device, const skel_pass *pass);
int64_t skel_cpu_probe_block(skel_device *device, const skel_pass *pass);
void skel_cpu_fold_rows(skel_device *device, const skel_tree *tree, const char *values,
                        int64_t rows, int64_t cols, char *results);
void skel_cpu_sweep(skel_device *device, const skel_pass *pass, skel_brick region);
void skel_cpu_copy_brick(skel_device *device, const skel_brick_copy *job);
void skel_cpu_fold_along(skel_device *device, const skel_map_job *job, const skel_op *op,
                         bool each_row);
void skel_cpu_fold_ragged(skel_device *device, const skel_op *op, const char *values,
                          skel_ragged rows, int64_t longest, char *results);
void skel_cpu_scan(skel_device *device, const skel_map_job *job, const skel_op *op,
                   const void *carry, bool inclusive);
int64_t skel_cpu_mark(skel_device *device, const skel_map_job *job, skel_memory *memory);
void skel_cpu_compact(skel_device *device, const skel_memory *memory, skel_range cells, char *to,
                      const char *from, size_t size);
void skel_cpu_expand(skel_device *device, const skel_map_job *job, skel_ragged rows);
void skel_cpu_sort(skel_device *device, const skel_sort_job *job);
void skel_cpu_take(skel_device *device, const skel_index_job *job);
void skel_cpu_put(skel_device *device, const skel_index_job *job, skel_range wanted);
void skel_cpu_count_bins(skel_device *device, const skel_map_job *job, size_t size, int64_t *counts,
                         int64_t bins);

#endif
