#include "cuda/kernel.h"

#include "dist/watch.h"
#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(skel_sweep_arguments) <= 4096 && sizeof(skel_fold_arguments) <= 4096,
               "the limit of a launch");
_Static_assert((int)SKEL_GPU_FIELDS == (int)SKEL_MAX_FIELDS &&
                   (int)SKEL_GPU_STAGES == (int)SKEL_MAX_STAGES &&
                   SKEL_GPU_STAGE_BYTES == SKEL_MAX_WHOLES * SKEL_GPU_WHOLE_BYTES +
                                               SKEL_MAX_PARAM_BYTES + SKEL_GPU_CHECK_BYTES,
               "the kernels repeat these limits");

static skel_gpu_kernel *loaded; /* the most recently used first */

static skel_gpu_kernel *load(const skel_gpu *gpu, const skel_recipe *recipe) {
    const skel_site site = {skel_active.site.file, skel_active.site.line, "compiling-kernels"};
    SKEL_WATCH_CALL(&site);
    skel_binary binary;
    SKEL_MUST(skel_compile(recipe, gpu->info.architecture, &binary));
    skel_gpu_kernel *kernel = skel_allocate(1, sizeof *kernel);
    *kernel = (skel_gpu_kernel){.recipe = *recipe, .gpu = gpu, .needs = binary.needs};
    SKEL_ON_GPU(gpu, cuModuleLoadData, &kernel->module, binary.image);
    free(binary.image);
    SKEL_ON_GPU(gpu, cuModuleGetFunction, &kernel->main, kernel->module, "skel_main");
    if (skel_kernel_forms[recipe->form].has_second)
        SKEL_ON_GPU(gpu, cuModuleGetFunction, &kernel->second, kernel->module, "skel_second");
    if (recipe->form == SKEL_SHARED_KERNEL)
        SKEL_ON_GPU(gpu, cuFuncSetAttribute, kernel->main,
                    CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, (int)gpu->most_shared_bytes);
    return kernel;
}

const skel_gpu_kernel *skel_kernel_for(const skel_gpu *gpu, const skel_recipe *recipe) {
    skel_gpu_kernel **link = &loaded;
    while (*link && ((*link)->gpu != gpu || memcmp(&(*link)->recipe, recipe, sizeof *recipe) != 0))
        link = &(*link)->next;
    skel_gpu_kernel *kernel = *link;
    if (kernel)
        *link = kernel->next;
    else
        kernel = load(gpu, recipe);
    kernel->next = loaded;
    return loaded = kernel;
}

void skel_kernels_unload(const skel_gpu *gpu) {
    for (skel_gpu_kernel **link = &loaded; *link;) {
        skel_gpu_kernel *kernel = *link;
        if (kernel->gpu != gpu) {
            link = &kernel->next;
            continue;
        }
        *link = kernel->next;
        SKEL_ON_GPU(gpu, cuModuleUnload, kernel->module);
        free(kernel);
    }
}

void skel_launch(const skel_gpu *gpu, CUfunction function, skel_launch_shape shape, void *arguments,
                 size_t size) {
    if (shape.blocks > INT32_MAX)
        skel_fail("%ld blocks are more than a GPU can launch; use larger tiles", shape.blocks);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, arguments, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     CU_LAUNCH_PARAM_END};
    SKEL_ON_GPU(gpu, cuLaunchKernel, function, (unsigned)shape.blocks, 1, 1,
                (unsigned)shape.block_cols, (unsigned)shape.block_rows, 1,
                (unsigned)shape.shared_bytes, gpu->stream, NULL, extra);
}

void skel_bind(skel_gpu *gpu, const skel_stage *stage, const skel_whole *rows,
               unsigned char *bound) {
    const skel_fn *fn = stage->fn;
    for (int k = 0; k < stage->whole_count; k++) {
        const skel_whole whole =
            skel_is_replicated(stage, k) ? skel_data_whole(fn->whole[k], &gpu->device) : rows[k];
        memcpy(bound + k * SKEL_GPU_WHOLE_BYTES, &whole, sizeof whole);
    }
    const size_t offset = skel_parameters_offset(fn->info);
    const size_t end = skel_parameters_end(fn->info);
    memcpy(bound + offset, fn->bound, end - offset);
    if (skel_checks_offsets(fn->info)) memcpy(bound + end, &gpu->fault, sizeof gpu->fault);
}

const skel_gpu_kernel *skel_prepare_map(skel_gpu *gpu, const skel_map_job *job,
                                        skel_kernel_form form, const skel_op_info *op, int outputs,
                                        skel_map_arguments *args) {
    *args = (skel_map_arguments){.first_cell = job->cells.begin,
                                 .count = skel_length(job->cells),
                                 .grid_cols = job->grid_cols,
                                 .plane_rows = job->plane_rows,
                                 .step = job->step};
    uintptr_t addresses = 0;
    for (int k = 0; k < skel_job_inputs(job); k++)
        addresses |= (uintptr_t)(args->in[k] = job->in[k]);
    for (int k = 0; k < outputs; k++) addresses |= (uintptr_t)(args->out[k] = job->out[k]);
    args->is_aligned = addresses % 16 == 0;
    if (job->stage) skel_bind(gpu, job->stage, job->whole, args->bound);
    const skel_recipe recipe = skel_elementwise_recipe(form, skel_function_of(job->stage),
                                                       skel_function_of(job->widening), op);
    return skel_kernel_for(gpu, &recipe);
}

/* Zeros and small values get there without a wait. */
skel_memory skel_gpu_value(skel_gpu *gpu, const void *value, size_t size) {
    const skel_memory memory = skel_memory_borrow(&gpu->memory, size, 1);
    const char *bytes = value;
    const bool is_zero = bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
    gpu->device.fill(&gpu->device, memory.bytes, 1, is_zero ? NULL : value, size);
    return memory;
}
