/* Writes matrices as PNG pictures. */
#ifndef DEMOS_PICTURE_H
#define DEMOS_PICTURE_H

#include "demos/common/rows.h"

#include <png.h>

enum { PICTURE_PALETTE_SIZE = 256 };

typedef struct {
    int64_t width;
    int depth;                 /* bits a sample */
    int channels;              /* 1 to 4: grey, grey and alpha, RGB, RGB and alpha */
    const png_color *palette;  /* if set, the one channel of 8 bits indexes it */
    png_unknown_chunk *chunks; /* written before the pixels; needed on rank 0 alone */
    int chunk_count;
} picture_format;

/* Turns one row of every plane into one row of samples: 16-bit ones with the high byte first, and
   those under 8 bits with the leftmost pixel in the lowest bits. */
typedef void picture_painter(uint8_t *samples, void *const cells[], const picture_format *format,
                             const void *context);

/* Collective. The picture is as high as the planes. */
void picture_save(const char *path, const picture_format *format, demo_planes planes,
                  picture_painter *paint, const void *context);

#endif
