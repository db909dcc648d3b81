/* Plain C function pointers as user functions. They run on the CPU, from several threads at once,
   and a debugger can step through them. */
#ifndef SKEL_POINTER_H
#define SKEL_POINTER_H

#include "function.h"
#include "operator.h"

/* The cell that a skel_callback computes. An array is one row. */
struct skel_cell {
    int64_t row, col, layer, step;

    /* The rest is reached through skel_in, skel_near and skel_out. */
    int64_t offset, row_radius, col_radius, layer_radius;
    bool is_in_cube;
    const int64_t *const *in_planes;
    const char *in[SKEL_MAX_FIELDS];
    char *out[SKEL_MAX_FIELDS];
    int64_t in_pitch[SKEL_MAX_FIELDS];
    size_t in_size[SKEL_MAX_FIELDS], out_size[SKEL_MAX_FIELDS]; /* 0 where there is no field */
};

/* skel_pointer(callback, context), with .radius (or one for each axis) for a stencil.
   The callback takes all the inputs of the call and must write all its outputs. */
#define skel_pointer(...) ((skel_fn){.form = SKEL_FN_POINTER, .pointer = {.callback = __VA_ARGS__}})

/* A fold operator on elements of type T. Valid until the enclosing block ends. */
#define skel_pointer_op(T, function, user_context, ...)                                            \
    ((skel_op){.type = SKEL_TYPE(T),                                                               \
               .identity = (const T[1]){__VA_ARGS__},                                              \
               .callback = (function),                                                             \
               .context = (user_context)})

/* Input k at the cell, input k at an offset per axis, and output k (to be assigned). Sizes and
   offsets are checked. */
#define skel_in(T, cell, k) skel_near(T, cell, k, 0, 0)
#define skel_near(T, cell, k, ...)                                                                 \
    (*(const T *)SKEL_JOIN(skel_cell_input_, SKEL_COUNT(__VA_ARGS__))(cell, k, sizeof(T),          \
                                                                      __VA_ARGS__))
#define skel_out(T, cell, k) (*(T *)skel_cell_output(cell, k, sizeof(T)))

SKEL_API __attribute__((noreturn)) void skel_fail_field(const char *side, int k, size_t asked,
                                                        size_t actual);

SKEL_API __attribute__((noreturn)) void skel_fail_axes(int offsets);

static inline void skel_check_field(const char *side, const size_t *sizes, int k, size_t size) {
    const size_t actual = k >= 0 && k < SKEL_MAX_FIELDS ? sizes[k] : 0;
    if (actual != size) skel_fail_field(side, k, size, actual);
}

static inline const void *skel_cell_input_2(const skel_cell *cell, int k, size_t size, int64_t di,
                                            int64_t dj) {
    skel_check_field("input", cell->in_size, k, size);
    if (cell->is_in_cube && (di != 0 || dj != 0)) skel_fail_axes(2);
    if ((di != 0 && (di < 0 ? -di : di) > cell->row_radius) ||
        (dj != 0 && (dj < 0 ? -dj : dj) > cell->col_radius))
        skel_fail_reach(di, dj, cell->row_radius, cell->col_radius);
    return cell->in[k] + (di * cell->in_pitch[k] + cell->offset + dj) * (int64_t)size;
}

static inline const void *skel_cell_input_3(const skel_cell *cell, int k, size_t size, int64_t di,
                                            int64_t dj, int64_t dk) {
    skel_check_field("input", cell->in_size, k, size);
    if (!cell->is_in_cube) skel_fail_axes(3);
    if ((di < 0 ? -di : di) > cell->row_radius || (dj < 0 ? -dj : dj) > cell->col_radius ||
        (dk < 0 ? -dk : dk) > cell->layer_radius)
        skel_fail_reach_3d((int64_t[]){di, dj, dk},
                           (int64_t[]){cell->row_radius, cell->col_radius, cell->layer_radius});
    return cell->in[k] +
           ((di ? cell->in_planes[k][di] : 0) + dj * cell->in_pitch[k] + cell->offset + dk) *
               (int64_t)size;
}

static inline void *skel_cell_output(const skel_cell *cell, int k, size_t size) {
    skel_check_field("output", cell->out_size, k, size);
    return cell->out[k] + cell->offset * (int64_t)size;
}

#endif
