/* Copying, picking and rotating rows on the CPU. */
#include "omp/rearrange.h"

#include "omp/cells.h"
#include "omp/tasks.h"
#include <string.h>

/* Rows up to this length are put together in scratch memory, and stored a batch at once. Columns
   are rotated a band of rows at a time. */
enum { SHORT_ROW_BYTES = 1024, BATCH_BYTES = 2048, BAND_BYTES = 16384, ROWS_AHEAD = 16 };

typedef struct {
    const skel_copy_job *job;
    int64_t task_count, row_bytes;
    bool streams;
} copying;

bool skel_copy_streams(const skel_copy_job *job) {
    return job->bytes_in_all > 0 &&
           skel_is_worth_streaming((double)job->bytes_in_all / skel_thread_limit());
}

/* Tasks share out bytes, as there may be few rows. */
static void long_rows_task(const void *context, int64_t task, skel_worker worker SKEL_UNUSED) {
    const copying *c = context;
    const skel_copy_job *job = c->job;
    skel_range rest =
        skel_slice((skel_range){0, job->rows * c->row_bytes}, task, c->task_count, SKEL_CACHE_LINE);
    while (rest.begin < rest.end) {
        const int64_t row = rest.begin / c->row_bytes, at = rest.begin % c->row_bytes;
        const int64_t source =
            skel_wrapped(at - skel_turn_of(job, row, job->cols) * job->size, c->row_bytes);
        const int64_t bytes =
            skel_lesser(skel_length(rest), c->row_bytes - skel_greater(at, source));
        skel_store_bytes(job->to + row * job->to_pitch * job->size + at,
                         skel_source_row(job, row) + source, (size_t)bytes, c->streams);
        rest.begin += bytes;
    }
    if (c->streams) skel_finish_streaming();
}

/* Rows without gaps that all turn alike: a shifted copy is right but for the first columns. */
static void turn_alike(const copying *c, skel_range rows, char *to) {
    const int64_t pitch = c->row_bytes, count = skel_length(rows);
    const int64_t turn = skel_turn_of(c->job, 0, c->job->cols) * c->job->size, rest = pitch - turn;
    const char *from = skel_source_row(c->job, rows.begin);
    skel_prefetch_bytes(from + SKEL_BYTES_AHEAD, count * pitch);
    if (turn <= rest) {
        memcpy(to + turn, from, (size_t)(count * pitch - turn));
        if (turn) skel_copy_column(to, pitch, from + rest, pitch, (size_t)turn, count);
    } else {
        memcpy(to, from + rest, (size_t)(count * pitch - rest));
        skel_copy_column(to + turn, pitch, from, pitch, (size_t)rest, count);
    }
}

/* May write less than a cache line too much, and read as much up to `limit`. */
static inline void copy_roughly(char *to, const char *from, int64_t bytes, const char *limit) {
    if (limit - from < bytes + SKEL_CACHE_LINE) {
        memcpy(to, from, (size_t)bytes);
        return;
    }
    do memcpy(to, from, SKEL_CACHE_LINE);
    while (to += SKEL_CACHE_LINE, from += SKEL_CACHE_LINE, (bytes -= SKEL_CACHE_LINE) > 0);
}

static void turn_each(const copying *c, skel_range rows, char *to) {
    const skel_copy_job job = *c->job;
    const int64_t bytes = c->row_bytes;
    const char *limit = job.from + (job.rows - 1) * job.from_pitch * job.size + bytes;
    for (int64_t row = rows.begin; row < rows.end; row++, to += bytes) {
        const char *from = skel_source_row(&job, row);
        const int64_t turn = skel_turn_of(&job, row, job.cols) * job.size;
        const char *later = skel_source_row(&job, skel_lesser(row + ROWS_AHEAD, job.rows - 1));
        skel_prefetch_bytes(later, bytes);
        if (turn) copy_roughly(to, from + bytes - turn, turn, limit);
        copy_roughly(to + turn, from, bytes - turn, limit);
    }
}

