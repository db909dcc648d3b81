/* Each stroke gets an entry for every tile that it touches. A batch of entries is sorted by tile,
   which keeps the strokes' order, and a block then draws each tile. */
#include "cuda/splat.h"

#include "cuda/kernel.h"
#include "cuda/kernels/splat_arguments.h"

static void place(skel_device *device, const skel_map_job *job, skel_splat_pass pass, int64_t first,
                  skel_strokes strokes) {
    skel_gpu *gpu = skel_gpu_of(device);
    skel_place_arguments args = {.map = {.first_cell = job->cells.begin,
                                         .count = strokes.count,
                                         .grid_cols = job->grid_cols,
                                         .out = {strokes.boxes, strokes.records}},
                                 .pass = pass,
                                 .first_position = first};
    for (int k = 0; k < job->stage->input_count; k++) args.map.in[k] = job->in[k];
    skel_bind(gpu, job->stage, job->whole, args.map.bound);
    const skel_recipe recipe = skel_splat_recipe(SKEL_PLACE_KERNEL, skel_function_of(job->stage));
    skel_launch(gpu, skel_kernel_for(gpu, &recipe)->main, skel_shape_for(strokes.count), &args,
                sizeof args);
}

static void draw_batch(skel_gpu *gpu, const skel_canvas *canvas, skel_tile_arguments *args) {
    const skel_gpu_kernel *tiler = skel_kernel_for(gpu, &(skel_recipe){.form = SKEL_TILES_KERNEL});
    skel_launch(gpu, tiler->second, skel_shape_for(args->entries), args, sizeof *args);
    gpu->device.sort(
        &gpu->device,
        &(skel_sort_job){.keys = (char *)args->tile_of,
                         .payload = (char *)args->stroke_of,
                         .key_size = sizeof *args->tile_of,
                         .payload_size = sizeof *args->stroke_of,
                         .order = {.all = UINT32_MAX, .sign = 1u << 31, .largest = UINT32_MAX},
                         .count = args->entries});
    const skel_recipe recipe =
        skel_splat_recipe(SKEL_BRUSH_KERNEL, skel_function_of(canvas->brush));
    const int64_t tiles =
        skel_divide_up(skel_length(canvas->rect.rows), SKEL_GPU_TILE_SIDE) * args->tile_cols;
    skel_launch(gpu, skel_kernel_for(gpu, &recipe)->main, skel_shape_for(tiles * SKEL_GPU_BLOCK),
                args, sizeof *args);
}

static void draw(skel_device *device, skel_canvas *canvas, skel_strokes strokes) {
    enum { BYTES_TO_SORT_AN_ENTRY = 32 }; /* of which it takes half */
    skel_gpu *gpu = skel_gpu_of(device);
    skel_memory ends = skel_memory_borrow(&gpu->memory, (size_t)strokes.count * sizeof(int64_t), 1);
    skel_tile_arguments args = {
        .frame = skel_frame_of(canvas->rect),
        .tile_cols = (int32_t)skel_divide_up(canvas->rect.cols.end, SKEL_GPU_TILE_SIDE),
        .cells = canvas->cells,
        .boxes = strokes.boxes,
        .records = strokes.records,
        .strokes = strokes.count,
        .ends = (int64_t *)ends.bytes};
    skel_bind(gpu, canvas->brush, NULL, args.bound);
    skel_launch(gpu, skel_kernel_for(gpu, &(skel_recipe){.form = SKEL_TILES_KERNEL})->main,
                skel_shape_for(strokes.count), &args, sizeof args);
    skel_gpu_running_sums(gpu, args.ends, strokes.count, true);
    int64_t total;
    skel_copy_now(device, (char *)&total, (char *)(args.ends + strokes.count - 1), sizeof total);

    const int64_t most = skel_lesser(total, skel_clamp(skel_budget(device) / BYTES_TO_SORT_AN_ENTRY,
                                                       SKEL_GPU_SORT_TILE, 1 << 30));
    skel_memory tiles = skel_memory_borrow(&gpu->memory, (size_t)most * sizeof *args.tile_of, 1);
    skel_memory numbers =
        skel_memory_borrow(&gpu->memory, (size_t)most * sizeof *args.stroke_of, 1);
    args.tile_of = (uint32_t *)tiles.bytes;
    args.stroke_of = (uint32_t *)numbers.bytes;
    for (; args.first_entry < total; args.first_entry += most) {
        args.entries = skel_lesser(most, total - args.first_entry);
        draw_batch(gpu, canvas, &args);
    }
    skel_memory_hand_back(&numbers);
    skel_memory_hand_back(&tiles);
    skel_memory_hand_back(&ends);
}

const skel_painter skel_gpu_painter = {.place = place, .draw = draw};
