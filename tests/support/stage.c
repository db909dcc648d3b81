#include "stage.h"
#include "mix.h"
#include <string.h>

#define TAPS_SALT 12345u

#define MIX_WINDOW(hash, u, row_radius, col_radius)                                                \
    for (int di = -(row_radius); di <= (row_radius); di++)                                         \
        for (int dj = -(col_radius); dj <= (col_radius); dj++)                                     \
    hash = mix(hash, (uint32_t)skel_at(u, di, dj))
#define MIX_LINE(hash, u, radius)                                                                  \
    for (int dj = -(radius); dj <= (radius); dj++) hash = mix(hash, skel_at(u, dj))

/* In each of these the parameter `hash` starts as the salt. */
SKEL_FN(uint32_t, box, (around(uint32_t, u, 1), param(uint32_t, hash)), {
    MIX_WINDOW(hash, u, 1, 1);
    return hash;
})
SKEL_FN(uint32_t, tall, (around(uint32_t, u, 3, 0), index(i, j), step(t), param(uint32_t, hash)), {
    MIX_WINDOW(hash, u, 3, 0);
    return mix_place(hash, i, j, t);
})
SKEL_FN(uint32_t, deep, (param(uint32_t, hash), index(i), around(uint32_t, u, 10, 9), step(t)), {
    MIX_WINDOW(hash, u, 10, 9);
    return mix_place(hash, 0, i, t);
})
SKEL_FN(uint32_t, couple,
        (around(uint32_t, u, 0, 2), around(uint32_t, v, 2, 1), out(uint32_t, second),
         param(uint32_t, hash)),
        {
            MIX_WINDOW(hash, u, 0, 2);
            MIX_WINDOW(hash, v, 2, 1);
            *second = mix(hash, 1);
            return hash;
        })
SKEL_FN(uint8_t, narrow, (around(uint32_t, u, 1, 0), param(uint32_t, hash)), {
    MIX_WINDOW(hash, u, 1, 0);
    return (uint8_t)hash;
})
SKEL_FN(double, widen, (around(uint8_t, u, 1), around(uint32_t, v, 0, 1), param(uint32_t, hash)), {
    MIX_WINDOW(hash, u, 1, 1);
    MIX_WINDOW(hash, v, 0, 1);
    return hash;
})
SKEL_FN(uint32_t, settle, (around(double, u, 1), param(uint32_t, hash)), {
    MIX_WINDOW(hash, u, 1, 1);
    return hash;
})
SKEL_FN(uint32_t, driven,
        (around(uint32_t, u, 1), in(uint32_t, x), index(i, j), step(t), param(uint32_t, hash)), {
            MIX_WINDOW(hash, u, 1, 1);
            return mix_place(mix(hash, x), i, j, t);
        })
SKEL_FN(uint32_t, paired,
        (around(uint32_t, u, 1, 0), around(uint8_t, v, 0, 1), out(uint8_t, second),
         param(uint32_t, hash)),
        {
            MIX_WINDOW(hash, u, 1, 0);
            MIX_WINDOW(hash, v, 0, 1);
            *second = (uint8_t)mix(hash, 1);
            return hash;
        })
SKEL_FN(uint8_t, of_bytes, (around(uint8_t, u, 1, 2), param(uint32_t, hash)), {
    MIX_WINDOW(hash, u, 1, 2);
    return (uint8_t)hash;
})
SKEL_FN(double, of_doubles, (around(double, u, 2, 1), index(i), step(t), param(uint32_t, hash)), {
    MIX_WINDOW(hash, u, 2, 1);
    return mix_place(hash, 0, i, t);
})

/* These suit arrays too. */
SKEL_FN(uint32_t, along, (around(uint32_t, u, 0, 2), index(i), step(t), param(uint32_t, hash)), {
    MIX_LINE(hash, u, 2);
    return mix_place(hash, 0, i, t);
})
SKEL_FN(uint32_t, far_along, (around(uint32_t, u, 9), param(uint32_t, hash)), {
    MIX_LINE(hash, u, 9);
    return hash;
})
SKEL_FN(uint32_t, pointwise, (in(uint32_t, x), index(i), step(t), param(uint32_t, hash)),
        { return mix_place(mix(hash, x), 0, i, t); })
SKEL_FN(uint32_t, cross,
        (in(uint32_t, x), around(uint32_t, v, 1), out(uint32_t, second), param(uint32_t, hash)), {
            hash = mix(hash, x);
            MIX_LINE(hash, v, 1);
            *second = mix(hash, 1);
            return hash;
        })
