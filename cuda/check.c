/* Compiling all of a program's user functions without a GPU. */
#include "cuda/compiler.h"
#include "cuda/device.h"
#include "cuda/libraries.h"
#include "cuda/splat.h"
#include "dist/declarations.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    int architecture;
    const skel_source *source;
    int kernels, faults;
} checker;

/* A recipe that does not compile needs nothing. */
static skel_kernel_needs needs_of(const skel_recipe *recipe, void *context) {
    checker *c = context;
    skel_binary binary;
    if (!skel_compile(recipe, c->architecture, &binary)) {
        printf("%s:%d: sm_%d: error: %s\n", c->source->file, c->source->line, c->architecture,
               skel_last_error());
        c->faults++;
        return (skel_kernel_needs){0};
    }
    free(binary.image);
    return binary.needs;
}

static void check(checker *c, skel_recipe recipe, const char *kernel) {
    const int earlier_faults = c->faults;
    const skel_kernel_needs needs = needs_of(&recipe, c);
    c->kernels++;
    if (c->faults > earlier_faults) return;
    printf("%s:%d: sm_%d: %s, %s: %d registers", c->source->file, c->source->line, c->architecture,
           c->source->name, kernel, needs.registers);
    if (needs.spill_bytes) printf("; error: spills %d bytes", needs.spill_bytes);
    putchar('\n');
    c->faults += needs.spill_bytes > 0;
}

static void check_function(checker *c, const skel_fn_info *function) {
    skel_stage stage;
    skel_stage_outline(&stage, function);
    if (!function->loop[0]) {
        check(c, skel_splat_recipe(SKEL_BRUSH_KERNEL, function), "brush");
        return;
    }
    if (stage.output_count == 2 && strcmp(function->result.name, "skel_box") == 0)
        check(c, skel_splat_recipe(SKEL_PLACE_KERNEL, function), "place");
    if (!stage.is_taps && !skel_reads_neighbours(stage.radius)) {
        check(c, skel_elementwise_recipe(SKEL_MAP_KERNEL, function, NULL, NULL), "map");
        return;
    }
    if (stage.has_plane_index || strstr(function->source.body, "skel_offset_3d")) {
        check(c, (skel_recipe){.form = SKEL_BRICK_KERNEL, .stage_count = 1, .stages = {function}},
              "cube");
        return;
    }
    const int earlier_faults = c->faults;
    skel_recipe recipe = {.form = SKEL_SHARED_KERNEL, .stage_count = 1, .stages = {function}};
    check(c, recipe, "shared memory");
    if (c->faults > earlier_faults) return;
    recipe.form = SKEL_GLOBAL_KERNEL;
    check(c, recipe, "global memory");
    for (int iterates = 0; iterates < 2; iterates++)
        if (skel_streaming_recipe(function, iterates ? INT64_MAX : 1, &recipe) &&
            skel_fit_in_registers(&recipe, needs_of, c))
            check(c, recipe,
                  skel_say("%d step%s in registers", recipe.fused_steps, iterates ? "s" : "").text);
}

/* A header's functions are declared once by each file that includes it. */
static bool is_first_of_its_kind(const skel_declaration *declaration) {
    for (const skel_unit *unit = skel_units; unit; unit = unit->next)
        for (const skel_declaration *d = unit->declarations; d; d = d->next) {
            if (d == declaration) return true;
            const skel_source *other = skel_source_of(d), *source = skel_source_of(declaration);
            if (other && other->line == source->line && strcmp(other->name, source->name) == 0 &&
                strcmp(other->body, source->body) == 0)
                return false;
        }
    return true;
}

static void check_all(checker *c, bool with_library) {
    for (const skel_unit *unit = skel_units; unit; unit = unit->next)
        for (const skel_declaration *d = unit->declarations;
             d && (with_library || !unit->is_library); d = d->next) {
            if (!(c->source = skel_source_of(d)) || !is_first_of_its_kind(d)) continue;
            if (d->function)
                check_function(c, d->function);
            else
                check(c, skel_elementwise_recipe(SKEL_FOLD_KERNEL, NULL, NULL, d->op), "fold");
        }
}

bool skel_cuda_check(const char *architectures) {
    SKEL_MUST(skel_load_nvrtc());
    checker c = {0};
    const bool with_library = strstr(architectures, "library");
    for (const char *item = architectures; *(item += strspn(item, ", "));
         item += strcspn(item, ", ")) {
        if (strncmp(item, "library", 7) == 0) continue;
        c.architecture = strncmp(item, "sm_", 3) == 0 ? (int)strtol(item + 3, NULL, 10) : 0;
        if (c.architecture <= 0)
            skel_fail("SKEL_CUDA_CHECK is \"%s\", but must be a list such as sm_80,sm_90",
                      architectures);
        check_all(&c, with_library);
    }
    printf("%d kernels, %d with errors\n", c.kernels, c.faults);
    return c.faults == 0;
}
