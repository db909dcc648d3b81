/* A fold of containers in blocks. Columns are cut between whole subtrees, so each rank folds those,
   and only their values move to rows for the rest of the tree. */
#include "dist/blocks.h"
#include "dist/shuffle.h"
#include "skel/elementwise.h"

/* Replaces a lot by one with a value for every `granule` columns, in `memory`. */
static void fold_lot(skel_lot *lot, const skel_op *op, int64_t granule, skel_memory *memory) {
    const int64_t cols = skel_length(lot->brick.cols), across = skel_divide_up(cols, granule);
    lot->brick.cols = skel_shifted((skel_range){0, across}, lot->brick.cols.begin / granule);
    const int64_t count = skel_volume(lot->brick);
    skel_device *device = lot->device;
    skel_memory ends = skel_memory_borrow(NULL, (size_t)count * sizeof(int64_t), 1), on_gpu = {0};
    for (int64_t k = 0; k < count; k++)
        ((int64_t *)ends.bytes)[k] =
            k / across * cols + skel_lesser((k % across + 1) * granule, cols);
    if (skel_is_gpu(device)) on_gpu = skel_upload(device, ends.bytes, ends.size);
    *memory = skel_memory_borrow(device->memory, (size_t)count * op->type.size, 1);
    device->fold_ragged(
        device, op, lot->cells,
        (skel_ragged){{0, count}, 0, (int64_t *)(on_gpu.bytes ? on_gpu : ends).bytes}, granule,
        memory->bytes);
    lot->cells = memory->bytes;
    skel_memory_hand_back(&ends);
    skel_memory_hand_back(&on_gpu);
}

static void fold_values(skel_data *values, const skel_op *op, void *result) {
    const int64_t granule = skel_blocking_for(values->shape, values->team->ranks).col_granule;
    skel_shape shape = values->shape;
    int64_t *last_axis = shape.dims == 3 ? &shape.layers : &shape.cols;
    *last_axis = skel_divide_up(*last_axis, granule);
    skel_data in_rows = skel_temp(values->team, op->type, shape, NULL);

    skel_parts parts;
    skel_lots held, wanted;
    skel_memory memory[SKEL_MAX_PARTS];
    skel_data_parts(values, !op->info, &parts);
    skel_list_lots(values, &parts, SKEL_READ, &held);
    for (int k = 0; k < held.count; k++) fold_lot(&held.at[k], op, granule, &memory[k]);
    skel_data_parts(&in_rows, false, &parts);
    skel_list_lots(&in_rows, &parts, SKEL_OVERWRITE, &wanted);
    skel_shuffle *shuffle =
        skel_shuffle_new(values->team, op->type.size, skel_whole_brick(shape), &held, &wanted);
    skel_shuffle_run(shuffle, &held, &wanted, false);
    skel_shuffle_free(shuffle);
    for (int k = 0; k < held.count; k++) skel_memory_hand_back(&memory[k]);

    skel_fold_program rest;
    skel_fold_program_set(&rest, (skel_data * [SKEL_MAX_FIELDS + 1]){&in_rows}, &(skel_fn){0}, *op,
                          &op->type);
    skel_run_fold(&rest, result);
    skel_temp_discard(&in_rows);
}

void skel_fold_blocks(const skel_fold_program *fold, void *result) {
    if (fold->program.stage_count == 0) {
        fold_values(fold->program.model, &fold->op, result);
        return;
    }
    skel_data values = skel_store_leaves(fold);
    fold_values(&values, &fold->op, result);
    skel_temp_discard(&values);
}
