/* Splat: elements that each cover a box of a matrix are drawn into it, in a fixed order. */
#ifndef SKEL_SPLAT_H
#define SKEL_SPLAT_H

#include "function.h"
#include "skeletons.h"
#include "splat_box.h"

/* Collective. skel_splat(image, place(...), brush(...), inputs..., options...): for each element of
   the input arrays in turn, `place` gives a skel_box and, as its one `out`, a record. Every cell of
   the matrix `image` within that box becomes brush(cell, record). The options are the members of
   skel_splatting. */
#define skel_splat(image, place, ...)                                                              \
    skel_splat_at(SKEL_SITE("skel_splat"), image, (const skel_fn[1]){place},                       \
                  &(const skel_splatting){.brush = __VA_ARGS__})

/* SKEL_BRUSH(cell type, name, (cell, in(E, record), arguments...), { body }) defines name(...),
   which returns a skel_brush. The body gives the cell's new value, and must be pure. The further
   arguments may be index(row, col), `param` and `whole`, as in SKEL_FN. */
#define SKEL_BRUSH(T, name, args, ...)                                                             \
    SKEL_BRUSH_(T, name, SKEL_BRUSH_ARGS(T, SKEL_UNWRAP args), (SKEL_REST args), __VA_ARGS__)

typedef struct skel_dabs skel_dabs;
typedef void skel_brush_loop(const skel_dabs *dabs);

/* A plain value, like a skel_fn. */
typedef struct {
    skel_fn fn; /* of the cell and the record, without loops */
    skel_brush_loop *loop[SKEL_ISA_COUNT];
} skel_brush;

typedef struct {
    skel_brush brush;
    SKEL_INPUTS;

    /* Takes the elements in another fixed order, in which all ranks have some at every stage: the
       array is cut into pieces, and piece p comes in pass p % 16. */
    bool interleaved;
} skel_splatting;

/* The rest of this file is the machinery. */

SKEL_API void skel_splat_at(const skel_site *site, skel_data *image, const skel_fn *place,
                            const skel_splatting *call);

/* The CPU holds an image as patches of 4x4 cells, each with a plane for every word of a cell, so
   that a brush works on whole vectors however small its box is. */
enum { SKEL_PATCH_SIDE = 4, SKEL_PATCH_CELLS = SKEL_PATCH_SIDE * SKEL_PATCH_SIDE };

#define SKEL_WORD_BYTES(alignment) ((alignment) < 8 ? (alignment) : 8)

/* A dab is one record on a patch of a tile, and on `more` patches to its right. */
#define SKEL_DAB(record, more, row, col) ((record) << 18 | (more) << 10 | (row) << 5 | (col))

/* A cell's margins have a byte for each side of the box: 127 less its distance from that side, so
   that the top bit is set if it is outside. Moving down and right adds this to them. */
#define SKEL_MARGINS_STEP(down, right) ((uint32_t)(down)*0xffu + (uint32_t)(right)*0xff0000u)
#define SKEL_OUTSIDE 0x80808080u

struct skel_dabs {
    const uint32_t *list, *margins; /* of each dab's first cell */
    int64_t count;
    const void *records;
    char *patches;
    int64_t pitch; /* in bytes, from one row of patches to the next */
    /* The index of each cell, by row and by column of patches. */
    const int32_t (*rows)[SKEL_PATCH_CELLS], (*cols)[SKEL_PATCH_CELLS];
    const void *bound;
    const skel_whole *whole;
};

/* clang-format off */
#define SKEL_BRUSH_ARGS(...) SKEL_BRUSH_ARGS_(__VA_ARGS__)
#define SKEL_BRUSH_ARGS_(T, cell, ...) (in(T, cell), __VA_ARGS__)

/* Parts for SKEL_FOR_ARGS: whether an argument is allowed, its value in a dab, and passing it. */
#define SKEL_ALLOWED_IN(T, x, a, b, c, S) ~, (+ 1)
#define SKEL_ALLOWED_GRID                 SKEL_ALLOWED_IN
#define SKEL_ALLOWED_PARAM                SKEL_ALLOWED_IN
#define SKEL_ALLOWED_WHOLE                SKEL_ALLOWED_IN
#define SKEL_FETCH_IN(T, x, a, b, c, S)                                                            \
    ~, (T const skel_record = ((T const *)skel_job->records)[skel_dab >> 18];)
