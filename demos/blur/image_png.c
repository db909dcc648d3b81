/* Images from and to PNG files. */
#include "demos/blur/image.h"

#include "demos/common/picture_load.h"

/* Chunks that say how to show the samples, and so hold for the blurred image too. */
static const char KEPT_CHUNKS[][5] = {"gAMA", "cHRM", "sRGB", "iCCP", "cICP", "pHYs", "eXIf"};

SKEL_FN(float, multiply, (in(float, colour), in(float, alpha)), { return colour * alpha; })

blur_image image_load_png(const char *path) {
    blur_image image = {0};
    image.planes =
        picture_load(path, KEPT_CHUNKS, sizeof KEPT_CHUNKS / sizeof *KEPT_CHUNKS, &image.format);
    image.white = picture_top_sample(&image.format);
    skel_data **plane = image.planes.plane;
    const int last = image.planes.count - 1;
    for (int c = 0; picture_has_alpha(&image.format) && c < last; c++)
        skel_zip(plane[c], multiply(), plane[c], plane[last]);
    return image;
}

static void paint_row(uint8_t *restrict samples, void *const cells[], const picture_format *format,
                      const void *context) {
    const blur_image *image = context;
    const int64_t width = format->width, channels = format->channels;
    const double top = picture_top_sample(format), span = image->white - image->black;
    const double gain = span > 0 ? top / span : 0;
    const bool is_double = image->planes.cell_bytes == sizeof(double);
    for (int64_t c = 0; c < channels; c++) {
        const float *alpha =
            picture_has_alpha(format) && c < channels - 1 ? cells[channels - 1] : NULL;
        for (int64_t j = 0, k = c; j < width; j++, k += channels) {
            double value = is_double ? ((double *)cells[c])[j] : ((float *)cells[c])[j];
            if (alpha) value = alpha[j] > 0 ? value / alpha[j] : 0;
            const double level = (value - image->black) * gain + 0.5;
            const unsigned sample = level > 0 ? (unsigned)(level < top ? level : top) : 0;
            if (format->depth == 8)
                samples[k] = (uint8_t)sample;
            else
                png_save_uint_16(samples + 2 * k, sample);
        }
    }
}

static void paint_bytes(uint8_t *restrict samples, void *const cells[],
                        const picture_format *format, const void *context SKEL_UNUSED) {
    const int64_t width = format->width, channels = format->channels;
    for (int64_t c = 0; c < channels; c++)
        for (int64_t j = 0; j < width; j++) samples[j * channels + c] = ((uint8_t *)cells[c])[j];
}

void image_save_png(const blur_image *image, const char *path) {
    picture_save(path, &image->format, image->planes,
                 image->planes.cell_bytes == 1 ? paint_bytes : paint_row, image);
}

void image_free(blur_image *image) { picture_free_chunks(&image->format); }
