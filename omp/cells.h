/* Computing any consecutive cells of an element-wise job on the CPU. */
#ifndef SKEL_OMP_CELLS_H
#define SKEL_OMP_CELLS_H

#include "omp/kernel.h"
#include "omp/machine.h"

typedef struct {
    const skel_map_job *job;
    skel_kernel kernel, widening;
    size_t value_size; /* of skel_values_of */
    uintptr_t kind;    /* for skel_work */
    bool streams, is_in_place, is_cached;
} skel_evaluator;

void skel_evaluator_prepare(skel_evaluator *evaluator, const skel_map_job *job, size_t value_size);

/* Computes the cells into out[k], which it moves on past them. `work` is for a `work` argument. */
void skel_compute(const skel_evaluator *evaluator, skel_range cells, char *out[SKEL_MAX_FIELDS],
                  void *work);

/* What the job gives for the cells: its input itself, or values at the start of `buffer`. */
const char *skel_values_of(const skel_evaluator *evaluator, skel_range cells, char *buffer);

static inline size_t skel_line_bytes(int64_t cells, size_t size) {
    return (size_t)skel_round_up(cells * (int64_t)size, SKEL_CACHE_LINE);
}

/* A power of two that fits in the L1 cache. */
static inline int64_t skel_chunk_for(size_t cell_bytes) {
    return skel_highest_bit(skel_greater(skel_machine.l1_bytes / (int64_t)cell_bytes, 1));
}

/* Identifies an operator's code, for skel_work. */
static inline uintptr_t skel_op_kind(const skel_op *op) {
    return op->info ? (uintptr_t)op->info : (uintptr_t)op->callback;
}

#endif
