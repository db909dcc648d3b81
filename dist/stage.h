/* A user function after its checks, as the devices get it. */
#ifndef SKEL_DIST_STAGE_H
#define SKEL_DIST_STAGE_H

#include "dist/element.h"
#include "dist/geometry.h"
#include "dist/settings.h"
#include <skel/border.h>

typedef struct skel_stage skel_stage;

typedef struct {
    skel_border_rule rule;      /* never unset */
    const void *constant;       /* of the input's type; NULL for zero */
    const skel_stage *function; /* gives the input's type */
    skel_number converted;      /* where `constant` may point */
} skel_side;

enum { SKEL_LOW, SKEL_HIGH };

/* The value of skel_input.source for an input that is the like-numbered result of the stage before.
 */
enum { SKEL_CARRIED = -1 };

typedef struct {
    const skel_type *type;
    const char *name;
    int source; /* its position among the containers of the call */
    int64_t radius[SKEL_BRICK_AXES];
    skel_side side[SKEL_BRICK_AXES][2]; /* set if any radius is not 0 */
} skel_input;

/* The cells that a stage computes: those whose indices have an even sum are red. For the others,
   its results are its first inputs. */
typedef enum { SKEL_ALL_CELLS, SKEL_RED, SKEL_BLACK } skel_colour;

struct skel_stage {
    const skel_fn *fn;
    const char *name;
    int input_count, output_count, whole_count;
    bool uses_index, uses_row_and_col, is_taps;
    bool has_grid_index, has_flat_index; /* `random` counts as the latter */
    bool uses_rows, uses_cols;           /* of containers that are bound to it */
    bool is_single;                      /* it has working memory or writes a row */
    bool has_plane_index, is_on_cube;
    skel_colour colour;
    const skel_arg *work;
    int64_t radius[SKEL_BRICK_AXES]; /* the largest of its inputs' */
    const skel_type *output[SKEL_MAX_FIELDS];
    skel_input input[SKEL_MAX_FIELDS];
    const skel_arg *whole[SKEL_MAX_WHOLES];
};

/* Whether bound container k is needed in full, rather than for the rows that a device works on. */
static inline bool skel_is_replicated(const skel_stage *stage, int k) {
    return stage->whole[k]->role <= SKEL_ARG_OF_COL;
}

/* Whether the offsets of its neighbours are to be checked as it runs. */
static inline bool skel_checks_offsets(const skel_fn_info *function) {
    return skel_settings.debug && function->checked_loop;
}

/* The length of its `work` argument, and the bytes that one cell needs for it. */
int64_t skel_work_length(const skel_stage *stage);
int64_t skel_work_bytes(const skel_stage *stage);

/* What a function's own arguments say, before any call; for NULL, a stage without fields. */
void skel_stage_outline(skel_stage *stage, const skel_fn_info *function);

void skel_stage_add_input(skel_stage *stage, const skel_type *type, const char *name,
                          const int64_t radius[SKEL_BRICK_AXES]);

/* Per cell, over all its results. */
static inline size_t skel_result_bytes(const skel_stage *stage) {
    size_t bytes = 0;
    for (int k = 0; k < stage->output_count; k++) bytes += stage->output[k]->size;
    return bytes;
}

static inline bool skel_reads_neighbours(const int64_t radius[SKEL_BRICK_AXES]) {
    return (radius[SKEL_ROWS] | radius[SKEL_COLS] | radius[SKEL_PLANES]) != 0;
}

#endif
