#include "omp/splat_dabs.h"

#include "dist/settings.h"

_Static_assert(SKEL_TILE_PATCHES <= 32 && SKEL_BUNDLE_STROKES <= 1 << 14, "they must fit in a dab");

void skel_easel_set_up(skel_easel *easel, const skel_patched *image, const skel_kernel *brush,
                       skel_range patch_rows, int64_t tile_col) {
    const skel_rect canvas = image->canvas->rect;
    const int64_t top = canvas.rows.begin + patch_rows.begin * SKEL_PATCH_SIDE;
    const int64_t bottom = top + skel_length(patch_rows) * SKEL_PATCH_SIDE;
    const int64_t left = tile_col * SKEL_TILE_SIDE;
    easel->frame =
        (skel_box){(int32_t)top, (int32_t)skel_lesser(bottom, canvas.rows.end), (int32_t)left,
                   (int32_t)skel_lesser(left + SKEL_TILE_SIDE, canvas.cols.end)};
    for (int patch = 0; patch < SKEL_TILE_PATCHES; patch++)
        for (int lane = 0; lane < SKEL_PATCH_CELLS; lane++) {
            easel->rows[patch][lane] =
                easel->frame.top + patch * SKEL_PATCH_SIDE + lane / SKEL_PATCH_SIDE;
            easel->cols[patch][lane] =
                easel->frame.left + patch * SKEL_PATCH_SIDE + lane % SKEL_PATCH_SIDE;
        }
    easel->loop = image->canvas->loops[skel_isa()];
    easel->record_bytes = skel_record_bytes(image->canvas);
    easel->dabs = (skel_dabs){.list = easel->list,
                              .margins = easel->margins,
                              .patches = skel_patched_fetch(image, patch_rows, tile_col),
                              .pitch = image->pitch,
                              .rows = easel->rows,
                              .cols = easel->cols,
                              .bound = brush->bound,
                              .whole = brush->whole};
}

/* A box of up to this many patches gets a dab for each, and a larger one a dab for each row. */
enum { FEW_PATCHES = 16 };

typedef uint32_t lanes __attribute__((vector_size(4 * FEW_PATCHES), aligned(4), may_alias));

/* clang-format off */
#define FOUR(f, k, cols) f(k, cols), f(k + 1, cols), f(k + 2, cols), f(k + 3, cols)
#define SIXTEEN(f, cols) {FOUR(f, 0, cols), FOUR(f, 4, cols), FOUR(f, 8, cols), FOUR(f, 12, cols)}
#define DAB_STEP(k, cols) SKEL_DAB(0, 0, (k) / (cols), (k) % (cols))
#define MARGINS_STEP(k, cols) SKEL_MARGINS_STEP((k) / (cols), (k) % (cols)) * SKEL_PATCH_SIDE
#define STEPS(cols) {SIXTEEN(DAB_STEP, cols), SIXTEEN(MARGINS_STEP, cols)}

/* From the first dab of a box to the others, if it is 1, 2, ... dabs wide. */
static const _Alignas(64) struct { lanes dab, margins; } steps[FEW_PATCHES] = {
    STEPS(1), STEPS(2),  STEPS(3),  STEPS(4),  STEPS(5),  STEPS(6),  STEPS(7),  STEPS(8),
    STEPS(9), STEPS(10), STEPS(11), STEPS(12), STEPS(13), STEPS(14), STEPS(15), STEPS(16)};
/* clang-format on */

/* The first dab of each box, and how the others follow from it. */
typedef struct {
    uint32_t dab[SKEL_BOXES_AT_ONCE], margins[SKEL_BOXES_AT_ONCE];
    uint32_t steps[SKEL_BOXES_AT_ONCE], count[SKEL_BOXES_AT_ONCE];
} outlines;

