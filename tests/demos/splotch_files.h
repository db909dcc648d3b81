/* Snapshots for the splotch demo and the pictures that it writes, without the demo's code. */
#ifndef TESTS_DEMOS_SPLOTCH_FILES_H
#define TESTS_DEMOS_SPLOTCH_FILES_H

#include <stdbool.h>
#include <stdint.h>

/* The test snapshot has gas, halo particles and stars, in that order. */
enum { GAS_COUNT = 150, HALO_COUNT = 150, STAR_COUNT = 41, BOX = 10 };
enum { FIRST_STAR = GAS_COUNT + HALO_COUNT, PARTICLE_COUNT = FIRST_STAR + STAR_COUNT };

typedef enum { POS, VEL, ID, U, RHO, HSML, AGE, Z, BLOCK_COUNT } test_block;

/* Exact in single precision. Z is for gas and stars. */
double test_value(test_block block, int particle, int axis);

typedef struct {
    int format; /* 1, 2, or 5 for HDF5 */
    int pieces; /* 0 for one file without a number */
    bool is_swapped, is_double, has_long_ids;
    bool has_second_header, cools; /* format 1; cooling adds two blocks before HSML */
    bool is_swift;                 /* HDF5: plural names, seven types, compression */
    bool is_hollow;                /* HDF5: the datasets are never written */
} snapshot_form;

void write_snapshot(const char *stem, snapshot_form form);

/* Overwrites four bytes of a file. */
void patch_file(const char *path, long offset, uint32_t value);

typedef struct {
    int rows, cols;
    uint8_t *samples; /* red, green and blue, from the top left; to be freed */
} rgb_image;

/* Reads a .png, .ppm or .tga. */
rgb_image read_image(const char *path);

/* Asserts a PSNR of 60 dB, and that at most 0.1% of the samples differ by more than 1. Frees both.
 */
void expect_close(rgb_image image, rgb_image expected, const char *what);

#endif
