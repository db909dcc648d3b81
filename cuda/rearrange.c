#include "cuda/rearrange.h"

#include "cuda/kernel.h"
#include "cuda/kernels/rearrange_arguments.h"

static void pool(skel_device *device, const skel_pool_job *job) {
    skel_gpu *gpu = skel_gpu_of(device);
    skel_pool_arguments args = {
        .pitch = job->pitch, .down = job->along[SKEL_ROWS], .across = job->along[SKEL_COLS]};
    const skel_gpu_kernel *kernel =
        skel_prepare_map(gpu, &job->values, SKEL_POOL_KERNEL, job->op->info, 1, &args.map);
    skel_launch(gpu, kernel->main, skel_shape_for(args.down.count * args.across.count), &args,
                sizeof args);
}

/* `counts` is the bitwise or of the numbers of elements that words must not cross. */
static skel_copy_arguments arguments_of(const skel_copy_job *job, skel_copy_kind kind,
                                        int64_t counts) {
    enum { WIDEST_WORD = 16 };
    const uintptr_t bits = (uintptr_t)job->to | (uintptr_t)job->from |
                           (uintptr_t)(skel_lowest_bit(counts) * job->size) | WIDEST_WORD;
    return (skel_copy_arguments){*job, (int32_t)(bits & -bits), kind};
}

static const skel_gpu_kernel *copy_kernel(skel_gpu *gpu) {
    return skel_kernel_for(gpu, &(skel_recipe){.form = SKEL_REARRANGE_KERNEL});
}

static void fetch_words(skel_gpu *gpu, skel_copy_arguments args) {
    const int64_t words = args.job.rows * args.job.cols * args.job.size / args.word_bytes;
    skel_launch(gpu, copy_kernel(gpu)->main, skel_shape_for(words), &args, sizeof args);
}

static void copy_rows(skel_device *device, const skel_copy_job *job) {
    const int64_t turns = job->turns ? 1 : skel_turn_of(job, 0, job->cols);
    if (job->rows == 1 && !turns && !job->sources)
        device->copy(device, job->to, job->from, (size_t)(job->cols * job->size));
    else
        fetch_words(skel_gpu_of(device),
                    arguments_of(job, SKEL_GPU_COPY_ROWS,
                                 job->cols | job->to_pitch | job->from_pitch | turns));
}

static void rotate_cols(skel_device *device, const skel_copy_job *job) {
    fetch_words(skel_gpu_of(device), arguments_of(job, SKEL_GPU_ROTATE_COLS, 1));
}

static void transpose(skel_device *device, const skel_copy_job *job) {
    enum { SIDE = SKEL_GPU_SQUARE };
    skel_gpu *gpu = skel_gpu_of(device);
    skel_copy_arguments args = arguments_of(job, SKEL_GPU_TRANSPOSE, 1);
    if (args.word_bytes != job->size || skel_lesser(job->rows, job->cols) < SIDE / 4) {
        fetch_words(gpu, args);
        return;
    }
    const skel_launch_shape shape = {skel_divide_up(job->rows, SIDE) *
                                         skel_divide_up(job->cols, SIDE),
                                     SKEL_GPU_BLOCK, 1, job->size * SIDE * (SIDE + 1)};
    skel_launch(gpu, copy_kernel(gpu)->second, shape, &args, sizeof args);
}

const skel_rearranger skel_gpu_rearranger = {pool, copy_rows, rotate_cols, transpose};
