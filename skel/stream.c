#include "skel/stream.h"

#include <stdlib.h>

enum { LARGEST_CHUNK_BYTES = 64 << 20 };

/* An input or output, with two buffers on each side for the chunks to take turns in. */
typedef struct {
    char *on_host;
    size_t size;
    skel_memory pinned[2], on_gpu[2];
} lane;

typedef struct {
    skel_device *host, *gpu;
    skel_range rows, *chunk; /* all of the rank's, and those of each chunk */
    int64_t chunk_rows, chunks;
    int input_count, lane_count;
    lane lanes[2 * SKEL_MAX_FIELDS];
} stream;

typedef enum { TO_PINNED, TO_GPU, FROM_GPU, FROM_PINNED } leg;

static void carry(const stream *s, int64_t chunk, leg which) {
    if (chunk < 0 || chunk >= s->chunks) return;
    const skel_range rows = s->chunk[chunk];
    const skel_range lanes = which <= TO_GPU ? (skel_range){0, s->input_count}
                                             : (skel_range){s->input_count, s->lane_count};
    for (const lane *l = s->lanes + lanes.begin; l < s->lanes + lanes.end; l++) {
        char *on_host = l->on_host + (size_t)(rows.begin - s->rows.begin) * l->size;
        char *pinned = l->pinned[chunk % 2].bytes, *on_gpu = l->on_gpu[chunk % 2].bytes;
        const size_t bytes = (size_t)skel_length(rows) * l->size;
        switch (which) {
        case TO_PINNED: s->host->copy(s->host, pinned, on_host, bytes); break;
        case TO_GPU: s->gpu->transfer(s->gpu, on_gpu, pinned, bytes); break;
        case FROM_GPU: s->gpu->copy(s->gpu, pinned, on_gpu, bytes); break;
        case FROM_PINNED: s->host->copy(s->host, on_host, pinned, bytes); break;
        }
    }
}

static void cut_into_chunks(stream *s, const skel_range *ranges, int64_t count, int64_t most_rows) {
    for (int64_t k = 0; k < count; k++) {
        s->chunks += skel_divide_up(skel_length(ranges[k]), most_rows);
        s->chunk_rows = skel_clamp(skel_length(ranges[k]), s->chunk_rows, most_rows);
    }
    skel_range *next = s->chunk = skel_allocate((size_t)s->chunks, sizeof *s->chunk);
    for (const skel_range *range = ranges; range < ranges + count; range++)
        for (int64_t first = range->begin; first < range->end; first += most_rows)
            *next++ = (skel_range){first, skel_lesser(first + most_rows, range->end)};
}

static void open_lanes(stream *s, const skel_program *program, const skel_range *ranges,
                       int64_t count) {
    skel_map_job all;
    skel_prepare_job(program, (skel_part){s->host, s->rows}, &all);
    s->input_count = skel_job_inputs(&all);
    int64_t row_bytes = 1;
    for (int k = 0; k < s->input_count + program->output_count; k++) {
        const int out = k - s->input_count;
        const skel_data *data = out < 0 ? program->sources[k] : program->outputs[out];
        s->lanes[s->lane_count++] = (lane){.on_host = out < 0 ? (char *)all.in[k] : all.out[out],
                                           .size = (size_t)data->row_bytes};
        row_bytes += data->row_bytes;
    }
    const int64_t bytes = skel_lesser(skel_budget(s->gpu) / 2, LARGEST_CHUNK_BYTES);
    cut_into_chunks(s, ranges, count, skel_highest_bit(skel_greater(bytes / row_bytes, 256)));
    for (lane *l = s->lanes; l < s->lanes + s->lane_count; l++)
        for (int turn = 0; turn < 2 && turn < s->chunks; turn++) {
            l->pinned[turn] =
                skel_memory_borrow(s->gpu->pinned, (size_t)s->chunk_rows * l->size, 1);
            l->on_gpu[turn] =
                skel_memory_borrow(s->gpu->memory, (size_t)s->chunk_rows * l->size, 1);
        }
}

void skel_stream_ranges(const skel_program *program, const skel_range *ranges, int64_t count,
                        skel_chunk_work *work, void *context) {
    const skel_devices *devices = program->model->team->devices;
    stream s = {.host = devices->host, .gpu = devices->gpus[0], .rows = program->model->local};
    open_lanes(&s, program, ranges, count);
    s.gpu->wait(s.gpu); /* earlier work may still be using the borrowed buffers */
    carry(&s, 0, TO_PINNED);
    carry(&s, 0, TO_GPU);
    carry(&s, 1, TO_PINNED);
    for (int64_t chunk = 0; chunk < s.chunks; chunk++) {
        s.gpu->wait_for_transfers(s.gpu);
        carry(&s, chunk + 1, TO_GPU);
        skel_map_job job;
        skel_begin_job(program, (skel_part){s.gpu, s.chunk[chunk]}, &job);
        for (int k = 0; k < s.input_count; k++) job.in[k] = s.lanes[k].on_gpu[chunk % 2].bytes;
        for (int k = s.input_count; k < s.lane_count; k++)
            job.out[k - s.input_count] = s.lanes[k].on_gpu[chunk % 2].bytes;
        work(context, s.gpu, &job);
        carry(&s, chunk, FROM_GPU);
        carry(&s, chunk - 1, FROM_PINNED);
        carry(&s, chunk + 2, TO_PINNED);
        s.gpu->wait(s.gpu);
    }
    carry(&s, s.chunks - 1, FROM_PINNED);
    for (lane *l = s.lanes; l < s.lanes + s.lane_count; l++)
        for (int turn = 0; turn < 2; turn++) {
            skel_memory_hand_back(&l->pinned[turn]);
            skel_memory_hand_back(&l->on_gpu[turn]);
        }
    free(s.chunk);
}

void skel_stream(const skel_program *program, skel_chunk_work *work, void *context) {
    skel_stream_ranges(program, &program->model->local, 1, work, context);
}

void skel_for_each_job(const skel_program *program, const skel_parts *parts, bool streams,
                       skel_chunk_work *work, void *context) {
    if (streams) skel_stream(program, work, context);
    for (int p = parts->count - 1; p >= 0 && !streams; p--) {
        skel_map_job job;
        skel_prepare_job(program, parts->at[p], &job);
        work(context, parts->at[p].device, &job);
    }
}
