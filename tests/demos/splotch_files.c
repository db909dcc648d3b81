#include "tests/demos/splotch_files.h"

#include "tests/demos/suites.h"

#include <hdf5.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int FIRST_OF_TYPE[7] = {0,          GAS_COUNT,      FIRST_STAR,    FIRST_STAR,
                                     FIRST_STAR, PARTICLE_COUNT, PARTICLE_COUNT};

static const struct {
    const char *label, *dataset, *swift_dataset;
    int types, width;
    double low, span;
} BLOCKS[] = {{"POS ", "Coordinates", "Coordinates", 63, 3, 0, BOX},
              {"VEL ", "Velocities", "Velocities", 63, 3, -16, 64},
              {"ID  ", "ParticleIDs", "ParticleIDs", 63, 1, 0, 65536},
              {"U   ", "InternalEnergy", "InternalEnergies", 1, 1, -8, 512},
              {"RHO ", "Density", "Densities", 1, 1, 0.125, 8},
              {"HSML", "SmoothingLength", "SmoothingLengths", 1, 1, 0.03125, 1},
              {"AGE ", "StellarFormationTime", "BirthScaleFactors", 16, 1, 0, 1},
              {"Z   ", "Z", "Z", 17, 1, 0, 1}};

double test_value(test_block block, int particle, int axis) {
    const unsigned draw = noise((particle * BLOCK_COUNT + (int)block) * 3 + axis);
    return BLOCKS[block].low + BLOCKS[block].span * draw / 65536;
}

/* Pieces grow, and the first has no stars. */
static int first_in_piece(int type, int piece, int pieces) {
    const int count = FIRST_OF_TYPE[type + 1] - FIRST_OF_TYPE[type];
    if (type == 4 && piece == 1 && pieces > 1) return FIRST_OF_TYPE[type];
    return FIRST_OF_TYPE[type] + count * piece * piece / (pieces * pieces);
}

typedef struct {
    snapshot_form form;
    int pieces, first[6], count[7], total[7];
} piece_plan;

static int collect(double *values, const piece_plan *plan, test_block block, int types) {
    int count = 0;
    for (int type = 0; type < 6; type++)
        for (int k = 0; (types & BLOCKS[block].types) >> type & 1 && k < plan->count[type]; k++)
            for (int axis = 0; axis < BLOCKS[block].width; axis++)
                values[count++] = test_value(block, plan->first[type] + k, axis);
    return count;
}

static void put(FILE *stream, const piece_plan *plan, const void *number, int bytes) {
    for (int k = 0; k < bytes; k++)
        fputc(((const char *)number)[plan->form.is_swapped ? bytes - 1 - k : k], stream);
}

static void put_int(FILE *stream, const piece_plan *plan, int number) {
    put(stream, plan, &number, 4);
}

static void begin_record(FILE *stream, const piece_plan *plan, const char *label, int bytes) {
    if (plan->form.format == 2) {
        put_int(stream, plan, 8);
        fputs(label, stream);
        put_int(stream, plan, bytes + 8);
        put_int(stream, plan, 8);
    }
    put_int(stream, plan, bytes);
}

/* The high words of the totals are junk, as in some real files. */
static void put_header(FILE *stream, const piece_plan *plan) {
    begin_record(stream, plan, "HEAD", 256);
    for (int type = 0; type < 6; type++) put_int(stream, plan, plan->count[type]);
    for (int k = 0; k < 9; k++) put(stream, plan, &(double){k < 6}, 8);
    for (int type = 0; type < 6; type++) put_int(stream, plan, plan->total[type]);
    put_int(stream, plan, plan->form.cools);
    put_int(stream, plan, plan->form.pieces);
    put(stream, plan, &(double){BOX}, 8);
    for (int k = 0; k < 30; k++) put_int(stream, plan, 228);
    put_int(stream, plan, 256);
}

