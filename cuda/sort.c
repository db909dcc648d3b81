/* Sort on a GPU: a pass for each byte in which the keys differ, from the lowest. */
#include "cuda/kernel.h"

static void swap(void *pair[2]) {
    void *first = pair[0];
    pair[0] = pair[1];
    pair[1] = first;
}

void skel_gpu_sort(skel_device *device, const skel_sort_job *job) {
    if (job->count == 0) return;
    skel_gpu *gpu = skel_gpu_of(device);
    const skel_gpu_kernel *kernel = skel_kernel_for(gpu, &(skel_recipe){.form = SKEL_SORT_KERNEL});
    const skel_launch_shape shape = {skel_divide_up(job->count, SKEL_GPU_SORT_TILE), SKEL_GPU_BLOCK,
                                     1, SKEL_GPU_SORT_SHARED_BYTES};
    const int64_t place_count = shape.blocks * SKEL_GPU_BLOCK;
    skel_memory keys = skel_memory_borrow(&gpu->memory, (size_t)job->count * job->key_size, 1),
                payload =
                    skel_memory_borrow(&gpu->memory, (size_t)job->count * job->payload_size, 1),
                places = skel_memory_borrow(&gpu->memory,
                                            (size_t)(place_count + 1) * sizeof(int64_t), 1);
    skel_sort_arguments args = {.keys = {job->keys, keys.bytes},
                                .payloads = {job->payload, payload.bytes},
                                .key_size = job->key_size,
                                .payload_size = job->payload_size,
                                .numbers_payload = job->numbers_payload,
                                .order = job->order,
                                .count = job->count,
                                .places = (int64_t *)places.bytes,
                                .varying = (unsigned long long *)places.bytes + place_count};
    device->fill(device, (char *)args.varying, sizeof *args.varying, NULL, 1);
    for (uint64_t varying = 1; args.shift < 64; args.shift += 8) {
        if (!(varying >> args.shift & 0xff)) continue;
        skel_launch(gpu, kernel->main, shape, &args, sizeof args);
        if (args.shift == 0)
            skel_copy_now(device, (char *)&varying, (char *)args.varying, sizeof varying);
        skel_gpu_running_sums(gpu, args.places, place_count, false);
        skel_launch(gpu, kernel->second, shape, &args, sizeof args);
        swap(args.keys);
        swap(args.payloads);
        args.numbers_payload = false;
    }
    if (args.keys[0] != job->keys) {
        device->copy(device, job->keys, keys.bytes, keys.size);
        if (payload.size) device->copy(device, job->payload, payload.bytes, payload.size);
    }
    skel_memory_hand_back(&keys);
    skel_memory_hand_back(&payload);
    skel_memory_hand_back(&places);
}
