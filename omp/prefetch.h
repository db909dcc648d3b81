/* Fetching rectangles into the L2 cache a little at a time, between spells of computing. The
   hardware does not foresee the rows of a narrow strip, which all lie on different pages. */
#ifndef SKEL_OMP_PREFETCH_H
#define SKEL_OMP_PREFETCH_H

#include "omp/window.h"

typedef struct {
    const char *row;
    int64_t pitch, row_bytes; /* in bytes */
    int64_t rows_left, done;  /* `done` bytes of the current row */
    int64_t bytes_per_turn;
} skel_prefetch_stream;

typedef struct {
    int64_t turns;
    int count;
    skel_prefetch_stream streams[SKEL_MAX_SOURCES + SKEL_MAX_FIELDS];
} skel_prefetch;

/* What is added will have been asked for after `turns` calls of skel_prefetch_some. */
static inline void skel_prefetch_start(skel_prefetch *ahead, int64_t turns) {
    ahead->turns = turns;
    ahead->count = 0;
}

static inline void skel_prefetch_add(skel_prefetch *ahead, const skel_window *window,
                                     skel_rect rect) {
    if (skel_area(rect) == 0) return;
    const int64_t rows = skel_length(rect.rows), row_bytes = skel_length(rect.cols) * window->size;
    ahead->streams[ahead->count++] =
        (skel_prefetch_stream){skel_window_at(window, rect.rows.begin, rect.cols.begin),
                               window->pitch * window->size,
                               row_bytes,
                               rows,
                               0,
                               skel_divide_up(rows * (row_bytes + SKEL_CACHE_LINE), ahead->turns)};
}

static inline void skel_prefetch_some(skel_prefetch *ahead) {
    for (skel_prefetch_stream *s = ahead->streams; s < ahead->streams + ahead->count; s++)
        for (int64_t left = s->bytes_per_turn; left > 0 && s->rows_left > 0;
             left -= SKEL_CACHE_LINE) {
            __builtin_prefetch(s->row + s->done, 0, 2);
            s->done += SKEL_CACHE_LINE;
            if (s->done < s->row_bytes) continue;
            s->done = 0;
            if (--s->rows_left > 0) s->row += s->pitch;
        }
}

#endif