static void put_block(FILE *stream, const piece_plan *plan, test_block block) {
    double values[3 * PARTICLE_COUNT];
    const int count = collect(values, plan, block, 63);
    const int bytes = (block == ID ? plan->form.has_long_ids : plan->form.is_double) ? 8 : 4;
    if (!count) return;
    begin_record(stream, plan, BLOCKS[block].label, count * bytes);
    for (int k = 0; k < count; k++) {
        if (block == ID)
            put(stream, plan, &(uint64_t){(uint64_t)values[k]}, bytes);
        else
            put(stream, plan, bytes == 8 ? (void *)&values[k] : &(float){(float)values[k]}, bytes);
    }
    put_int(stream, plan, count * bytes);
}

static void write_binary(const char *path, const piece_plan *plan) {
    FILE *stream = fopen(path, "wb");
    ck_assert_ptr_nonnull(stream);
    for (int k = 0; k <= plan->form.has_second_header; k++) put_header(stream, plan);
    for (test_block block = POS; block < BLOCK_COUNT; block++) {
        for (int k = 0; block == HSML && k < 2 * plan->form.cools; k++) put_block(stream, plan, U);
        put_block(stream, plan, block);
    }
    ck_assert_int_eq(fclose(stream), 0);
}

static void put_attribute(hid_t group, const char *name, int count, const int *values) {
    const hid_t space = H5Screate_simple(1, &(hsize_t){(hsize_t)count}, NULL);
    const hid_t attribute = H5Acreate2(group, name, H5T_STD_I64LE, space, H5P_DEFAULT, H5P_DEFAULT);
    ck_assert_int_ge(H5Awrite(attribute, H5T_NATIVE_INT, values), 0);
    H5Aclose(attribute);
    H5Sclose(space);
}

