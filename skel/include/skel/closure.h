/* What a user function is to the library: a description, compiled loops and bound values. */
#ifndef SKEL_CLOSURE_H
#define SKEL_CLOSURE_H

#include "type.h"

typedef struct skel_data skel_data;

enum {
    SKEL_MAX_FIELDS = 8, /* inputs of a function or a call; also its outputs */
    SKEL_MAX_WHOLES = 8, /* containers that are bound to a function */
    SKEL_MAX_PARAM_BYTES = 256,
    SKEL_MAX_STAGES = 16
};

typedef struct {
    const void *cells;
    int64_t rows, cols; /* an array is one row */
    int64_t first;      /* the row or element at `cells`, for an argument that goes with the rows */
} skel_whole;

/* A rectangle of cells for a loop to compute. Pitches count elements from row to row. */
typedef struct {
    int64_t rows, cols;
    int64_t row, col; /* global index of the first cell */
    int64_t global_cols, step;
    int64_t plane, global_rows; /* A cube is a pile of planes. Elsewhere, both are 0. */
    const void *bound;          /* the function's parameters */
    const skel_whole *whole;
    void *work;
    /* For a function with of_row or row arguments, may make the rows ragged: row i then has the
       outputs from ends[i - 1] up to ends[i], counted from ends[-1]. */
    const int64_t *ends;
    bool streams;    /* the results will not be read while they could still be in cache */
    bool is_cached;  /* the inputs are near: fetching ahead would only rob other cores */
    bool may_repeat; /* a cell may be computed twice, as it may if the block streams */
    /* For a stencil with results of 1, 2, 4 or 8 bytes in rows of a vector or more: every other
       cell gets its first inputs as results, starting with cell `first_kept` + i of row i. */
    bool is_coloured;
    int first_kept;
    const void *in[SKEL_MAX_FIELDS];
    void *out[SKEL_MAX_FIELDS];
    int64_t in_pitch[SKEL_MAX_FIELDS], out_pitch[SKEL_MAX_FIELDS];
    const int64_t
        *in_planes[SKEL_MAX_FIELDS]; /* in a cube's stencil: [d] is the way to plane + d */
} skel_block;

/* A loop writes its rows, of fewer than 2^32 cells, from top to bottom. An output may be exactly an
   input, unless cells may be computed twice. In a stencil they always may, and it may load a cache
   line's worth of bytes after the end of a row. */
typedef void skel_loop(const skel_block *block);

typedef enum {
    SKEL_ARG_END,
    SKEL_ARG_IN,
    SKEL_ARG_AROUND,
    SKEL_ARG_OUT,
    SKEL_ARG_FLAT_INDEX,
    SKEL_ARG_PLANE,
    SKEL_ARG_ROW,
    SKEL_ARG_COL,
    SKEL_ARG_STEP,
    SKEL_ARG_RANDOM, /* described by its seed, which is bound like a parameter */
    SKEL_ARG_PARAM,
    SKEL_ARG_WORK, /* its length is bound like a parameter */
    SKEL_ARG_SUM,

    /* The rest are bound to containers: first those that every rank needs in full. */
    SKEL_ARG_WHOLE,
    SKEL_ARG_OF_COL,
    SKEL_ARG_OF_ROW,
    SKEL_ARG_ROW_IN,
    SKEL_ARG_ROW_OUT
} skel_arg_role;

typedef struct {
    const char *name;
    skel_type type;
    skel_arg_role role;
    int row_radius, col_radius, plane_radius;
    size_t offset; /* of a parameter among the bound bytes */
} skel_arg;

/* The text of a function, for devices that compile it themselves, and its place for messages. */
typedef struct {
    const char *name, *file;
    int line;
    int order; /* declarations of the unit with a lower order come before it */
    const char *body;
} skel_source;

typedef struct skel_fn_info {
    skel_source source;
    skel_type result;
    const skel_arg *args; /* closed by SKEL_ARG_END */
    skel_loop *loop[SKEL_ISA_COUNT];
    skel_loop *checked_loop; /* NULL without an `around` argument */
} skel_fn_info;

typedef struct skel_cell skel_cell;
typedef void skel_callback(const skel_cell *cell, void *context);

typedef struct {
    skel_callback *callback;
    void *context;
    int radius;                               /* on every axis, or: */
    int row_radius, col_radius, layer_radius; /* per axis */
} skel_pointer_spec;

typedef enum { SKEL_FN_NONE, SKEL_FN_MACRO, SKEL_FN_POINTER, SKEL_FN_CHAIN } skel_fn_form;

/* A user function with its parameters bound. A plain value: copy it, keep it, reuse it. */
typedef struct skel_fn {
    skel_fn_form form;
    const skel_fn_info *info;
    skel_data *whole[SKEL_MAX_WHOLES];
    union {
        _Alignas(16) unsigned char bound[SKEL_MAX_PARAM_BYTES];
        skel_pointer_spec pointer;
        struct {
            const struct skel_fn *stages;
            size_t count;
        } chain;
    };
} skel_fn;

/* Runs the functions one after another in one pass over memory. Each takes the results of the one
   before as its first inputs. The chain is valid until the enclosing block ends. */
#define skel_chain(...)                                                                            \
    ((skel_fn){.form = SKEL_FN_CHAIN,                                                              \
               .chain = {(const skel_fn[]){__VA_ARGS__},                                           \
                         sizeof((const skel_fn[]){__VA_ARGS__}) / sizeof(skel_fn)}})

#endif
