/* Reads PNG pictures into matrices. */
#ifndef DEMOS_PICTURE_LOAD_H
#define DEMOS_PICTURE_LOAD_H

#include "demos/common/picture.h"

/* Collective. A new matrix of floats for each channel, in which samples keep their values.
   Palettes, transparent colours and depths under 8 become plain channels of 8 bits. `format` gets
   the chunks that have one of the given names, of which there must be at least one. */
demo_planes picture_load(const char *path, const char (*kept_chunks)[5], int kept_count,
                         picture_format *format);

void picture_free_chunks(picture_format *format);

/* It is the last channel. */
static inline bool picture_has_alpha(const picture_format *format) {
    return format->channels % 2 == 0;
}

static inline unsigned picture_top_sample(const picture_format *format) {
    return (1u << format->depth) - 1;
}

#endif
