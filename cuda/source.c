/* Writing the source of a kernel: users' text in one namespace per translation unit, a struct that
   adapts each function to the kernels, and then the kernel's own file. */
#include "cuda/kernels/arguments.h"
#include "cuda/recipe.h"
#include "cuda/translate.h"
#include <stdarg.h>

enum { MOST_FUNCTIONS = SKEL_MAX_STAGES + SKEL_MAX_BORDER_FUNCTIONS + 3 };

typedef struct {
    FILE *out;
    int unit_count;
    struct {
        const skel_unit *unit;
        int written_up_to; /* the order of its latest declaration in the source */
    } units[MOST_FUNCTIONS];
} writer;

/* Like fprintf with only %d, %s, and %C for a piece of users' C. */
static void put(const writer *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (const char *c = format; *c; c++) {
        if (*c != '%')
            fputc(*c, w->out);
        else if (*++c == 'd')
            fprintf(w->out, "%d", va_arg(arguments, int));
        else if (*c == 's')
            fputs(va_arg(arguments, const char *), w->out);
        else
            skel_translate(w->out, va_arg(arguments, const char *), NULL);
    }
    va_end(arguments);
}

static const skel_declaration *next_code(const skel_unit *unit, int after, int before) {
    const skel_declaration *next = NULL;
    for (const skel_declaration *d = unit->declarations; d; d = d->next)
        if (d->text && d->order > after && d->order < before && (!next || d->order < next->order))
            next = d;
    return next;
}

/* Opens the function's namespace, with all the SKEL_CODE before it, and returns its number. */
static int open_unit(writer *w, const skel_unit *unit, const skel_source *source) {
    int number = 0;
    while (number < w->unit_count && w->units[number].unit != unit) number++;
    if (number == w->unit_count) {
        w->units[w->unit_count].unit = unit;
        w->units[w->unit_count++].written_up_to = -1;
    }
    put(w, "\nnamespace skel_unit_%d {", number);
    for (const skel_declaration *d;
         (d = next_code(unit, w->units[number].written_up_to, source->order));) {
        const skel_origin origin = {d->file, d->line};
        skel_write_origin(w->out, origin);
        if (skel_defines_variable(d->text))
            put(w, "static_assert(false, \"a GPU would not see changes to a variable in SKEL_CODE: "
                   "make it const, or a param\");\n");
        skel_translate(w->out, d->text, &origin);
        w->units[number].written_up_to = d->order;
    }
    return number;
}

static skel_origin origin_of(const skel_source *source) {
    return (skel_origin){source->file, source->line};
}

static void write_body(const writer *w, const skel_source *source) {
    const skel_origin origin = origin_of(source);
    skel_write_origin(w->out, origin);
    skel_translate(w->out, source->body, &origin);
    skel_write_origin(w->out, origin);
}

static void assert_layout(const writer *w, const skel_source *source, const skel_type *type) {
    skel_write_origin(w->out, origin_of(source));
    if (type->kind != SKEL_STRUCT) return;
    put(w,
        "static_assert(sizeof(%C) == %d && alignof(%C) == %d, \"this type is laid out differently "
        "on the GPU\");",
        type->name, (int)type->size, type->name, (int)type->alignment);
    skel_write_origin(w->out, origin_of(source));
}

static void write_parameter(const writer *w, const skel_arg *arg, bool is_taps) {
    const char *type = arg->type.name, *name = arg->name;
    if (arg->role == SKEL_ARG_AROUND)
        put(w, "auto %C, skel_reach skel_reach_%s", name, name);
    else if (arg->role == SKEL_ARG_RANDOM)
        put(w, "skel_random %C", name);
    else if (arg->role == SKEL_ARG_OUT)
        put(w, "%C *%C", type, name);
    else if (arg->role == SKEL_ARG_WORK || arg->role == SKEL_ARG_ROW_OUT)
        put(w, "%C *__restrict__ %C, int64_t skel_rows_%s, int64_t skel_cols_%s", type, name, name,
            name);
    else if ((arg->role == SKEL_ARG_WHOLE && !is_taps) || arg->role == SKEL_ARG_ROW_IN)
        put(w, "%C const *%C, int64_t skel_rows_%s, int64_t skel_cols_%s", type, name, name, name);
    else
        put(w, "%C %C", type, name);
}

typedef struct {
    int input, output, whole;
} positions;

