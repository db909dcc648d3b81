/* Packing, gathering, scattering and counting on a GPU. */
#include "cuda/kernel.h"

enum { WORD = 32 };

static void launch(skel_device *device, skel_move_step step, skel_move_arguments args) {
    skel_gpu *gpu = skel_gpu_of(device);
    skel_launch_shape shape = skel_shape_for(args.count);
    if (step == SKEL_GPU_COUNT_BINS)
        shape = (skel_launch_shape){skel_divide_up(args.count, SKEL_GPU_COUNTED), SKEL_GPU_BLOCK, 1,
                                    SKEL_GPU_SHARED_BINS * sizeof(uint32_t)};
    args.step = step;
    skel_launch(gpu, skel_kernel_for(gpu, &(skel_recipe){.form = SKEL_MOVES_KERNEL})->main, shape,
                &args, sizeof args);
}

/* The results of a job's stage, in `bytes` of memory that is to be handed back. */
static skel_memory store_results(skel_device *device, const skel_map_job *job, size_t bytes) {
    const skel_memory results = skel_memory_borrow(device->memory, bytes, 1);
    skel_map_job map = *job;
    map.out[0] = results.bytes;
    skel_gpu_map(device, &map);
    return results;
}

/* The marks are a running count for each word of cells, and then a bit for each cell. */
static skel_move_arguments with_marks(const skel_memory *marks, skel_range cells) {
    int64_t *counts = (int64_t *)marks->bytes;
    return (skel_move_arguments){
        .counts = counts, .words = (uint32_t *)(counts + skel_divide_up(skel_length(cells), WORD))};
}

int64_t skel_gpu_mark(skel_device *device, const skel_map_job *job, skel_memory *marks) {
    const int64_t cells = skel_length(job->cells), words = skel_divide_up(cells, WORD);
    skel_memory flags = store_results(device, job, (size_t)words * WORD);
    *marks =
        skel_memory_borrow(device->memory, (size_t)words * (sizeof(int64_t) + sizeof(uint32_t)), 1);
    skel_move_arguments args = with_marks(marks, job->cells);
    args.from = flags.bytes;
    args.count = words;
    args.wanted.end = cells;
    launch(device, SKEL_GPU_NOTE_FLAGS, args);
    skel_memory_hand_back(&flags);
    skel_gpu_running_sums(skel_gpu_of(device), args.counts, words, true);
    int64_t kept;
    skel_copy_now(device, (char *)&kept, (char *)(args.counts + words - 1), sizeof kept);
    return kept;
}

void skel_gpu_compact(skel_device *device, const skel_memory *marks, skel_range cells, char *to,
                      const char *from, size_t size) {
    skel_move_arguments args = with_marks(marks, cells);
    args.to = to;
    args.from = from;
    args.size = (int64_t)size;
    args.count = skel_length(cells);
    args.wanted.begin = cells.begin;
    launch(device, SKEL_GPU_COMPACT, args);
}

void skel_gpu_copy_brick(skel_device *device, const skel_brick_copy *job) {
    skel_move_arguments args = {
        .to = job->to, .from = job->from, .size = (int64_t)job->size, .count = 1};
    for (int axis = 0; axis < SKEL_BRICK_AXES; axis++) {
        args.count *= args.extent[axis] = job->extent[axis];
        args.to_pitch[axis] = job->to_pitch[axis];
        args.from_pitch[axis] = job->from_pitch[axis];
    }
    launch(device, SKEL_GPU_COPY_BRICK, args);
}

static skel_move_arguments arguments_of(const skel_index_job *job) {
    return (skel_move_arguments){.to = job->to,
                                 .from = job->from,
                                 .others = job->others,
                                 .size = (int64_t)job->size,
                                 .indices = job->indices,
                                 .index_size = job->index_size,
                                 .count = job->count};
}

void skel_gpu_take(skel_device *device, const skel_index_job *job) {
    launch(device, SKEL_GPU_TAKE, arguments_of(job));
}

void skel_gpu_put(skel_device *device, const skel_index_job *job, skel_range wanted) {
    const int64_t MOST_CLAIMS = (int64_t)1 << 32;
    skel_memory claims =
        skel_memory_borrow(device->memory, (size_t)skel_length(wanted) * sizeof(uint32_t), 1);
    skel_move_arguments args = arguments_of(job);
    args.words = (uint32_t *)claims.bytes;
    args.wanted = (skel_gpu_range){wanted.begin, wanted.end};
    for (int64_t done = 0; done < job->count; done += MOST_CLAIMS) {
        args.count = skel_lesser(job->count - done, MOST_CLAIMS);
        args.from = job->from + (size_t)done * job->size;
        args.indices = job->indices + (size_t)done * job->index_size;
        for (skel_move_step step = SKEL_GPU_CLEAR_CLAIMS; step <= SKEL_GPU_PUT; step++)
            launch(device, step, args);
    }
    skel_memory_hand_back(&claims);
}

void skel_gpu_count_bins(skel_device *device, const skel_map_job *job, size_t size, int64_t *counts,
                         int64_t bins) {
    if (bins == 0) return;
    const int64_t cells = skel_length(job->cells);
    skel_memory values =
        job->stage ? store_results(device, job, (size_t)cells * size) : (skel_memory){0};
    skel_memory totals = skel_upload(device, counts, (size_t)bins * sizeof *counts);
    launch(device, SKEL_GPU_COUNT_BINS,
           (skel_move_arguments){.indices = job->stage ? values.bytes : job->in[0],
                                 .index_size = size,
                                 .count = cells,
                                 .counts = (int64_t *)totals.bytes,
                                 .wanted = {0, bins}});
    skel_copy_now(device, (char *)counts, totals.bytes, totals.size);
    skel_memory_hand_back(&values);
    skel_memory_hand_back(&totals);
}