SKEL_FN(uint32_t, look_up,
        (around(uint32_t, u, 1), in(uint32_t, x), param(uint32_t, hash), whole(uint32_t, table)), {
            MIX_LINE(hash, u, 1);
            hash = mix(hash, x);
            return mix(hash, table[hash % skel_whole_length(table)]);
        })
SKEL_TAPS(uint32_t, weighted, (hash, in(uint32_t, x), weight(uint32_t, w)), TAPS_SALT,
          { return mix(hash, x + w); })

#define U32 SKEL_UINT32

static const struct entry {
    const char *name;
    skel_fn (*bind)(uint32_t salt); /* NULL for look_up, which takes a table too */
    int least_dims;
    window inputs[2];
    skel_kind outputs[2]; /* SKEL_STRUCT, which is zero, marks an absent field */
    place_sense place;
} catalogue[] = {
    {"box", box, 2, {{U32, 1, 1}}, {U32}, SEES_NO_PLACE},
    {"tall", tall, 2, {{U32, 3, 0}}, {U32}, SEES_ROW_AND_COL},
    {"deep", deep, 2, {{U32, 10, 9}}, {U32}, SEES_FLAT_INDEX},
    {"couple", couple, 2, {{U32, 0, 2}, {U32, 2, 1}}, {U32, U32}, SEES_NO_PLACE},
    {"narrow", narrow, 2, {{U32, 1, 0}}, {SKEL_UINT8}, SEES_NO_PLACE},
    {"widen", widen, 2, {{SKEL_UINT8, 1, 1}, {U32, 0, 1}}, {SKEL_DOUBLE}, SEES_NO_PLACE},
    {"settle", settle, 2, {{SKEL_DOUBLE, 1, 1}}, {U32}, SEES_NO_PLACE},
    {"driven", driven, 2, {{U32, 1, 1}, {U32, 0, 0}}, {U32}, SEES_ROW_AND_COL},
    {"paired", paired, 2, {{U32, 1, 0}, {SKEL_UINT8, 0, 1}}, {U32, SKEL_UINT8}, SEES_NO_PLACE},
    {"of_bytes", of_bytes, 2, {{SKEL_UINT8, 1, 2}}, {SKEL_UINT8}, SEES_NO_PLACE},
    {"of_doubles", of_doubles, 2, {{SKEL_DOUBLE, 2, 1}}, {SKEL_DOUBLE}, SEES_FLAT_INDEX},
    {"along", along, 1, {{U32, 0, 2}}, {U32}, SEES_FLAT_INDEX},
    {"far_along", far_along, 1, {{U32, 0, 9}}, {U32}, SEES_NO_PLACE},
    {"pointwise", pointwise, 1, {{U32, 0, 0}}, {U32}, SEES_FLAT_INDEX},
    {"cross", cross, 1, {{U32, 0, 0}, {U32, 0, 1}}, {U32, U32}, SEES_NO_PLACE},
    {"look_up", NULL, 1, {{U32, 0, 1}, {U32, 0, 0}}, {U32}, SEES_NO_PLACE},
};

static stage *new_stage(const char *name, int input_count, int output_count, place_sense place) {
    stage *const made = scratch(stage, 1);
    *made = (stage){name, input_count, output_count, .place = place, .salt = random_bits()};
    return made;
}

void rebind_table(stage *function, twin *table) {
    function->table = table;
    function->fn = look_up(function->salt, table->data);
}

static stage *stage_from(const struct entry *entry, twin *table) {
    stage *const made = new_stage(entry->name, entry->inputs[1].kind ? 2 : 1,
                                  entry->outputs[1] ? 2 : 1, entry->place);
    memcpy(made->inputs, entry->inputs, sizeof entry->inputs);
    memcpy(made->outputs, entry->outputs, sizeof entry->outputs);
    if (entry->bind)
        made->fn = entry->bind(made->salt);
    else
        rebind_table(made, table);
    return made;
}

stage *random_macro_stage(int dims, twin *table) {
    const struct entry *entry;
    do entry = &RANDOM_ITEM(catalogue);
    while (entry->least_dims > dims);
    return stage_from(entry, table);
}

stage *named_stage(const char *name, twin *table) {
    const struct entry *entry = catalogue;
    while (strcmp(entry->name, name) != 0) entry++;
    return stage_from(entry, table);
}

static int random_radius(void) { return random_between(0, one_in(5) ? 13 : 2); }

