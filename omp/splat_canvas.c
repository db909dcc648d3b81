#include "omp/splat_canvas.h"

#include "omp/tasks.h"
#include <string.h>

skel_patched skel_patched_of(skel_canvas *canvas) {
    const int64_t rows = skel_length(canvas->rect.rows), cols = skel_length(canvas->rect.cols);
    skel_patched image = {.canvas = canvas,
                          .patch_rows = skel_divide_up(rows, SKEL_PATCH_SIDE),
                          .tile_rows = skel_divide_up(rows, SKEL_TILE_SIDE),
                          .tile_cols = skel_divide_up(cols, SKEL_TILE_SIDE),
                          .patch_bytes = SKEL_PATCH_CELLS * (int64_t)skel_cell_bytes(canvas)};
    /* An odd number of patches keeps the rows of a tile in different sets of the cache. */
    image.pitch = (skel_divide_up(cols, SKEL_PATCH_SIDE) | 1) * image.patch_bytes;
    const size_t patch_bytes = (size_t)(image.patch_rows * image.pitch);
    const size_t flags = (size_t)(image.patch_rows * image.tile_cols);
    if (!canvas->kept.bytes) {
        canvas->kept = skel_memory_borrow(NULL, patch_bytes + flags, 1);
        memset(canvas->kept.bytes + patch_bytes, 0, flags);
    }
    image.patches = canvas->kept.bytes;
    image.is_fetched = (bool *)(image.patches + patch_bytes);
    return image;
}

static char *first_patch(const skel_patched *image, int64_t patch_row, int64_t tile_col) {
    return image->patches + patch_row * image->pitch +
           tile_col * SKEL_TILE_PATCHES * image->patch_bytes;
}

/* Moves some of a patch's cells in one row to or from `lanes`, their place in its first plane. */
SKEL_INLINE void move_cells(char *cells, char *lanes, size_t count, size_t cell_bytes,
                            size_t word_bytes, bool fetches) {
    SKEL_KEEP_LOOP for (size_t at = 0; at < cell_bytes; at += word_bytes) for (size_t k = 0;
                                                                               k < count; k++) {
        char *const in_row = cells + k * cell_bytes + at;
        char *const in_plane = lanes + at * SKEL_PATCH_CELLS + k * word_bytes;
        memcpy(fetches ? in_plane : in_row, fetches ? in_row : in_plane, word_bytes);
    }
}

SKEL_INLINE void move_words(char *cells, char *lanes, size_t cols, size_t cell_bytes,
                            size_t word_bytes, bool fetches) {
    for (; cols >= SKEL_PATCH_SIDE; cols -= SKEL_PATCH_SIDE) {
        move_cells(cells, lanes, SKEL_PATCH_SIDE, cell_bytes, word_bytes, fetches);
        cells += SKEL_PATCH_SIDE * cell_bytes;
        lanes += SKEL_PATCH_CELLS * cell_bytes;
    }
    move_cells(cells, lanes, cols, cell_bytes, word_bytes, fetches);
}

SKEL_INLINE void move_patches(const skel_patched *image, int64_t patch_row, int64_t tile_col,
                              bool fetches) {
    const skel_canvas *canvas = image->canvas;
    const size_t size = skel_cell_bytes(canvas);
    const size_t word = SKEL_WORD_BYTES(canvas->brush->input[0].type->alignment);
    const int64_t top = patch_row * SKEL_PATCH_SIDE, left = tile_col * SKEL_TILE_SIDE;
    const int64_t width = canvas->rect.cols.end;
    const int64_t rows = skel_lesser(skel_length(canvas->rect.rows) - top, SKEL_PATCH_SIDE);
    const size_t cols = (size_t)skel_lesser(width - left, SKEL_TILE_SIDE);
    for (int64_t row = 0; row < rows; row++) {
        char *const cells = canvas->cells + (size_t)((top + row) * width + left) * size;
        char *const lanes =
            first_patch(image, patch_row, tile_col) + (size_t)row * SKEL_PATCH_SIDE * word;
        switch (word) {
        case 1: move_words(cells, lanes, cols, size, 1, fetches); break;
        case 2: move_words(cells, lanes, cols, size, 2, fetches); break;
        case 4: move_words(cells, lanes, cols, size, 4, fetches); break;
        default: move_words(cells, lanes, cols, size, 8, fetches);
        }
    }
}

char *skel_patched_fetch(const skel_patched *image, skel_range patch_rows, int64_t tile_col) {
    for (int64_t row = patch_rows.begin; row < patch_rows.end; row++) {
        bool *const is_fetched = &image->is_fetched[row * image->tile_cols + tile_col];
        if (*is_fetched) continue;
        move_patches(image, row, tile_col, true);
        *is_fetched = true;
    }
    return first_patch(image, patch_rows.begin, tile_col);
}

static void write_back(const void *context, int64_t patch_row, skel_worker worker SKEL_UNUSED) {
    const skel_patched *image = context;
    for (int64_t col = 0; col < image->tile_cols; col++)
        if (image->is_fetched[patch_row * image->tile_cols + col])
            move_patches(image, patch_row, col, false);
}

void skel_cpu_finish_canvas(skel_device *device SKEL_UNUSED, skel_canvas *canvas) {
    if (!canvas->kept.bytes) return;
    const skel_patched image = skel_patched_of(canvas);
    const skel_work work = {(uintptr_t)write_back, (double)(image.patch_rows * image.pitch)};
    skel_run_tasks(&(skel_tasks){.work = work,
                                 .threads = skel_threads_for(work),
                                 .count = image.patch_rows,
                                 .run = write_back,
                                 .context = &image});
    skel_memory_hand_back(&canvas->kept);
}