static void short_rows_task(const void *context, int64_t task, skel_worker worker) {
    const copying *c = context;
    const skel_copy_job *job = c->job;
    const skel_range all = skel_slice((skel_range){0, job->rows}, task, c->task_count, 1);
    const bool is_alike = !job->sources && !job->turns, is_dense = job->from_pitch == job->cols;
    const int64_t most = BATCH_BYTES / c->row_bytes, to_pitch = job->to_pitch * job->size;
    for (int64_t row = all.begin; row < all.end; row += most) {
        const skel_range rows = {row, skel_lesser(row + most, all.end)};
        const int64_t count = skel_length(rows);
        char *to = job->to + row * to_pitch;
        if (is_alike && !job->turn && !is_dense && job->from_pitch) { /* a few columns */
            skel_copy_column(to, to_pitch, skel_source_row(job, row), job->from_pitch * job->size,
                             (size_t)c->row_bytes, count);
            continue;
        }
        if (is_alike && is_dense)
            turn_alike(c, rows, worker.scratch);
        else if (!is_alike || job->turn)
            turn_each(c, rows, worker.scratch);
        else if (row == all.begin)
            skel_repeat(worker.scratch, job->from, (size_t)c->row_bytes, count);
        if (to_pitch == c->row_bytes)
            skel_store_bytes(to, worker.scratch, (size_t)(count * to_pitch), c->streams);
        else
            skel_copy_column(to, to_pitch, worker.scratch, c->row_bytes, (size_t)c->row_bytes,
                             count);
    }
    if (c->streams) skel_finish_streaming();
}

static void run_copying(const skel_copy_job *job,
                        void (*task)(const void *, int64_t, skel_worker)) {
    copying c = {job, .row_bytes = job->cols * job->size, .streams = skel_copy_streams(job)};
    skel_tasks tasks =
        skel_tasks_for((skel_work){(uintptr_t)task, (double)(job->rows * c.row_bytes)}, task, &c);
    tasks.scratch_bytes = BAND_BYTES;
    c.task_count = tasks.count;
    skel_run_tasks(&tasks);
}

static void copy_rows(skel_device *device SKEL_UNUSED, const skel_copy_job *job) {
    run_copying(job, job->cols * job->size <= SHORT_ROW_BYTES ? short_rows_task : long_rows_task);
}

static void rotate_cols_task(const void *context, int64_t task, skel_worker worker) {
    const copying *c = context;
    const skel_copy_job *job = c->job;
    const skel_range all = skel_slice((skel_range){0, job->rows}, task, c->task_count, 1);
    const int64_t pitch = c->row_bytes, most = BAND_BYTES / pitch;
    for (int64_t row = all.begin; row < all.end; row += most) {
        const int64_t count = skel_lesser(most, all.end - row);
        for (int64_t col = 0, at = 0; col < job->cols; col++, at += job->size) {
            const int64_t first = skel_wrapped(row - skel_turn_of(job, col, job->rows), job->rows);
            const int64_t unwrapped = skel_lesser(count, job->rows - first);
            skel_copy_column(worker.scratch + at, pitch, job->from + first * pitch + at, pitch,
                             (size_t)job->size, unwrapped);
            skel_copy_column(worker.scratch + unwrapped * pitch + at, pitch, job->from + at, pitch,
                             (size_t)job->size, count - unwrapped);
        }
        skel_store_bytes(job->to + row * pitch, worker.scratch, (size_t)(count * pitch),
                         c->streams);
    }
    if (c->streams) skel_finish_streaming();
}

static void rotate_cols(skel_device *device SKEL_UNUSED, const skel_copy_job *job) {
    run_copying(job, rotate_cols_task);
}

const skel_rearranger skel_cpu_rearranger = {skel_cpu_pool, copy_rows, rotate_cols,
                                             skel_cpu_transpose};
