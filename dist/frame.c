#include "dist/frame.h"

#include "dist/shuffle.h"
#include "dist/watch.h"
#include <stdlib.h>

struct skel_frame {
    skel_data *data;
    skel_parts parts;
    skel_shuffle *shuffle;
    skel_lots slabs;
    int first_slab[SKEL_MAX_PARTS + 1]; /* of each part */
    skel_memory memory[SKEL_MAX_LOTS];
};

/* The slabs on the slowest axis take the corners, as skel_field has it. */
static void add_slabs(skel_frame *frame, skel_device *device, skel_brick own, skel_brick outer) {
    static const int slowest_first[] = {SKEL_PLANES, SKEL_ROWS, SKEL_COLS};
    for (int k = 0; k < SKEL_BRICK_AXES; k++) {
        const int axis = slowest_first[k];
        const skel_range ends[] = {{outer.along[axis].begin, own.along[axis].begin},
                                   {own.along[axis].end, outer.along[axis].end}};
        for (int end = SKEL_LOW; end <= SKEL_HIGH; end++) {
            outer.along[axis] = ends[end];
            if (skel_volume(outer) == 0) continue;
            skel_memory *memory = &frame->memory[frame->slabs.count];
            *memory = skel_memory_borrow(device->memory,
                                         (size_t)skel_volume(outer) * frame->data->type.size, 1);
            frame->slabs.at[frame->slabs.count++] = (skel_lot){outer, device, memory->bytes};
        }
        outer.along[axis] = own.along[axis];
    }
}

skel_frame *skel_frame_new(skel_data *data, const skel_parts *parts,
                           const int64_t depth[SKEL_BRICK_AXES],
                           const bool wraps[SKEL_BRICK_AXES]) {
    if (!skel_reads_neighbours(depth)) return NULL;
    skel_frame *frame = skel_allocate(1, sizeof *frame);
    frame->data = data;
    frame->parts = *parts;
    const skel_brick all = skel_whole_brick(data->shape);
    skel_lots held;
    skel_list_lots(data, parts, SKEL_READ, &held);
    for (int p = 0; p < parts->count; p++) {
        add_slabs(frame, held.at[p].device, held.at[p].brick,
                  skel_with_reach(held.at[p].brick, depth, all, wraps));
        frame->first_slab[p + 1] = frame->slabs.count;
    }
    frame->shuffle = skel_shuffle_new(data->team, data->type.size, all, &held, &frame->slabs);
    return frame;
}

void skel_frame_free(skel_frame *frame) {
    if (!frame) return;
    for (int k = 0; k < frame->slabs.count; k++) skel_memory_hand_back(&frame->memory[k]);
    skel_shuffle_free(frame->shuffle);
    free(frame);
}

void skel_frame_exchange(skel_frame *frame) {
    if (!frame) return;
    skel_lots held;
    skel_list_lots(frame->data, &frame->parts, SKEL_READ, &held);
    const int64_t sent = skel_meters[SKEL_METER_MESSAGE_BYTES];
    skel_shuffle_run(frame->shuffle, &held, &frame->slabs, false);
    skel_meters[SKEL_METER_HALO_BYTES] += skel_meters[SKEL_METER_MESSAGE_BYTES] - sent;
}

void skel_frame_describe(const skel_frame *frame, int k, skel_field *field) {
    if (!frame) return;
    for (int slab = frame->first_slab[k]; slab < frame->first_slab[k + 1]; slab++)
        field->piece[field->count++] =
            skel_piece_of(frame->slabs.at[slab].brick, frame->slabs.at[slab].cells);
}
