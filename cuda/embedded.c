#include "cuda/embedded.h"

/* clang-format off */
#define FOR_FILES(apply)                                                                           \
    apply(border, "dist/border.h")                                                                 \
    apply(random, "skel/include/skel/random.h")                                                    \
    apply(half, "skel/include/skel/half.h")                                                        \
    apply(math, "skel/include/skel/math.h")                                                        \
    apply(order, "dist/order.h")                                                                   \
    apply(scan, "cuda/kernels/scan.cu")                                                            \
    apply(along, "cuda/kernels/along.cu")                                                          \
    apply(ragged_fold, "cuda/kernels/ragged_fold.cu")                                              \
    apply(expand, "cuda/kernels/expand.cu")                                                        \
    apply(moves, "cuda/kernels/moves.cu")                                                          \
    apply(rearrange_jobs, "dist/rearrange_jobs.h")                                                 \
    apply(rearrange_arguments, "cuda/kernels/rearrange_arguments.h")                               \
    apply(rearrange, "cuda/kernels/rearrange.cu")                                                  \
    apply(pool, "cuda/kernels/pool.cu")                                                            \
    apply(sort, "cuda/kernels/sort.cu")                                                            \
    apply(splat_box, "skel/include/skel/splat_box.h")                                              \
    apply(splat_pass, "dist/splat_pass.h")                                                         \
    apply(splat_arguments, "cuda/kernels/splat_arguments.h")                                       \
    apply(splat_place, "cuda/kernels/splat_place.cu")                                              \
    apply(splat_tiles, "cuda/kernels/splat_tiles.cu")                                              \
    apply(splat_brush, "cuda/kernels/splat_brush.cu")                                              \
    apply(sides, "cuda/kernels/sides.cuh")                                                         \
    apply(brick_sweep, "cuda/kernels/brick_sweep.cu")                                              \
    apply(lanes, "cuda/kernels/lanes.cuh")                                                         \
    apply(probe, "cuda/kernels/probe.cuh")                                                                 \
    apply(arguments, "cuda/kernels/arguments.h")                                                   \
    apply(math_names, "cuda/kernels/math_names.h")                                                 \
    apply(reach_fault, "cuda/kernels/reach_fault.h")                                               \
    apply(prelude, "cuda/kernels/prelude.cuh")                                                     \
    apply(support, "cuda/kernels/support.cuh")                                                     \
    apply(cells, "cuda/kernels/cells.cuh")                                                         \
    apply(grid, "cuda/kernels/grid.cuh")                                                           \
    apply(map, "cuda/kernels/map.cu")                                                              \
    apply(fold, "cuda/kernels/fold.cu")                                                            \
    apply(global_sweep, "cuda/kernels/global_sweep.cu")                                            \
    apply(shared_sweep, "cuda/kernels/shared_sweep.cu")                                            \
    apply(streaming_sweep, "cuda/kernels/streaming_sweep.cu")

#define EMBED(label, path)                                                                         \
    __asm__(".pushsection .rodata\n.globl skel_text_of_" #label "\n.hidden skel_text_of_" #label   \
            "\nskel_text_of_" #label ":\n.incbin \"" path "\"\n.byte 0\n.popsection");             \
    extern const char skel_text_of_##label[];
#define NAME(label, path) path,
#define TEXT(label, path) skel_text_of_##label,

FOR_FILES(EMBED)
/* clang-format on */

const char *const skel_embedded_names[] = {FOR_FILES(NAME)};
const char *const skel_embedded_texts[] = {FOR_FILES(TEXT)};
const int skel_embedded_count = sizeof skel_embedded_names / sizeof *skel_embedded_names;