stage *random_taps_stage(int dims) {
    stage *const made = new_stage("taps", 1, 1, SEES_NO_PLACE);
    const window reach = {U32, dims == 2 ? random_radius() : 0, random_radius()};
    const int64_t rows = 2 * reach.row_radius + 1, cols = 2 * reach.col_radius + 1;
    made->inputs[0] = reach;
    made->outputs[0] = U32;
    made->salt = TAPS_SALT;
    made->weights = random_twin(U32, rows == 1 && one_in(2) ? ARRAY(cols) : MATRIX(rows, cols));
    made->fn = weighted(made->weights->data);
    return made;
}

static uint32_t read_near(const skel_cell *cell, int k, skel_kind kind, int di, int dj) {
    if (kind == SKEL_UINT8) return skel_near(uint8_t, cell, k, di, dj);
    if (kind == SKEL_DOUBLE) return (uint32_t)skel_near(double, cell, k, di, dj);
    return skel_near(uint32_t, cell, k, di, dj);
}

static void hash_through_pointer(const skel_cell *cell, void *context) {
    const stage *const function = context;
    uint32_t hash = function->salt;
    for (int k = 0; k < function->input_count; k++) {
        const window reach = function->inputs[k];
        for (int di = -reach.row_radius; di <= reach.row_radius; di++)
            for (int dj = -reach.col_radius; dj <= reach.col_radius; dj++)
                hash = mix(hash, read_near(cell, k, reach.kind, di, dj));
    }
    hash = mix_place(hash, cell->row, cell->col, cell->step);
    for (int k = 0; k < function->output_count; k++)
        skel_out(uint32_t, cell, k) = k ? mix(hash, (uint32_t)k) : hash;
}

stage *random_pointer_stage(int dims, const stage *previous, int extra_inputs, int outputs) {
    const int passed = previous ? previous->output_count : 0;
    stage *const made = new_stage("pointer", passed + extra_inputs, outputs, SEES_ROW_AND_COL);
    const bool square = one_in(2);
    const int col_radius = random_radius();
    const int row_radius = dims == 1 ? 0 : square ? col_radius : random_radius();
    for (int k = 0; k < made->input_count; k++)
        made->inputs[k] = (window){k < passed ? previous->outputs[k] : U32, row_radius, col_radius};
    for (int k = 0; k < outputs; k++) made->outputs[k] = U32;
    made->fn = square ? skel_pointer(hash_through_pointer, made, .radius = col_radius)
                      : skel_pointer(hash_through_pointer, made, .row_radius = row_radius,
                                     .col_radius = col_radius);
    return made;
}

int stage_cost(const stage *function) {
    int cost = 0;
    for (int k = 0; k < function->input_count; k++)
        cost += (2 * function->inputs[k].row_radius + 1) * (2 * function->inputs[k].col_radius + 1);
    return cost;
}

double hash_as_kind(uint32_t hash, skel_kind kind) {
    return kind == SKEL_UINT8 ? (uint8_t)hash : hash;
}

static uint32_t hash_serially(const stage *function, double *const *fields, const twin *like,
                              const edges *rules, int64_t i, int64_t j, int64_t step) {
    uint32_t hash = function->salt;
    const double *weight = function->weights ? function->weights->cells : NULL;
    for (int k = 0; k < function->input_count; k++) {
        const window reach = function->inputs[k];
        for (int64_t y = i - reach.row_radius; y <= i + reach.row_radius; y++)
            for (int64_t x = j - reach.col_radius; x <= j + reach.col_radius; x++) {
                const double value = cell_or_border(fields[k], like, &rules[k], y, x, step);
                hash = mix(hash, (uint32_t)value + (weight ? (uint32_t)*weight++ : 0));
            }
    }
    if (function->place == SEES_FLAT_INDEX) hash = mix_place(hash, 0, i * like->cols + j, step);
    if (function->place == SEES_ROW_AND_COL) hash = mix_place(hash, i, j, step);
    const twin *const table = function->table;
    return table ? mix(hash, (uint32_t)table->cells[hash % table->count]) : hash;
}

void sweep_stage(const stage *function, double **fields, const twin *like, const edges *rules,
                 int64_t step) {
    double *results[SKEL_MAX_FIELDS];
    const int count = function->output_count;
    for (int k = 0; k < count; k++) results[k] = scratch(double, like->count);
    for (int64_t i = 0; i < like->rows; i++)
        for (int64_t j = 0; j < like->cols; j++) {
            const uint32_t hash = hash_serially(function, fields, like, rules, i, j, step);
            for (int k = 0; k < count; k++)
                results[k][i * like->cols + j] =
                    hash_as_kind(k ? mix(hash, (uint32_t)k) : hash, function->outputs[k]);
        }
    for (int k = 0; k < count; k++) fields[k] = results[k];
}