#define SKEL_FETCH_WHOLE                  SKEL_ROW_WHOLE
#define SKEL_APPLY_IN(T, x, a, b, c, S)   ~, (, skel_record)
#define SKEL_APPLY_GRID(T, i, j, b, c, S) ~, (, skel_i, skel_j)
#define SKEL_APPLY_PARAM                  SKEL_PASS_PARAM
#define SKEL_APPLY_WHOLE                  SKEL_PASS_WHOLE

#define SKEL_BRUSH_(T, name, args, given, ...)                                                     \
    _Static_assert((0 SKEL_FOR_ARGS(ALLOWED, given)) == SKEL_COUNT given, "the brush " #name       \
                   " may take only its cell, in(E, record), index(row, col), param and whole");    \
    typedef struct { SKEL_FOR_ARGS(MEMBER, args) char skel_end; } skel_bound_##name;               \
    SKEL_INLINE T skel_body_##name(int skel_first SKEL_UNUSED SKEL_FOR_ARGS(DECLARE, args))        \
        __VA_ARGS__                                                                                \
    SKEL_FOR_ISAS(SKEL_BRUSH_LOOP, T, name, given)                                                 \
    static const skel_arg skel_args_##name[] = {                                                   \
        SKEL_FOR_ARGS_OF(DESCRIBE, skel_bound_##name, args) {.role = SKEL_ARG_END}};               \
    static const skel_fn_info skel_info_##name = {                                                 \
        {#name, __FILE__, __LINE__, __COUNTER__, SKEL_TEXT(__VA_ARGS__)},                          \
        SKEL_TYPE_INIT(T, #T), skel_args_##name, .loop = {0}};                                     \
    SKEL_DECLARE(__COUNTER__, .function = &skel_info_##name)                                       \
    SKEL_UNUSED static inline skel_brush name(SKEL_PARAMETERS(~ SKEL_FOR_ARGS(ACCEPT, args))) {    \
        _Static_assert(offsetof(skel_bound_##name, skel_end) <= SKEL_MAX_PARAM_BYTES,              \
                       "the parameters of " #name " exceed 256 bytes: pass them as whole(...)");   \
        enum { SKEL_FOR_ARGS(NUMBER_WHOLE, args) skel_whole_count };                               \
        _Static_assert((int)skel_whole_count <= (int)SKEL_MAX_WHOLES,                              \
                       #name " has too many whole containers");                                    \
        skel_fn skel_closure = {.form = SKEL_FN_MACRO, .info = &skel_info_##name};                 \
        SKEL_FOR_ARGS_OF(BIND, skel_bound_##name, args)                                            \
        return (skel_brush){skel_closure, SKEL_ISA_TABLE(skel_loop_##name)};                       \
    }

#define SKEL_WORD_OF(T)                                                                            \
    __typeof__(__builtin_choose_expr(_Alignof(T) == 1, (uint8_t)0,                                 \
               __builtin_choose_expr(_Alignof(T) == 2, (uint16_t)0,                                \
               __builtin_choose_expr(_Alignof(T) == 4, (uint32_t)0, (uint64_t)0))))

#define SKEL_BRUSH_LOOP(isa, target, vector_bytes, T, name, args)                                  \
    SKEL_LOOP target void skel_loop_##name##_##isa(const skel_dabs *skel_given) {                  \
        typedef SKEL_WORD_OF(T) skel_word;                                                         \
        enum { skel_word_count = sizeof(T) / sizeof(skel_word) };                                  \
        enum { SKEL_FOR_ARGS(NUMBER_WHOLE, args) skel_whole_count };                               \
        typedef skel_word skel_patch[skel_word_count][SKEL_PATCH_CELLS];                           \
        const skel_dabs skel_copy = *skel_given, *const skel_job = &skel_copy;                     \
        static const uint32_t skel_steps[] = {SKEL_ROW_STEPS(0), SKEL_ROW_STEPS(1),                \
                                              SKEL_ROW_STEPS(2), SKEL_ROW_STEPS(3)};               \
        skel_bound_##name skel_bound SKEL_UNUSED;                                                  \
        SKEL_FOR_ARGS_OF(TAKE, skel_bound_##name, args)                                            \
        for (int64_t skel_k = 0; skel_k < skel_job->count; skel_k++) {                             \
            const uint32_t skel_dab = skel_job->list[skel_k], skel_down = skel_dab >> 5 & 31;      \
            const uint32_t skel_last = skel_dab % 32 + (skel_dab >> 10 & 31);                      \
            uint32_t skel_margins = skel_job->margins[skel_k], skel_across = skel_dab % 32;        \
            skel_patch *const skel_row =                                                           \
                (skel_patch *)(skel_job->patches + skel_down * skel_job->pitch);                   \
            int32_t skel_rows[SKEL_PATCH_CELLS];                                                   \
            SKEL_KEEP_LOOP for (int skel_lane = 0; skel_lane < SKEL_PATCH_CELLS; skel_lane++)      \
                skel_rows[skel_lane] = skel_job->rows[skel_down][skel_lane];                       \
            SKEL_FOR_ARGS(FETCH, args)                                                             \
            do {                                                                                   \
                SKEL_PAINT_PATCH(T, name, args, skel_row[skel_across])                             \
                skel_margins += SKEL_MARGINS_STEP(0, SKEL_PATCH_SIDE);                             \
            } while (skel_across++ < skel_last);                                                   \
        }                                                                                          \
    }

#define SKEL_ROW_STEPS(row)                                                                        \
    SKEL_MARGINS_STEP(row, 0), SKEL_MARGINS_STEP(row, 1),                                          \
    SKEL_MARGINS_STEP(row, 2), SKEL_MARGINS_STEP(row, 3)

#define SKEL_EACH_WORD SKEL_UNROLL for (int skel_w = 0; skel_w < skel_word_count; skel_w++)

#define SKEL_PAINT_PATCH(T, name, args, planes)                                                    \
    SKEL_INDEPENDENT_LANES for (int skel_lane = 0; skel_lane < SKEL_PATCH_CELLS; skel_lane++) {    \
        const int32_t skel_i SKEL_UNUSED = skel_rows[skel_lane];                                   \
        const int32_t skel_j SKEL_UNUSED = skel_job->cols[skel_across][skel_lane];                 \
        union { T cell; skel_word words[skel_word_count]; } skel_old, skel_new;                    \
        skel_word skel_held[skel_word_count];                                                      \
        SKEL_EACH_WORD skel_old.words[skel_w] = (planes)[skel_w][skel_lane];                       \
        SKEL_EACH_WORD skel_held[skel_w] = SKEL_VEILED(skel_old.words[skel_w]);                    \
        if (((skel_margins + skel_steps[skel_lane]) & SKEL_OUTSIDE) == 0) {                        \
            skel_new.cell = skel_body_##name(0, skel_old.cell SKEL_FOR_ARGS(APPLY, args));         \
            SKEL_EACH_WORD skel_held[skel_w] = SKEL_VEILED(skel_new.words[skel_w]);                \
        }                                                                                          \
        SKEL_EACH_WORD (planes)[skel_w][skel_lane] = SKEL_VEILED(skel_held[skel_w]);               \
    }

/* SKEL_VEILED undoes itself. Without it, clang would carry a struct of floats past the branch as a
   short vector, and could then not vectorise the loop. */
#ifdef __clang__
#define SKEL_INDEPENDENT_LANES SKEL_KEEP_LOOP
#define SKEL_VEILED(word) ((skel_word)((word) ^ skel_old.words[skel_w]))
#else
#define SKEL_INDEPENDENT_LANES SKEL_PRAGMA(GCC ivdep) SKEL_KEEP_LOOP
#define SKEL_VEILED(word) (word)
#endif
/* clang-format on */

#endif
