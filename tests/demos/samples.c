#include "tests/demos/samples.h"

#include <check.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NPY_PREFIX = 10, NPY_HEADER = 118, MAX_TEXT = 1024 };

static FILE *open_file(const char *path, const char *mode) {
    FILE *stream = fopen(path, mode);
    ck_assert_msg(stream, "cannot open %s", path);
    return stream;
}

void write_text(const char *path, const char *text) {
    FILE *stream = open_file(path, "wb");
    fputs(text, stream);
    ck_assert_int_eq(fclose(stream), 0);
}

void expect_text(const char *path, const char *text) {
    FILE *stream = open_file(path, "rb");
    char found[MAX_TEXT];
    found[fread(found, 1, sizeof found - 1, stream)] = '\0';
    fclose(stream);
    ck_assert_str_eq(found, text);
}

static size_t item_bytes(const char *dtype) { return strtoul(dtype + 2, NULL, 10); }

void write_npy(const char *path, const char *dtype, int rows, int cols, const void *cells) {
    char shape[32], header[NPY_HEADER];
    if (rows < 0)
        snprintf(shape, sizeof shape, "%d,", cols);
    else
        snprintf(shape, sizeof shape, "%d, %d", rows, cols);
    snprintf(header, sizeof header, "{'descr': '%s', 'fortran_order': False, 'shape': (%s), }",
             dtype, shape);
    FILE *stream = open_file(path, "wb");
    fprintf(stream, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, NPY_HEADER, 0, NPY_HEADER - 1, header);
    fwrite(cells, item_bytes(dtype), (size_t)abs(rows) * (size_t)cols, stream);
    ck_assert_int_eq(fclose(stream), 0);
}

void read_npy(const char *path, const char *dtype, int rows, int cols, void *cells) {
    FILE *stream = open_file(path, "rb");
    unsigned char prefix[NPY_PREFIX];
    char header[256] = "", shape[32];
    ck_assert(fread(prefix, sizeof prefix, 1, stream) && !memcmp(prefix, "\x93NUMPY\x01", 7));
    ck_assert(prefix[9] == 0 && fread(header, prefix[8], 1, stream));
    snprintf(shape, sizeof shape, "(%d, %d)", rows, cols);
    ck_assert_msg(strstr(header, dtype) && strstr(header, shape), "expected %s %s in %s", dtype,
                  shape, header);
    const size_t count = (size_t)rows * (size_t)cols;
    ck_assert(fread(cells, item_bytes(dtype), count, stream) == count && fgetc(stream) == EOF);
    fclose(stream);
}

int channels_of(int colour_type) {
    if (colour_type == PNG_COLOR_TYPE_PALETTE) return 1;
    return (colour_type & PNG_COLOR_MASK_COLOR ? 3 : 1) + !!(colour_type & PNG_COLOR_MASK_ALPHA);
}

/* Without a handler, an error in libpng aborts, which Check reports as a failed test. */
void write_png(const char *path, const picture *image) {
    FILE *stream = open_file(path, "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_set_IHDR(png, info, (png_uint_32)image->cols, (png_uint_32)image->rows, image->depth,
                 image->colour_type, image->interlaced, 0, 0);
    if (image->colour_type == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, image->palette, 1 << image->depth);
    if (image->keyed) png_set_tRNS(png, info, (png_byte[]){0}, 1, &(png_color_16){0});
    if (image->gamma) png_set_gAMA_fixed(png, info, image->gamma);
    png_write_info(png, info);
    png_set_packing(png);
    const int length = image->cols * channels_of(image->colour_type);
    for (int pass = png_set_interlace_handling(png); pass > 0; pass--)
        for (int i = 0; i < image->rows; i++) {
            png_byte row[2 * MAX_SAMPLES];
            for (int k = 0; k < length; k++)
                if (image->depth == 16)
                    png_save_uint_16(row + 2 * k, image->samples[i * length + k]);
                else
                    row[k] = (png_byte)image->samples[i * length + k];
            png_write_row(png, row);
        }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    ck_assert_int_eq(fclose(stream), 0);
}

picture read_png(const char *path) {
    FILE *stream = open_file(path, "rb");
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_read_info(png, info);
    picture image = {(int)png_get_image_height(png, info), (int)png_get_image_width(png, info),
                     png_get_color_type(png, info), .depth = png_get_bit_depth(png, info)};
    png_get_gAMA_fixed(png, info, &image.gamma);
    png_colorp palette;
    int colours;
    if (png_get_PLTE(png, info, &palette, &colours))
        memcpy(image.palette, palette, (size_t)colours * sizeof *palette);
    png_set_packing(png);
    const int length = image.cols * channels_of(image.colour_type);
    ck_assert_int_le(image.rows * length, MAX_SAMPLES);
    for (int i = 0; i < image.rows; i++) {
        png_byte row[2 * MAX_SAMPLES];
        png_read_row(png, row, NULL);
        for (int k = 0; k < length; k++)
            image.samples[i * length + k] =
                image.depth == 16 ? png_get_uint_16(row + 2 * k) : row[k];
    }
    png_read_end(png, NULL);
    png_destroy_read_struct(&png, &info, NULL);
    fclose(stream);
    return image;
}

unsigned noise(int index) {
    uint32_t bits = (uint32_t)index * 2654435761u;
    bits = (bits ^ bits >> 15) * 2246822519u;
    return (bits ^ bits >> 13) >> 16;
}
