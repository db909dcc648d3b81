/* Images from and to PNG files. */
#include "demos/blur/image.h"

#include "demos/common/failure.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Chunks that say how to show the samples, and so hold for the blurred image too. */
static const png_byte KEPT_CHUNKS[][5] = {"gAMA", "cHRM", "sRGB", "iCCP", "cICP", "pHYs", "eXIf"};

typedef struct {
    const char *path;
    FILE *stream;
    png_structp png;
    png_infop info;
    picture_format format;
    bool interlaced;
    uint8_t *samples; /* one row, or all of them if interlaced */
} reader;

static bool has_alpha(const picture_format *format) { return format->channels % 2 == 0; }

static unsigned top_sample(const picture_format *format) { return (1u << format->depth) - 1; }

static void fail(png_structp png, png_const_charp cause) {
    const reader *in = png_get_error_ptr(png);
    if (feof(in->stream)) cause = "the file ends too early";
    demo_fail("cannot read %s: %s", in->path, ferror(in->stream) ? strerror(errno) : cause);
}

static void ignore_warning(png_structp png SKEL_UNUSED, png_const_charp warning SKEL_UNUSED) {}

static void copy_chunks(const reader *in, picture_format *format) {
    png_unknown_chunkp found;
    format->chunk_count = png_get_unknown_chunks(in->png, in->info, &found);
    format->chunks = demo_allocate((size_t)format->chunk_count, sizeof *found);
    for (int k = 0; k < format->chunk_count; k++) {
        format->chunks[k] = found[k];
        format->chunks[k].location = PNG_HAVE_IHDR;
        format->chunks[k].data = demo_allocate(found[k].size, 1);
        if (found[k].size) memcpy(format->chunks[k].data, found[k].data, found[k].size);
    }
}

/* Has libpng turn palettes, transparent colours and depths under 8 into plain channels. */
static void read_header(reader *in) {
    in->stream = fopen(in->path, "rb");
    if (!in->stream) demo_fail("cannot read %s: %s", in->path, strerror(errno));
    in->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, in, fail, ignore_warning);
    in->info = png_create_info_struct(in->png);
    if (!in->info) demo_fail("cannot read %s: %s", in->path, strerror(ENOMEM));
    png_init_io(in->png, in->stream);
    png_set_user_limits(in->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(in->png, PNG_HANDLE_CHUNK_ALWAYS, (png_const_bytep)KEPT_CHUNKS,
                                sizeof KEPT_CHUNKS / sizeof *KEPT_CHUNKS);
    png_read_info(in->png, in->info);
    png_set_expand(in->png);
    in->interlaced = png_set_interlace_handling(in->png) > 1;
    png_read_update_info(in->png, in->info);
    in->format = (picture_format){png_get_image_width(in->png, in->info),
                                  png_get_bit_depth(in->png, in->info),
                                  .channels = png_get_channels(in->png, in->info)};
}

static const uint8_t *next_samples(reader *in, int64_t row) {
    const size_t row_bytes = png_get_rowbytes(in->png, in->info);
    const size_t rows_held = in->interlaced ? png_get_image_height(in->png, in->info) : 1;
    if (row == 0) in->samples = demo_allocate(rows_held, row_bytes);
    if (!in->interlaced) {
        png_read_row(in->png, in->samples, NULL);
        return in->samples;
    }
    for (int pass = 0; row == 0 && pass < PNG_INTERLACE_ADAM7_PASSES; pass++)
        for (size_t i = 0; i < rows_held; i++)
            png_read_row(in->png, in->samples + i * row_bytes, NULL);
    return in->samples + (size_t)row * row_bytes;
}

static void read_row(void *const cells[], int64_t row, void *context) {
    reader *in = context;
    const uint8_t *samples = next_samples(in, row);
    const int64_t width = in->format.width, channels = in->format.channels;
    for (int64_t c = 0; c < channels; c++) {
        float *values = cells[c];
        for (int64_t j = 0, k = c; j < width; j++, k += channels)
            values[j] =
                in->format.depth == 8 ? (float)samples[k] : (float)png_get_uint_16(samples + 2 * k);
    }
}

SKEL_FN(float, multiply, (in(float, colour), in(float, alpha)), { return colour * alpha; })

blur_image image_load_png(const char *path) {
    reader in = {.path = path};
    int64_t height = 0;
    if (skel_rank() == 0) {
        read_header(&in);
        height = png_get_image_height(in.png, in.info);
    }
    demo_agree();
    skel_broadcast(&height, sizeof height);
    skel_broadcast(&in.format, sizeof in.format);

    const int channels = in.format.channels;
    blur_image image = {.planes = {.count = channels, .cell_bytes = sizeof(float)},
                        .format = in.format,
                        .white = top_sample(&in.format)};
    skel_data **plane = image.planes.plane;
    for (int c = 0; c < channels; c++) plane[c] = skel_matrix(float, height, in.format.width);
    rows_scatter(image.planes, read_row, &in);
    if (in.stream) {
        png_read_end(in.png, in.info);
        copy_chunks(&in, &image.format);
        png_destroy_read_struct(&in.png, &in.info, NULL);
        fclose(in.stream);
        free(in.samples);
    }
    demo_agree();
    for (int c = 0; has_alpha(&in.format) && c < channels - 1; c++)
        skel_zip(plane[c], multiply(), plane[c], plane[channels - 1]);
    return image;
}

static void paint_row(uint8_t *restrict samples, void *const cells[], const picture_format *format,
                      const void *context) {
    const blur_image *image = context;
    const int64_t width = format->width, channels = format->channels;
    const double top = top_sample(format), span = image->white - image->black;
    const double gain = span > 0 ? top / span : 0;
    const bool is_double = image->planes.cell_bytes == sizeof(double);
    for (int64_t c = 0; c < channels; c++) {
        const float *alpha = has_alpha(format) && c < channels - 1 ? cells[channels - 1] : NULL;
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

void image_save_png(const blur_image *image, const char *path) {
    picture_save(path, &image->format, image->planes, paint_row, image);
}

void image_free(blur_image *image) {
    for (int k = 0; k < image->format.chunk_count; k++) free(image->format.chunks[k].data);
    free(image->format.chunks);
}
