#include "cuda/compiler.h"

#include "cuda/cache.h"
#include "cuda/embedded.h"
#include "cuda/libraries.h"
#include <stdlib.h>
#include <string.h>

/* Without --fmad=false the bits would differ from the CPU's. The warnings are for what is fine in
 * C. */
static const char *const FIXED_OPTIONS[] = {
    "--std=c++20", "--fmad=false", "--device-as-default-execution-space", "--ptxas-options=-v",
    "--diag-suppress=177,222,550,1097,2361,2362"};
enum { FIXED_COUNT = sizeof FIXED_OPTIONS / sizeof *FIXED_OPTIONS };

/* The newest architecture that NVRTC knows and the GPU can run; 0 if there is none. */
static int nearest_known(int architecture) {
    int count, nearest = 0;
    SKEL_NVRTC(nvrtcGetNumSupportedArchs, &count);
    int *known = skel_allocate((size_t)count, sizeof *known);
    SKEL_NVRTC(nvrtcGetSupportedArchs, known);
    for (int k = 0; k < count; k++)
        if (known[k] <= architecture && known[k] > nearest) nearest = known[k];
    free(known);
    return nearest;
}

/* The largest number that stands just before `words`. */
static int32_t largest_before(const char *log, const char *words) {
    long largest = 0;
    for (const char *found = log; (found = strstr(found, words)); found++) {
        const char *digits = found;
        while (digits > log && digits[-1] >= '0' && digits[-1] <= '9') digits--;
        largest = skel_greater(largest, strtol(digits, NULL, 10));
    }
    return (int32_t)largest;
}

/* NVRTC writes `file(line): error: cause`, and quotes the line below. */
static bool refuse_with(const char *log, const skel_recipe *recipe) {
    const char *error = strstr(log, "error"), *line = error ? error : log;
    while (line > log && line[-1] != '\n') line--;
    const char *line_end = line + strcspn(line, "\n"), *quote = line_end + strspn(line_end, "\n ");
    const skel_source own = {.name = "a kernel of the library",
                             .file = skel_kernel_forms[recipe->form].file};
    const skel_source *source = recipe->stage_count ? &recipe->stages[0]->source
                                : recipe->op        ? &recipe->op->source
                                                    : &own;
    skel_phrase name = skel_say("%s", source->name);
    if (recipe->stage_count + recipe->border_count + recipe->leaf_count + (recipe->op != NULL) > 1)
        name = skel_say("a function of the call");

    const char *bracket = error ? memrchr(line, '(', (size_t)(error - line)) : NULL;
    char place[1024];
    if (bracket)
        snprintf(place, sizeof place, "%.*s:%ld", (int)(bracket - line), line,
                 strtol(bracket + 1, NULL, 10));
    else
        snprintf(place, sizeof place, "%s:%d", source->file, source->line);
    const char *cause = error ? error + strcspn(error, ":\n") : line;
    cause += strspn(cause, ": ");
    return skel_refuse(
        "%s does not compile for the GPU: %s: %.*s, in `%.*s`%s", name.text, place,
        (int)strcspn(cause, "\n"), cause, (int)skel_lesser((int64_t)strcspn(quote, "\n"), 200),
        quote,
        memmem(line, (size_t)(line_end - line), "is undefined", 12)
            ? "; types, constants and helpers belong in SKEL_CODE(...), and a variable in a param"
            : "");
}

static void take_image(nvrtcProgram program, bool as_ptx, skel_binary *binary) {
    if (as_ptx)
        SKEL_NVRTC(nvrtcGetPTXSize, program, &binary->size);
    else
        SKEL_NVRTC(nvrtcGetCUBINSize, program, &binary->size);
    binary->image = skel_allocate(binary->size, 1);
    if (as_ptx)
        SKEL_NVRTC(nvrtcGetPTX, program, binary->image);
    else
        SKEL_NVRTC(nvrtcGetCUBIN, program, binary->image);
}

static bool run_nvrtc(const skel_recipe *recipe, const char *source, const char *target,
                      bool as_ptx, skel_binary *binary) {
    const char *options[FIXED_COUNT + 1] = {target};
    memcpy(options + 1, FIXED_OPTIONS, sizeof FIXED_OPTIONS);
    nvrtcProgram program;
    SKEL_NVRTC(nvrtcCreateProgram, &program, source, "kernel.cu", skel_embedded_count,
               skel_embedded_texts, skel_embedded_names);
    const nvrtcResult result = skel_cuda.nvrtcCompileProgram(program, FIXED_COUNT + 1, options);
    size_t log_size;
    SKEL_NVRTC(nvrtcGetProgramLogSize, program, &log_size);
    char *log = skel_allocate(log_size + 1, 1);
    SKEL_NVRTC(nvrtcGetProgramLog, program, log);

    const bool ok = result == NVRTC_ERROR_COMPILATION
                        ? refuse_with(log, recipe)
                        : skel_nvrtc_succeeded(result, "nvrtcCompileProgram");
    if (ok) take_image(program, as_ptx, binary);
    binary->needs = (skel_kernel_needs){largest_before(log, " registers"),
                                        largest_before(log, " bytes stack frame"),
                                        largest_before(log, " bytes spill stores")};
    free(log);
    SKEL_NVRTC(nvrtcDestroyProgram, &program);
    return ok;
}

bool skel_compile(const skel_recipe *recipe, int architecture, skel_binary *binary) {
    *binary = (skel_binary){0};
    int major, minor;
    SKEL_NVRTC(nvrtcVersion, &major, &minor);
    const int known = nearest_known(architecture);
    if (known == 0)
        return skel_refuse("NVRTC %d.%d cannot compile for a GPU as old as sm_%d", major, minor,
                           architecture);
    /* For a GPU that is newer than NVRTC, the driver finishes the job. */
    const bool as_ptx = known != architecture;
    const skel_phrase target =
        skel_say("--gpu-architecture=%s_%d", as_ptx ? "compute" : "sm", known);

    /* The source begins with a comment on everything else that decides the result, so it is the
     * key. */
    char *source;
    size_t size;
    FILE *out = skel_open_text(&source, &size);
    uint64_t files = 0;
    for (int k = 0; k < skel_embedded_count; k++)
        files = skel_cache_hash(files, skel_embedded_texts[k], strlen(skel_embedded_texts[k]));
    fprintf(out, "// libskel %s, kernels %016lx, NVRTC %d.%d, %s", SKEL_VERSION, files, major,
            minor, target.text);
    for (int k = 0; k < FIXED_COUNT; k++) fprintf(out, " %s", FIXED_OPTIONS[k]);
    fputc('\n', out);
    skel_write_source(out, recipe);
    fclose(out);

    bool ok = skel_cache_read(source, binary);
    if (!ok && (ok = run_nvrtc(recipe, source, target.text, as_ptx, binary)))
        skel_cache_write(source, binary);
    free(source);
    return ok;
}

bool skel_fit_in_registers(skel_recipe *recipe,
                           skel_kernel_needs (*needs_of)(const skel_recipe *, void *),
                           void *context) {
    while (needs_of(recipe, context).stack_bytes > 0) {
        if (recipe->fused_steps < 4) return false;
        recipe->fused_steps /= 2;
    }
    return true;
}
