/* What a device does to pool and to move cells, and the moves between ranks that build on that. */
#ifndef SKEL_DIST_REARRANGE_H
#define SKEL_DIST_REARRANGE_H

#include "dist/device.h"
#include "dist/rearrange_jobs.h"

/* The first window begins at the first of the cells, and the results go to out[0] without gaps. */
typedef struct {
    skel_map_job values;
    const skel_op *op;
    int64_t pitch; /* of the values */
    skel_windows along[SKEL_AXES];
} skel_pool_job;

enum { SKEL_THIN_ROW_BYTES = 256 };

/* No job is empty. */
typedef struct skel_rearranger {
    void (*pool)(skel_device *device, const skel_pool_job *job);
    void (*copy_rows)(skel_device *device, const skel_copy_job *job);

    /* Turns each column down instead. The rows have no gaps, and SKEL_THIN_ROW_BYTES at most. */
    void (*rotate_cols)(skel_device *device, const skel_copy_job *job);
    void (*transpose)(skel_device *device, const skel_copy_job *job);
} skel_rearranger;

static inline int64_t skel_local_bytes(const skel_data *data) {
    return skel_length(data->local) * data->row_bytes;
}

/* Local. Copies `rows` rows of `cols` elements of `data`, which lie without gaps on both sides. */
static inline skel_copy_job skel_copy_job_for(const skel_data *data, int64_t rows, int64_t cols) {
    return (skel_copy_job){.size = (int64_t)data->type.size,
                           .rows = rows,
                           .cols = cols,
                           .to_pitch = cols,
                           .from_pitch = cols,
                           .bytes_in_all = skel_local_bytes(data)};
}

/* Rows of the source, which go `shift` rows further on in the target. */
typedef struct {
    skel_range rows;
    int64_t shift;
} skel_row_run;

/* The calls below are collective. `to` and `from` differ, have cells, and may have any splits. */

/* All ranks give the same runs, whose targets do not overlap. They all travel at once. */
void skel_data_move_runs(skel_data *to, skel_data *from, const skel_row_run *runs, int64_t count);

void skel_data_transpose(skel_data *to, skel_data *from);

/* Brings rows to host memory on every rank. */
void skel_data_all_gather(skel_data *data, skel_range rows, char *buffer);

#endif
