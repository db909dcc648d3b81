/* The files that tests hand to the demos and get back, read and written without the demos' code. */
#ifndef TESTS_DEMOS_SAMPLES_H
#define TESTS_DEMOS_SAMPLES_H

#include <png.h>
#include <stdbool.h>
#include <stdint.h>

void write_text(const char *path, const char *text);
void expect_text(const char *path, const char *text);

/* `dtype` is NumPy's name, such as "<f4". The array has one dimension if `rows` is negative. */
void write_npy(const char *path, const char *dtype, int rows, int cols, const void *cells);

/* Asserts the type and the shape, and fills `cells`. */
void read_npy(const char *path, const char *dtype, int rows, int cols, void *cells);

enum { MAX_SAMPLES = 1 << 14 };

typedef struct {
    int rows, cols, colour_type, depth;
    bool interlaced;
    bool keyed; /* has a tRNS chunk that makes the colour or index 0 transparent */
    int gamma;  /* of a gAMA chunk, times 100000; 0 if there is none */
    png_color palette[256];
    uint16_t samples[MAX_SAMPLES]; /* as stored: row by row, with the channels interleaved */
} picture;

int channels_of(int colour_type);
void write_png(const char *path, const picture *image);
picture read_png(const char *path);

/* Reproducible noise, 0 to 65535. */
unsigned noise(int index);

#endif
