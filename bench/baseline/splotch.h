/* Splotch's scheme by hand: a pass over an array of particles for each stage, a serial sort, lists
   of indices for tiles of 50 pixels, and a separable Gaussian from a table. */
#ifndef BENCH_BASELINE_SPLOTCH_H
#define BENCH_BASELINE_SPLOTCH_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    float colour[3]; /* at first, the raw value in colour[0] */
    float x, y, z, size, intensity;
    uint16_t slot;
    bool is_seen;
} plain_particle;

typedef struct {
    bool takes_log, finds_range;
    float min, max;
} plain_scale;

typedef struct {
    plain_scale colour, intensity;
    float brightness;
    const float *palette; /* red, green and blue of each entry */
    int palette_size;
} plain_slot;

enum { PLAIN_SLOTS = 2 };

/* A perspective view with the sky along z, of a space that is not periodic. */
typedef struct {
    plain_slot slots[PLAIN_SLOTS];
    double camera[3], target[3], fov;
    int side; /* of the picture */
    bool absorbs;
    float gray_absorption;
} plain_scene;

/* Collective. Every rank gets the picture, as red, green and blue. If light adds up, each rank has
   its share of the particles. Splotch has no sorted mode under MPI; here each rank then has all the
   particles, and draws a share of the tiles. */
void baseline_splotch(float *picture, const plain_particle *particles, int64_t count,
                      const plain_scene *view);

/* Frees the working memory, which is kept from picture to picture. */
void baseline_splotch_end(void);

#endif
