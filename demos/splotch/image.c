#include "demos/splotch/image.h"

#include "demos/common/failure.h"
#include "demos/common/files.h"
#include "demos/common/picture.h"
#include "demos/splotch/settings.h"

#include <stdlib.h>

enum { TGA_PLAIN = 2, TGA_PACKED = 10, TGA_TOP_FIRST = 32, TGA_REPEAT = 128, TGA_PACKET = 128 };

/* clang-format off */
SKEL_CODE(
enum { BAR_ROWS = 10 };

SKEL_INLINE uint32_t byte_of(float level) {
    const float scaled = 256 * level;
    return (uint32_t)(int32_t)(scaled > 0 ? (scaled < 255 ? scaled : 255) : 0);
}

SKEL_INLINE uint32_t pixel_of(splotch_colour colour) {
    return byte_of(colour.red) | byte_of(colour.green) << 8 | byte_of(colour.blue) << 16;
}
)

/* `bars` has a row for each bar. */
SKEL_FN(uint32_t, develop, (in(splotch_colour, colour), index(i, j), whole(uint32_t, bars),
                            param(int64_t, last_row)), {
    const int64_t bar = (last_row - i) / BAR_ROWS;
    return bar < skel_whole_rows(bars) ? bars[bar * skel_whole_cols(bars) + j] : pixel_of(colour);
})
/* clang-format on */

static skel_data *new_bars(const splotch_palette palettes[], int count, int64_t cols) {
    uint32_t *pixels = demo_allocate((size_t)(count * cols), sizeof *pixels);
    demo_agree();
    int64_t rows = 0;
    for (int n = 0; n < count; n++) {
        if (!palettes[n].size) continue;
        for (int64_t j = 0; j < cols; j++)
            pixels[rows * cols + j] = pixel_of(palette_at(palettes[n], (double)j / (double)cols));
        rows++;
    }
    skel_data *bars = skel_matrix(uint32_t, rows, cols);
    skel_scatter(bars, pixels);
    free(pixels);
    return bars;
}

skel_data *image_develop(skel_data *picture, const splotch_palette bars[], int bar_count) {
    skel_data *table = new_bars(bars, bar_count, skel_cols(picture));
    skel_data *image = skel_like(uint32_t, picture);
    skel_map(image, develop(table, skel_rows(picture) - 1), picture);
    skel_free(table);
    return image;
}

static void paint_rgb(uint8_t *samples, void *const cells[], const picture_format *format,
                      const void *context SKEL_UNUSED) {
    const uint32_t *pixels = cells[0];
    for (int64_t j = 0; j < format->width; j++)
        for (int channel = 0; channel < 3; channel++)
            *samples++ = (uint8_t)(pixels[j] >> 8 * channel);
}

typedef struct {
    output_file file;
    int pictype, cols;
} writer;

static void put_pixels(const writer *out, const uint32_t *pixels, int count) {
    const bool is_red_first = out->pictype == PICTURE_PPM;
    for (int j = 0; j < count; j++)
        for (int k = 0; k < 3; k++)
            putc_unlocked((uint8_t)(pixels[j] >> 8 * (is_red_first ? k : 2 - k)), out->file.stream);
}

/* A packet is one pixel to repeat, or pixels up to the next pair of equal ones. */
static void put_packets(const writer *out, const uint32_t *pixels, int count) {
    for (int length; count > 0; pixels += length, count -= length) {
        const bool repeats = count > 1 && pixels[0] == pixels[1];
        for (length = 1; length < count && length < TGA_PACKET; length++)
            if (repeats ? pixels[length] != pixels[0]
                        : length + 1 < count && pixels[length] == pixels[length + 1])
                break;
        putc_unlocked((repeats ? TGA_REPEAT : 0) + length - 1, out->file.stream);
        put_pixels(out, pixels, repeats ? 1 : length);
    }
}

static void put_row(void *const cells[], int64_t row SKEL_UNUSED, void *context) {
    writer *out = context;
    (out->pictype == PICTURE_PACKED_TGA ? put_packets : put_pixels)(out, cells[0], out->cols);
    output_verify(&out->file);
}

static void begin(writer *out, const char *path, int rows) {
    const uint8_t tga_header[] = {[2] = out->pictype == PICTURE_TGA ? TGA_PLAIN : TGA_PACKED,
                                  [12] = (uint8_t)out->cols,
                                  (uint8_t)(out->cols >> 8),
                                  (uint8_t)rows,
                                  (uint8_t)(rows >> 8),
                                  24,
                                  TGA_TOP_FIRST};
    output_open(&out->file, path);
    if (out->pictype == PICTURE_PPM)
        fprintf(out->file.stream, "P6\n%d %d\n255\n", out->cols, rows);
    else
        fwrite(tga_header, sizeof tga_header, 1, out->file.stream);
}

void image_save(skel_data *image, const char *path, int pictype) {
    if (pictype == PICTURE_PNG) {
        const picture_format format = {skel_cols(image), .depth = 8, .channels = 3};
        picture_save(path, &format, ONE_PLANE(uint32_t, image), paint_rgb, NULL);
        return;
    }
    writer out = {.pictype = pictype, .cols = (int)skel_cols(image)};
    if (skel_rank() == 0) begin(&out, path, (int)skel_rows(image));
    demo_agree();
    rows_gather(ONE_PLANE(uint32_t, image), put_row, &out);
    if (skel_rank() == 0) output_commit(&out.file);
    demo_agree();
}