static void write_argument(const writer *w, const skel_fn_info *function, const skel_arg *arg,
                           positions *at) {
    const char *type = arg->type.name,
               *flat_index = "(skel_place.plane * skel_place.plane_rows + skel_place.row) * "
                             "skel_place.grid_cols + skel_place.col";
    const int offset = (int)(skel_parameters_offset(function) + arg->offset);
    const int whole = at->whole;
    at->whole += arg->role >= SKEL_ARG_WHOLE;
    switch (arg->role) {
    case SKEL_ARG_IN: put(w, "skel_read.template at<%C, %d>(0, 0)", type, at->input++); break;
    case SKEL_ARG_AROUND:
        put(w, "skel_gpu::Around<%C, %d, skel_Reader>{skel_read}, {", type, at->input++);
        if (skel_checks_offsets(function))
            put(w, "skel_gpu::bound_value<skel_reach_fault *>(skel_bound, %d), %d, %d, %d",
                (int)skel_parameters_end(function), arg->plane_radius, arg->row_radius,
                arg->col_radius);
        put(w, "}");
        break;
    case SKEL_ARG_OUT: put(w, "&skel_gpu::get<%d>(skel_out)", ++at->output); break;
    case SKEL_ARG_FLAT_INDEX: put(w, "%s", flat_index); break;
    case SKEL_ARG_RANDOM:
        put(w,
            "skel_random_for(skel_gpu::bound_value<uint64_t>(skel_bound, %d), skel_place.step, %s)",
            offset, flat_index);
        break;
    case SKEL_ARG_PLANE: put(w, "skel_place.plane"); break;
    case SKEL_ARG_ROW: put(w, "skel_place.row"); break;
    case SKEL_ARG_COL: put(w, "skel_place.col"); break;
    case SKEL_ARG_STEP: put(w, "skel_place.step"); break;
    case SKEL_ARG_WORK:
        put(w, "(%C *)skel_place.work, 1, skel_gpu::bound_value<int64_t>(skel_bound, %d)", type,
            offset);
        break;
    case SKEL_ARG_WHOLE:
        put(w, "(%C const *)skel_wholes[%d].cells, skel_wholes[%d].rows, skel_wholes[%d].cols",
            type, whole, whole, whole);
        break;
    case SKEL_ARG_OF_COL:
        put(w, "((%C const *)skel_wholes[%d].cells)[skel_place.col]", type, whole);
        break;
    case SKEL_ARG_OF_ROW:
        put(w, "*skel_gpu::row_of<%C>(skel_wholes[%d], skel_place)", type, whole);
        break;
    case SKEL_ARG_ROW_IN:
    case SKEL_ARG_ROW_OUT:
        put(w, "skel_gpu::row_of<%C>(skel_wholes[%d], skel_place), 1, skel_wholes[%d].cols", type,
            whole, whole);
        break;
    default: put(w, "skel_gpu::bound_value<%C>(skel_bound, %d)", type, offset);
    }
}

static void write_call(const writer *w, const skel_fn_info *function, const char *name,
                       bool is_taps) {
    const skel_arg *args = function->args;
    positions at = {0};
    if (is_taps) {
        put(w, "skel_gpu::add_taps<skel_%s, %C, %C>(", name, args[1].type.name, args[2].type.name);
        write_argument(w, function, &args[0], &at);
        put(w, ", skel_wholes[0], skel_read)");
        return;
    }
    put(w, "skel_%s::skel_body(", name);
    for (const skel_arg *arg = args; arg->role != SKEL_ARG_END; arg++) {
        put(w, arg == args ? "" : ", ");
        write_argument(w, function, arg, &at);
    }
    put(w, ")");
}

/* The user's function stands alone in a struct, so that nothing of ours hides a name that it uses.
 */
