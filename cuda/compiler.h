/* From a recipe to code for a GPU, through NVRTC and the cache on disk. */
#ifndef SKEL_CUDA_COMPILER_H
#define SKEL_CUDA_COMPILER_H

#include "cuda/recipe.h"

/* What the assembler reports: the most over the recipe's kernels. 0 where it does not say. */
typedef struct {
    int32_t registers, stack_bytes, spill_bytes;
} skel_kernel_needs;

typedef struct {
    char *image; /* for the caller to free */
    size_t size;
    skel_kernel_needs needs;
} skel_binary;

/* `architecture` is as in sm_90. Fails through skel_refuse, naming the user's file and line. */
bool skel_compile(const skel_recipe *recipe, int architecture, skel_binary *binary);

/* The streaming kernel pays only while its rings stay in registers. Lowers the recipe's steps until
   they do, as `needs_of` finds out, and returns false if they never do. */
bool skel_fit_in_registers(skel_recipe *recipe,
                           skel_kernel_needs (*needs_of)(const skel_recipe *, void *),
                           void *context);

#endif
