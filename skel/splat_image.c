#include "skel/splat_image.h"

#include "dist/move.h"
#include "skel/checks.h"

skel_strokes skel_strokes_borrow(skel_memory *memory, const skel_device *device, int64_t count,
                                 size_t record_bytes) {
    const size_t box_bytes =
        (size_t)skel_round_up(count * (int64_t)sizeof(skel_box), SKEL_CACHE_LINE);
    *memory = skel_memory_borrow(device->memory, box_bytes + (size_t)count * record_bytes, 1);
    return (skel_strokes){(skel_box *)memory->bytes, memory->bytes + box_bytes, count};
}

void skel_strokes_copy(skel_device *device, skel_strokes to, skel_strokes from,
                       size_t record_bytes) {
    device->copy(device, (char *)to.boxes, (char *)from.boxes,
                 (size_t)from.count * sizeof(skel_box));
    skel_copy_now(device, to.records, from.records, (size_t)from.count * record_bytes);
}

void skel_splat_image_begin(skel_splat_image *image, skel_data *given, const skel_brush *brush) {
    skel_check_container(given, "the image", SKEL_MODIFY);
    if (given->shape.dims != 2) skel_fail("the image must be a matrix, not an array");
    if (skel_greater(given->shape.rows, given->shape.cols) > SKEL_LONGEST_IMAGE_SIDE)
        skel_fail("the image is %s, but a side may have 2^30 cells at most",
                  skel_say_shape(given->shape).text);
    image->given = image->drawn = given;
    image->loops = brush->loop;

    skel_program *program = &image->brush;
    skel_program_begin(program);
    program->model = given;
    skel_stage *stage = &program->stages[program->stage_count++];
    skel_stage_describe(program, stage, &brush->fn);
    if (stage->input_count != 2) skel_fail("%s must take one in(E, record)", stage->name);
    image->record_bytes = stage->input[1].type->size;
    skel_check_type(given, "the image", stage->output[0],
                    skel_say("a cell of %s", stage->name).text);
    for (int k = 0; k < stage->whole_count; k++)
        if (brush->fn.whole[k]->naming) skel_fail("a brush cannot have a skel_named argument");
}

void skel_splat_image_open(skel_splat_image *image) {
    skel_data *drawn = image->drawn;
    skel_data_parts(drawn, drawn->is_streamed, &image->parts);
    skel_program_replicate(&image->brush, &image->parts);
    for (int p = 0; p < image->parts.count; p++)
        image->canvases[p] =
            (skel_canvas){.brush = image->brush.stages,
                          .loops = image->loops,
                          .rect = skel_rect_of(drawn->shape, image->parts.at[p].rows),
                          .cells = skel_data_cells(drawn, image->parts.at[p], SKEL_MODIFY)};
}

int64_t skel_strokes_in_budget(const skel_splat_image *image) {
    enum { FEWEST = 256 };
    const skel_devices *devices = image->given->team->devices;
    const int64_t bytes = 2 * (int64_t)(sizeof(skel_box) + image->record_bytes); /* with a copy */
    return skel_clamp(skel_budget(devices->gpu_count ? devices->gpus[0] : devices->host) / bytes,
                      FEWEST, INT32_MAX);
}

/* The CPU comes last, so that the GPUs are busy while it is. */
static void draw_on_parts(skel_splat_image *image, skel_device *holder, skel_strokes strokes) {
    for (int p = image->parts.count - 1; p >= 0; p--) {
        skel_device *device = image->parts.at[p].device;
        skel_canvas *canvas = &image->canvases[p];
        skel_memory memory = {0};
        skel_strokes near = strokes;
        if (device != holder) {
            near = skel_strokes_borrow(&memory, device, strokes.count, image->record_bytes);
            if (skel_is_gpu(holder)) holder->wait(holder);
            skel_strokes_copy(skel_is_gpu(device) ? device : holder, near, strokes,
                              image->record_bytes);
        }
        device->painter->draw(device, canvas, near);
        skel_memory_hand_back(&memory);
    }
}

void skel_splat_image_draw(skel_splat_image *image, skel_device *holder, skel_strokes strokes) {
    const int64_t most = skel_strokes_in_budget(image);
    for (int64_t first = 0; first < strokes.count; first += most)
        draw_on_parts(image, holder, skel_some_strokes(strokes, image->record_bytes, first, most));
}

static void finish_canvases(skel_splat_image *image) {
    for (int p = 0; p < image->parts.count; p++) {
        skel_device *device = image->parts.at[p].device;
        if (device->painter->finish) device->painter->finish(device, &image->canvases[p]);
    }
}

void skel_splat_image_resplit(skel_splat_image *image, const int64_t *bounds) {
    skel_data *given = image->given;
    finish_canvases(image);
    skel_split split = skel_split_at(given->team, 2, bounds, 1);
    skel_data moved = skel_temp(given->team, given->type, given->shape, &split);
    skel_split_free(&split);
    skel_data_move(&moved, image->drawn, 0);
    if (image->drawn != given) skel_temp_discard(&image->moved);
    image->moved = moved;
    image->drawn = &image->moved;
    skel_splat_image_open(image);
}

void skel_splat_image_end(skel_splat_image *image) {
    finish_canvases(image);
    if (image->drawn == image->given) return;
    skel_data_move(image->given, &image->moved, 0);
    skel_temp_discard(&image->moved);
}
