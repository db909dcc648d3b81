#include "omp/kernel.h"

#include "dist/settings.h"
#include "omp/device.h"
#include "omp/machine.h"
#include <skel/pointer.h>
#include <string.h>

/* The loop of a plain function pointer, whose stage is what is bound. */
static void call_per_cell(const skel_block *block) {
    const skel_stage *stage = block->bound;
    skel_callback *const callback = stage->fn->pointer.callback;
    void *const context = stage->fn->pointer.context;
    const int64_t *radius = stage->radius;
    const bool is_in_cube = stage->is_on_cube;
    skel_cell cell = {.step = block->step,
                      .row_radius = radius[is_in_cube ? SKEL_PLANES : SKEL_ROWS],
                      .col_radius = radius[is_in_cube ? SKEL_ROWS : SKEL_COLS],
                      .layer_radius = radius[SKEL_COLS],
                      .is_in_cube = is_in_cube,
                      .in_planes = block->in_planes};
    int64_t *const last_index = is_in_cube ? &cell.layer : &cell.col;
    for (int64_t i = 0; i < block->rows; i++) {
        for (int k = 0; k < stage->input_count; k++) {
            cell.in_size[k] = stage->input[k].type->size;
            cell.in_pitch[k] = block->in_pitch[k];
            cell.in[k] =
                (const char *)block->in[k] + i * cell.in_pitch[k] * (int64_t)cell.in_size[k];
        }
        for (int k = 0; k < stage->output_count; k++) {
            cell.out_size[k] = stage->output[k]->size;
            cell.out[k] =
                (char *)block->out[k] + i * block->out_pitch[k] * (int64_t)cell.out_size[k];
        }
        cell.row = is_in_cube ? block->plane : block->row + i;
        cell.col = block->row + i;
        for (int64_t j = 0, cols = block->cols, first = block->col; j < cols; j++) {
            cell.offset = j;
            *last_index = first + j;
            callback(&cell, context);
        }
    }
}

void skel_kernel_prepare(skel_kernel *kernel, const skel_stage *stage) {
    const skel_fn *fn = stage->fn;
    kernel->stage = stage;
    if (fn->form == SKEL_FN_POINTER) {
        kernel->loop = kernel->half_loop = call_per_cell;
    } else if (skel_checks_offsets(fn->info) && !stage->uses_rows) {
        kernel->loop = kernel->half_loop = fn->info->checked_loop;
    } else {
        const int isa = skel_isa();
        kernel->loop = fn->info->loop[isa];
        kernel->half_loop = fn->info->loop[isa == SKEL_ISA_AVX512 ? SKEL_ISA_AVX2 : isa];
    }
    size_t sizes = 8;
    for (int k = 0; k < stage->input_count; k++) sizes |= stage->input[k].type->size;
    for (int k = 0; k < stage->output_count; k++) sizes |= stage->output[k]->size;
    kernel->group = SKEL_CACHE_LINE >> __builtin_ctzll(sizes);
    kernel->bound = fn->form == SKEL_FN_POINTER ? (const void *)stage : fn->bound;
    for (int k = 0; k < stage->whole_count; k++)
        if (skel_is_replicated(stage, k))
            kernel->whole[k] = skel_data_whole(fn->whole[k], &skel_cpu);
}

uintptr_t skel_kernel_kind(const skel_stage *stage) {
    const skel_fn *fn = stage->fn;
    if (fn->form == SKEL_FN_POINTER) return (uintptr_t)fn->pointer.callback;
    return (uintptr_t)fn->info +
           (uintptr_t)(stage->radius[SKEL_ROWS] << 20 ^ stage->radius[SKEL_COLS]);
}

/* With SKEL_GRAIN=0, small inputs take the path of large ones. */
bool skel_is_worth_streaming(double bytes_per_thread) {
    return skel_settings.grain == 0 || 2 * bytes_per_thread >= (double)skel_machine.l3_bytes;
}

void skel_finish_streaming(void) {
#ifdef __x86_64__
    __builtin_ia32_sfence();
#endif
}

#define DEFINE_STREAM(isa, target, vector_bytes, unused)                                           \
    SKEL_LOOP target void stream_lines_##isa(char *to, const char *from, size_t bytes) {           \
        for (size_t at = 0; at < bytes; at += SKEL_CACHE_LINE)                                     \
            skel_store_##isa(to + at, from + at, SKEL_CACHE_LINE, true);                           \
    }
SKEL_FOR_ISAS(DEFINE_STREAM, ~)

void skel_store_bytes(char *to, const char *from, size_t bytes, bool streams) {
    static void (*const stream_lines[])(char *, const char *, size_t) =
        SKEL_ISA_TABLE(stream_lines);
    const size_t head = -(uintptr_t)to % SKEL_CACHE_LINE;
    if (!streams || bytes < head + SKEL_CACHE_LINE) {
        memcpy(to, from, bytes);
        return;
    }
    const size_t tail = head + (bytes - head) / SKEL_CACHE_LINE * SKEL_CACHE_LINE;
    memcpy(to, from, head);
    stream_lines[skel_isa()](to + head, from + head, tail - head);
    memcpy(to + tail, from + tail, bytes - tail);
}

void skel_fail_reach(int64_t di, int64_t dj, int64_t row_radius, int64_t col_radius) {
    skel_fail("the function reads the neighbour at (%ld, %ld), beyond its radius of (%ld, %ld)", di,
              dj, row_radius, col_radius);
}

void skel_fail_reach_3d(const int64_t offset[3], const int64_t radius[3]) {
    skel_fail(
        "the function reads the neighbour at (%ld, %ld, %ld), beyond its radius of (%ld, %ld, %ld)",
        offset[0], offset[1], offset[2], radius[0], radius[1], radius[2]);
}

void skel_fail_axes(int offsets) {
    skel_fail("the function gives skel_near %d offsets, but the container is %s cube", offsets,
              offsets == 2 ? "a" : "not a");
}

void skel_fail_field(const char *side, int k, size_t asked, size_t actual) {
    if (actual == 0) skel_fail("the function uses %s %d, which the call does not have", side, k);
    skel_fail("the function takes %s %d for a type of %zu bytes, but its elements have %zu", side,
              k, asked, actual);
}