static void write_function(writer *w, const skel_fn_info *function, const char *name,
                           size_t bound_at, skel_colour colour) {
    const skel_source *source = &function->source;
    skel_stage stage;
    skel_stage_outline(&stage, function);
    const int unit = open_unit(w, function->result.unit, source);
    assert_layout(w, source, &function->result);
    for (const skel_arg *arg = function->args; arg->role != SKEL_ARG_END; arg++)
        assert_layout(w, source, &arg->type);

    put(w, "struct skel_%s { static __forceinline__ %C skel_body(", name, function->result.name);
    for (const skel_arg *arg = function->args; arg->role != SKEL_ARG_END; arg++) {
        put(w, arg == function->args ? "" : ", ");
        write_parameter(w, arg, stage.is_taps);
    }
    put(w, ") ");
    write_body(w, source);

    put(w, "}; using skel_in_%s = skel_gpu::Tuple<", name);
    for (int k = 0; k < stage.input_count; k++)
        put(w, k ? ", %C" : "%C", stage.input[k].type->name);
    put(w, ">; using skel_out_%s = skel_gpu::Tuple<", name);
    for (int k = 0; k < stage.output_count; k++) put(w, k ? ", %C" : "%C", stage.output[k]->name);
    put(w,
        ">; template <class skel_Reader> __forceinline__ auto skel_apply_%s(const unsigned char "
        "*skel_bound, skel_gpu::Place skel_place, "
        "const skel_Reader &skel_read) { const auto *skel_wholes = (const skel_gpu::Whole "
        "*)skel_bound; "
        "skel_out_%s skel_out = {}; skel_out.head = ",
        name, name);
    write_call(w, function, name, stage.is_taps);
    put(w, "; return skel_out; } }\n");

    put(w,
        "namespace skel_gpu { struct %s { using In = skel_unit_%d::skel_in_%s; using Out = "
        "skel_unit_%d::skel_out_%s; ",
        name, unit, name, unit, name);
    put(w, "static constexpr int row_radius = %d, col_radius = %d, bound_at = %d; ",
        (int)stage.radius[SKEL_ROWS], (int)stage.radius[SKEL_COLS], (int)bound_at);
    put(w, "static constexpr bool uses_index = %d, uses_row_and_col = %d, uses_plane = %d; ",
        stage.uses_index || colour, stage.uses_row_and_col, stage.has_plane_index);
    put(w, "static __forceinline__ Out apply(const unsigned char *bound, Place place, const auto "
           "&reader) { ");
    if (colour)
        put(w,
            "if (((place.plane + place.row + place.col) & 1) == %d) return unchanged<In, "
            "Out>(reader); ",
            colour == SKEL_RED);
    put(w, "return skel_unit_%d::skel_apply_%s(bound, place, reader); } }; }\n", unit, name);
}

static void write_functions(writer *w, const skel_fn_info *const functions[], int count,
                            const char *stem, const char *list, const unsigned char *colours) {
    size_t bound_at = 0;
    for (int k = 0; k < count; bound_at += skel_bound_bytes(functions[k++]))
        write_function(w, functions[k], skel_say("%s%d", stem, k).text, bound_at,
                       colours ? colours[k] : SKEL_ALL_CELLS);
    put(w, "namespace skel_gpu { using %s = Tuple<", list);
    for (int k = 0; k < count; k++) put(w, k ? ", %s%d" : "%s%d", stem, k);
    put(w, ">; }\n");
}

static void write_operator(writer *w, const skel_op_info *op) {
    const char *type = op->type.name;
    put(w, "#define SKEL_HAS_OPERATOR");
    const int unit = open_unit(w, op->type.unit, &op->source);
    assert_layout(w, &op->source, &op->type);
    put(w, "using skel_value = %C; __forceinline__ %C skel_join(%C %C, %C %C) ", type, type, type,
        op->left_name, type, op->right_name);
    write_body(w, &op->source);
    put(w,
        "} namespace skel_gpu { struct Operator { using Value = skel_unit_%d::skel_value; static "
        "__forceinline__ Value "
        "apply(Value left, Value right) { return skel_unit_%d::skel_join(left, right); } }; }\n",
        unit, unit);
}

void skel_write_source(FILE *out, const skel_recipe *recipe) {
    writer w = {.out = out};
    put(&w, "#include \"cuda/kernels/support.cuh\"\n");
    put(&w,
        "enum { SKEL_BORDER_FUNCTION = %d, SKEL_BORDER_WRAP = %d, SKEL_BORDER_CLAMP = %d, "
        "SKEL_BORDER_MIRROR = %d };\n",
        SKEL_BORDER_FUNCTION, SKEL_BORDER_WRAP, SKEL_BORDER_CLAMP, SKEL_BORDER_MIRROR);
    put(&w, "namespace skel_gpu { constexpr int lane_cells = %d, fused_steps = %d; }\n",
        recipe->lane_cells, recipe->fused_steps);
    write_functions(&w, recipe->stages, recipe->stage_count, "Stage", "Stages", recipe->colours);
    write_functions(&w, recipe->borders, recipe->border_count, "Border", "BorderFunctions", NULL);
    write_functions(&w, recipe->leaves, recipe->leaf_count, "Leaf", "LeafFunctions", NULL);
    if (recipe->op) write_operator(&w, recipe->op);
    put(&w, "#include \"cuda/kernels/%s.cu\"\n", skel_kernel_forms[recipe->form].file);
}
