#include "demos/common/picture_load.h"

#include "demos/common/failure.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *path;
    FILE *stream;
    png_structp png;
    png_infop info;
    picture_format format;
    bool interlaced;
    uint8_t *samples; /* one row, or all of them if interlaced */
} reader;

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
static void read_header(reader *in, const char *kept_chunks, int kept_count) {
    in->stream = fopen(in->path, "rb");
    if (!in->stream) demo_fail("cannot read %s: %s", in->path, strerror(errno));
    in->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, in, fail, ignore_warning);
    in->info = png_create_info_struct(in->png);
    if (!in->info) demo_fail("cannot read %s: %s", in->path, strerror(ENOMEM));
    png_init_io(in->png, in->stream);
    png_set_user_limits(in->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(in->png, PNG_HANDLE_CHUNK_ALWAYS, (png_const_bytep)kept_chunks,
                                kept_count);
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

demo_planes picture_load(const char *path, const char (*kept_chunks)[5], int kept_count,
                         picture_format *format) {
    reader in = {.path = path};
    int64_t height = 0;
    if (skel_rank() == 0) {
        read_header(&in, *kept_chunks, kept_count);
        height = png_get_image_height(in.png, in.info);
    }
    demo_agree();
    skel_broadcast(&height, sizeof height);
    skel_broadcast(&in.format, sizeof in.format);

    *format = in.format;
    demo_planes planes = {.count = format->channels, .cell_bytes = sizeof(float)};
    for (int c = 0; c < planes.count; c++)
        planes.plane[c] = skel_matrix(float, height, format->width);
    rows_scatter(planes, read_row, &in);
    if (in.stream) {
        png_read_end(in.png, in.info);
        copy_chunks(&in, format);
        png_destroy_read_struct(&in.png, &in.info, NULL);
        fclose(in.stream);
        free(in.samples);
    }
    demo_agree();
    return planes;
}

void picture_free_chunks(picture_format *format) {
    for (int k = 0; k < format->chunk_count; k++) free(format->chunks[k].data);
    free(format->chunks);
}