SKEL_INLINE void outline(outlines *to, int k, const skel_box *given, uint32_t record,
                         skel_box frame) {
    const skel_box box = skel_box_within(given, frame);
    const uint32_t shows = (uint32_t)skel_box_is_empty(box) - 1;
    const uint32_t top = (uint32_t)box.top, left = (uint32_t)box.left;
    const uint32_t last_row = (uint32_t)box.bottom - 1, last_col = (uint32_t)box.right - 1;
    const uint32_t row = top / SKEL_PATCH_SIDE, col = left / SKEL_PATCH_SIDE;
    const uint32_t rows = last_row / SKEL_PATCH_SIDE + 1 - row,
                   more = last_col / SKEL_PATCH_SIDE - col;
    const uint32_t is_large = -(uint32_t)(rows * (more + 1) > FEW_PATCHES);
    to->dab[k] = SKEL_DAB(record, more & is_large, row, col);
    to->margins[k] = 0x7f7f7f7f + top - (last_row << 8) + (left << 16) - (last_col << 24) +
                     SKEL_MARGINS_STEP(row, col) * SKEL_PATCH_SIDE;
    to->steps[k] = more & ~is_large & shows;
    to->count[k] = rows * ((more & ~is_large) + 1) & shows;
}

/* NOLINTBEGIN(clang-analyzer-core.*): it does not see that `padded` is a multiple of 16. */
SKEL_INLINE void list_dabs(skel_easel *easel, skel_strokes bundle, const uint16_t *entries,
                           int count) {
    skel_box boxes[SKEL_BOXES_AT_ONCE];
    uint32_t records[SKEL_BOXES_AT_ONCE];
    const int padded = (count + 15) & -16;
    SKEL_KEEP_LOOP for (int k = 0; k < padded; k++) {
        const uint32_t entry = records[k] = entries[k < count ? k : 0];
        boxes[k] = bundle.boxes[entry];
        __builtin_prefetch(bundle.records + entry * easel->record_bytes);
    }
    outlines o;
    const skel_box frame = easel->frame;
    for (int first = 0; first < padded; first += 16)
        SKEL_KEEP_LOOP for (int k = 0; k < 16; k++)
            outline(&o, first + k, &boxes[first + k], records[first + k], frame);

    size_t next = 0;
    for (int k = 0; k < count; next += o.count[k++]) {
        const lanes dabs = steps[o.steps[k]].dab + o.dab[k];
        const lanes margins = steps[o.steps[k]].margins + o.margins[k];
        *(lanes *)(easel->list + next) = dabs;
        *(lanes *)(easel->margins + next) = margins;
        if (__builtin_expect(o.count[k] <= FEW_PATCHES, true)) continue;
        *(lanes *)(easel->list + next + FEW_PATCHES) = dabs + DAB_STEP(FEW_PATCHES, 1);
        *(lanes *)(easel->margins + next + FEW_PATCHES) = margins + MARGINS_STEP(FEW_PATCHES, 1);
    }
    easel->dabs.count = (int64_t)next;
}
/* NOLINTEND(clang-analyzer-core.*) */

#define DEFINE_LISTER(isa, target, vector_bytes, unused)                                           \
    SKEL_LOOP target void list_dabs_##isa(skel_easel *easel, skel_strokes bundle,                  \
                                          const uint16_t *entries, int count) {                    \
        list_dabs(easel, bundle, entries, count);                                                  \
    }
SKEL_FOR_ISAS(DEFINE_LISTER, ~)

void skel_easel_draw(skel_easel *easel, skel_strokes bundle, const uint16_t *entries,
                     int64_t count) {
    static __typeof__(list_dabs_base) *const listers[] = SKEL_ISA_TABLE(list_dabs);
    const int isa = skel_isa();
    easel->dabs.records = bundle.records;
    for (int64_t first = 0; first < count; first += SKEL_BOXES_AT_ONCE) {
        listers[isa](easel, bundle, entries + first,
                     (int)skel_lesser(count - first, SKEL_BOXES_AT_ONCE));
        easel->loop(&easel->dabs);
    }
}
