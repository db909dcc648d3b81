#include "borders.h"
#include "mix.h"

SKEL_FN(uint32_t, matrix_edge, (index(i, j), step(t), param(uint32_t, salt)),
        { return mix_place(salt, i, j, t); })
SKEL_FN(uint32_t, array_edge, (index(i), step(t), param(uint32_t, salt)),
        { return mix_place(salt, 0, i, t); })

static skel_border option_for(side rule, int dims) {
    switch (rule.rule) {
    case SKEL_BORDER_CONSTANT: return skel_constant((int)rule.value);
    case SKEL_BORDER_FUNCTION:
        return skel_border_function(dims == 1 ? array_edge(rule.value) : matrix_edge(rule.value));
    case SKEL_BORDER_WRAP: return SKEL_WRAP;
    case SKEL_BORDER_CLAMP: return SKEL_CLAMP;
    case SKEL_BORDER_MIRROR: return SKEL_MIRROR;
    default: return (skel_border){0};
    }
}

/* Any rule but wrap, or none. */
static side random_side(topology grid) {
    const skel_border_rule computed =
        grid.allow_functions ? SKEL_BORDER_FUNCTION : SKEL_BORDER_CONSTANT;
    const skel_border_rule rules[] = {SKEL_BORDER_UNSET, SKEL_BORDER_CONSTANT, computed,
                                      SKEL_BORDER_CLAMP, SKEL_BORDER_MIRROR};
    const skel_border_rule rule = RANDOM_ITEM(rules);
    return (side){rule, rule == SKEL_BORDER_UNSET ? 0 : (uint32_t)random_between(1, 99)};
}

/* Sets the option of one side, or leaves it to `shared`, and returns the rule in force. */
static side choose_side(skel_border *option, side shared, bool wraps, topology grid) {
    side own = wraps ? (side){SKEL_BORDER_WRAP, 0} : random_side(grid);
    if (wraps == (shared.rule == SKEL_BORDER_WRAP) && one_in(3)) own.rule = SKEL_BORDER_UNSET;
    if (own.rule == SKEL_BORDER_UNSET && !wraps && shared.rule == SKEL_BORDER_WRAP)
        own = (side){SKEL_BORDER_CONSTANT, 0};
    *option = option_for(own, grid.dims);
    return own.rule == SKEL_BORDER_UNSET ? shared : own;
}

edges random_edges(topology grid) {
    const side shared =
        grid.wrap_cols && one_in(2) ? (side){SKEL_BORDER_WRAP, 0} : random_side(grid);
    edges rules = {.options.border = option_for(shared, grid.dims)};
    if (grid.dims == 2) {
        rules.top = choose_side(&rules.options.top, shared, grid.wrap_rows, grid);
        rules.bottom = choose_side(&rules.options.bottom, shared, grid.wrap_rows, grid);
    }
    rules.left = choose_side(&rules.options.left, shared, grid.wrap_cols, grid);
    rules.right = choose_side(&rules.options.right, shared, grid.wrap_cols, grid);
    static const char *const names[] = {"zero", "constant", "function", "wrap", "clamp", "mirror"};
    note("(top %s, bottom %s, left %s, right %s)", names[rules.top.rule], names[rules.bottom.rule],
         names[rules.left.rule], names[rules.right.rule]);
    return rules;
}

/* Applies the rules that move an index. Returns the side that it is still beyond, or NULL. */
static const side *move_inside(int64_t *index, int64_t length, const side *low, const side *high) {
    while (*index < 0 || *index >= length) {
        const bool before = *index < 0;
        const side *const met = before ? low : high;
        const int64_t edge = before ? 0 : length - 1;
        if (met->rule == SKEL_BORDER_WRAP)
            *index += before ? length : -length;
        else if (met->rule == SKEL_BORDER_CLAMP)
            *index = edge;
        else if (met->rule == SKEL_BORDER_MIRROR)
            *index = length == 1 ? 0 : 2 * edge - *index;
        else
            return met;
    }
    return NULL;
}

double cell_or_border(const double *cells, const twin *like, const edges *rules, int64_t i,
                      int64_t j, int64_t step) {
    const side *const row_side = move_inside(&i, like->rows, &rules->top, &rules->bottom);
    const side *const col_side = move_inside(&j, like->cols, &rules->left, &rules->right);
    const side *const met = row_side ? row_side : col_side;
    if (!met) return cells[i * like->cols + j];
    return met->rule == SKEL_BORDER_FUNCTION ? mix_place(met->value, i, j, step) : met->value;
}