static void put_dataset(hid_t group, const piece_plan *plan, test_block block, int type) {
    double values[3 * PARTICLE_COUNT];
    if (!collect(values, plan, block, 1 << type)) return;
    const snapshot_form form = plan->form;
    const hsize_t sides[] = {(hsize_t)plan->count[type], (hsize_t)BLOCKS[block].width};
    const int rank = sides[1] > 1 ? 2 : 1;
    const hid_t space = H5Screate_simple(rank, sides, NULL), layout = H5Pcreate(H5P_DATASET_CREATE);
    if (form.is_swift) {
        H5Pset_chunk(layout, rank, (hsize_t[]){7, sides[1]});
        H5Pset_deflate(layout, 1);
    }
    const hid_t stored = block == ID      ? H5T_STD_U64LE
                         : form.is_double ? H5T_IEEE_F64BE
                                          : H5T_IEEE_F32LE;
    const char *name = form.is_swift ? BLOCKS[block].swift_dataset : BLOCKS[block].dataset;
    const hid_t dataset = H5Dcreate2(group, name, stored, space, H5P_DEFAULT, layout, H5P_DEFAULT);
    ck_assert(form.is_hollow ||
              H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
    H5Dclose(dataset);
    H5Pclose(layout);
    H5Sclose(space);
}

/* Like Gadget-4's, the header has short lists and no high words. */
static void write_hdf5(const char *path, const piece_plan *plan) {
    const hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t header = H5Gcreate2(file, "Header", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    put_attribute(header, "NumPart_ThisFile", plan->form.is_swift ? 7 : 5, plan->count);
    put_attribute(header, "NumPart_Total", plan->form.is_swift ? 7 : 5, plan->total);
    put_attribute(header, "BoxSize", plan->form.is_swift ? 3 : 1, (int[]){BOX, BOX, BOX});
    put_attribute(header, "NumFilesPerSnapshot", 1, &plan->pieces);
    H5Gclose(header);
    for (int type = 0; type < 6; type++) {
        if (!plan->count[type]) continue;
        char name[32];
        snprintf(name, sizeof name, "PartType%d", type);
        const hid_t group = H5Gcreate2(file, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
        for (test_block block = POS; block < BLOCK_COUNT; block++)
            put_dataset(group, plan, block, type);
        H5Gclose(group);
    }
    ck_assert_int_ge(H5Fclose(file), 0);
}

void write_snapshot(const char *stem, snapshot_form form) {
    piece_plan plan = {form, .pieces = form.pieces ? form.pieces : 1};
    for (int piece = 0; piece < plan.pieces; piece++) {
        for (int type = 0; type < 6; type++) {
            plan.first[type] = first_in_piece(type, piece, plan.pieces);
            plan.count[type] = first_in_piece(type, piece + 1, plan.pieces) - plan.first[type];
            plan.total[type] = FIRST_OF_TYPE[type + 1] - FIRST_OF_TYPE[type];
        }
        char number[16] = "", path[256];
        if (form.pieces) snprintf(number, sizeof number, ".%d", piece);
        snprintf(path, sizeof path, "%s%s%s", stem, number, form.format == 5 ? ".hdf5" : "");
        (form.format == 5 ? write_hdf5 : write_binary)(path, &plan);
    }
}

void patch_file(const char *path, long offset, uint32_t value) {
    FILE *stream = fopen(path, "r+b");
    ck_assert(stream && !fseek(stream, offset, SEEK_SET) && fwrite(&value, 4, 1, stream));
    ck_assert_int_eq(fclose(stream), 0);
}

static rgb_image blank(int rows, int cols) {
    return (rgb_image){rows, cols, calloc((size_t)rows * (size_t)cols, 3)};
}

static rgb_image read_ppm(FILE *stream) {
    int rows = 0, cols = 0;
    ck_assert(fscanf(stream, "P6 %d %d 255", &cols, &rows) == 2 && fgetc(stream) == '\n');
    const rgb_image image = blank(rows, cols);
    ck_assert(fread(image.samples, 3 * (size_t)rows * (size_t)cols, 1, stream));
    return image;
}

static rgb_image read_tga(FILE *stream) {
    uint8_t head[18], bgr[3] = {0};
    ck_assert(fread(head, sizeof head, 1, stream) && head[16] == 24 && head[17] == 32);
    ck_assert(head[2] == 2 || head[2] == 10);
    const rgb_image image = blank(head[14] | head[15] << 8, head[12] | head[13] << 8);
    for (int at = 0, pixels = image.rows * image.cols; at < pixels;) {
        const int packet = head[2] == 10 ? fgetc(stream) : 0;
        for (int k = 0; k <= (packet & 127) && at < pixels; k++, at++) {
            if ((!k || packet < 128) && !fread(bgr, 3, 1, stream)) ck_abort_msg("a short TGA");
            for (int c = 0; c < 3; c++) image.samples[3 * at + c] = bgr[2 - c];
        }
    }
    return image;
}

static rgb_image read_rgb_png(FILE *stream) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    ck_assert(png_image_begin_read_from_stdio(&png, stream));
    png.format = PNG_FORMAT_RGB;
    const rgb_image image = blank((int)png.height, (int)png.width);
    ck_assert(png_image_finish_read(&png, NULL, image.samples, 0, NULL));
    return image;
}

rgb_image read_image(const char *path) {
    FILE *stream = fopen(path, "rb");
    ck_assert_msg(stream, "there is no %s", path);
    const bool is_png = strstr(path, ".png");
    const rgb_image image = (is_png                 ? read_rgb_png
                             : strstr(path, ".ppm") ? read_ppm
                                                    : read_tga)(stream);
    ck_assert(is_png || fgetc(stream) == EOF);
    fclose(stream);
    return image;
}

void expect_close(rgb_image image, rgb_image expected, const char *what) {
    ck_assert(image.rows == expected.rows && image.cols == expected.cols);
    const int count = 3 * image.rows * image.cols;
    double squares = 0, far_off = 0;
    for (int k = 0; k < count; k++) {
        const int error = image.samples[k] - expected.samples[k];
        squares += error * error;
        far_off += abs(error) > 1;
    }
    free(image.samples);
    free(expected.samples);
    const double psnr = 10 * log10(255.0 * 255 * count / squares);
    ck_assert_msg(psnr >= 60 && far_off <= 0.001 * count, "%s: %.1f dB, with %g samples far off",
                  what, psnr, far_off);
}
