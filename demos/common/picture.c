#include "demos/common/picture.h"

#include "demos/common/failure.h"
#include "demos/common/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

typedef struct {
    const picture_format *format;
    picture_painter *paint;
    const void *context;
    output_file file;
    png_structp png;
    png_infop info;
    uint8_t *samples;
} writer;

static void fail(png_structp png, png_const_charp cause) {
    output_file *file = png_get_error_ptr(png);
    output_fail(file, ferror(file->stream) ? strerror(errno) : cause);
}

static int colour_type(const picture_format *format) {
    if (format->palette) return PNG_COLOR_TYPE_PALETTE;
    return (format->channels > 2 ? PNG_COLOR_MASK_COLOR : 0) |
           (format->channels % 2 ? 0 : PNG_COLOR_MASK_ALPHA);
}

static void begin(writer *out, const char *path, int64_t height) {
    const picture_format *format = out->format;
    if (format->width > PNG_UINT_31_MAX || height > PNG_UINT_31_MAX)
        demo_fail("cannot write %s: the sides of a PNG must be under 2^31", path);
    out->samples =
        demo_allocate((size_t)(format->width * format->depth + 7) / 8, (size_t)format->channels);
    output_open(&out->file, path);
    out->png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &out->file, fail, NULL);
    out->info = png_create_info_struct(out->png);
    if (!out->info) output_fail(&out->file, strerror(ENOMEM));

    png_init_io(out->png, out->file.stream);
    png_set_user_limits(out->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    /* Smooth fields differ little from row to row, so zlib need only look for runs. */
    png_set_compression_strategy(out->png, Z_RLE);
    png_set_filter(out->png, 0, format->depth < 8 ? PNG_FILTER_NONE : PNG_FILTER_UP);
    png_set_IHDR(out->png, out->info, (png_uint_32)format->width, (png_uint_32)height,
                 format->depth, colour_type(format), PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (format->palette) png_set_PLTE(out->png, out->info, format->palette, PICTURE_PALETTE_SIZE);
    png_set_keep_unknown_chunks(out->png, PNG_HANDLE_CHUNK_ALWAYS, NULL, 0);
    png_set_unknown_chunks(out->png, out->info, format->chunks, format->chunk_count);
    png_write_info(out->png, out->info);
    png_set_packswap(out->png);
}

static void write_row(void *const cells[], int64_t row SKEL_UNUSED, void *context) {
    writer *out = context;
    out->paint(out->samples, cells, out->format, out->context);
    png_write_row(out->png, out->samples);
}

static void end(writer *out) {
    png_write_end(out->png, NULL);
    png_destroy_write_struct(&out->png, &out->info);
    free(out->samples);
    output_commit(&out->file);
}

void picture_save(const char *path, const picture_format *format, demo_planes planes,
                  picture_painter *paint, const void *context) {
    writer out = {format, paint, .context = context};
    if (skel_rank() == 0) begin(&out, path, skel_rows(planes.plane[0]));
    demo_agree();
    rows_gather(planes, write_row, &out);
    if (skel_rank() == 0) end(&out);
    demo_agree();
}
